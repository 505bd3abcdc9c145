"""The projects of `test_broken.py`. A line without `BROKEN` must get no remark."""

CASES = {}

CASES["python: arguments"] = """
--- shop/__init__.py
from .cart import total
--- shop/cart.py
import functools
from library import wrapper
def total(items«, rate=0¦»): pass
def tax(amount«¦, rate»): pass
def ship(to, «fast¦express»=False): pass
def pack(a, «¦*, »b=1): pass
def wrap(a«¦, b=1, *more, **named»): pass
@wrapper
def wrapped(a«¦, injected»): pass
@functools.cache
def cached(a«¦, b»): pass
def only(a«¦, /»): pass
--- app.py
import pytest
from shop import total as add_up
from shop.cart import *
add_up([1])
add_up([1], 2)  # BROKEN
add_up([1], rate=2)  # BROKEN
add_up(x for x in "ab")
add_up(*args)
tax(1)  # BROKEN
tax(*args)
tax(1, **named)
tax(1, 2, 3)
ship("x", True)
ship("x", fast=True)  # BROKEN
pack(1, b=2)
pack(1, 2)  # BROKEN
wrap(1)
wrapped(1)
cached(1)  # BROKEN
only(1)
only(a=1)  # BROKEN
map(tax, [1])
with pytest.raises(TypeError):
    tax(1)
def other(tax):
    tax(1)
«¦tax(amount=1, rate=2, extra=3)  # BROKEN»
"""

CASES["python: classes"] = """
--- cart.py
class Cart:
    def __init__(self, owner«¦, currency»): pass
    def add(self, item«¦, count»): pass
    @staticmethod
    def parse(text«¦, strict»): pass
    @classmethod
    def empty(cls«, size=0¦»):
        return cls("x")  # BROKEN
    def same(self): pass
    def widened(self, a): pass
class Gift(Cart):
    def add(self, item):  # BROKEN
        super().add(item)  # BROKEN
        Cart.add(self, item)  # BROKEN
        Cart.add(self, item, 1)
    def same(self«¦, required»): pass  # BROKEN
    def widened(self, a«¦, b=1»): pass
class Own(Cart):
    def __init__(self):
        super().__init__("x")  # BROKEN
    def add(self, *args, **named): pass
--- app.py
from cart import Cart, Gift, Own
def run(cart: Cart, unknown):
    Cart("x")  # BROKEN
    Gift("x")  # BROKEN
    Own()
    cart.add(1)  # BROKEN
    unknown.add(1)
    cart.parse("x")  # BROKEN
    Cart.parse("x")  # BROKEN
    Cart.empty()
    Cart.empty(1)  # BROKEN
    either = cart if unknown else unknown
    either.add(1)
"""

CASES["python: fields"] = """
--- app.py
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple
@dataclass(frozen=True)
class Line:
    item: str
    «¦count: int»
    «note: str = ""¦»
    «¦tags: list = field(default_factory=list)»
    «¦LIMIT: ClassVar[int]»
class Pair(NamedTuple):
    left: int
    «¦right: int = 0»
@dataclass
class Gift(Line):
    «¦to: str = ""»
class Mixin:
    «size: int¦»
    def show(self): return self.size
class Sized(Mixin):
    def __init__(self): self.size = 1
Line("a")  # BROKEN
Line("a", 1), Pair(1), Gift("a", 1, [], "x")
def read(line: Line): return line.note  # BROKEN
"""

CASES["python: await"] = """
--- app.py
import asyncio
«¦async »def load(): return {}
async def run():
    load()  # BROKEN
    load().keys()  # BROKEN
    found = load()  # BROKEN
    found["a"]
    later = load()
    await later
    await load()
    asyncio.create_task(load())
    return load()
"""

CASES["python: gone names"] = """
--- shop/__init__.py
from .cart import Cart«, kept¦»
--- shop/cart.py
from library import Model
«import os¦»
«def total(): pass¦»
«def cache(): pass¦from functools import cache»
«def anext(): pass¦»
«def moved(): pass¦from .other import moved»
def kept():
    total()  # BROKEN
    os.getcwd()  # BROKEN
    anext()
class Base:
    def inherited(self): pass
class Cart(Base):
    «def size(self): pass¦»
    «def inherited(self): pass¦»
    «def hook(self): pass¦»
    def run(self): self.hook()
class Gift(Cart):
    def hook(self): pass
class Row(Model):
    «def save(self): pass¦»
    x = 1
class Lazy:
    «def size(self): pass¦»
    def __getattr__(self, name): pass
class Saved:
    «def read(self): pass¦»
    «def put(self): pass¦»
    «limit = 1¦»
    «@property
    def is_empty(self): pass¦»
    def __setstate__(self, state): self.__dict__.update(state)
    def __init__(self):
        for verb in ("get", "put"): setattr(self, verb, print)
--- shop/other.py
«¦def moved(): pass»
--- app.py
from shop import kept  # BROKEN
from shop.cart import total  # BROKEN
from shop.cart import Cart, Lazy, Row, Saved, cache, moved
Saved().read()  # BROKEN
Saved().is_empty  # BROKEN
Saved().put(), Saved().limit
total()  # BROKEN
Cart().size()  # BROKEN
Cart().inherited(), Row().save(), Lazy().size(), cache(), moved()
try:
    from shop.cart import total
except ImportError:
    pass
"""

CASES["ruby: raising an error is not expecting one"] = """
--- «lib/old.rb¦»
puts "loaded"
--- lib/pool.rb
class Pool
  «def idle; end¦»
  def reap(seconds)
    raise ArgumentError, "no seconds" unless seconds
    idle # BROKEN
  end
  def probe
    idle
  rescue NameError
  end
end
require_relative "old" # BROKEN
begin
  require_relative "old"
rescue LoadError
end
"""

CASES["python: gone files"] = """
--- shop/__init__.py
--- «shop/tax.py¦»
def rate(): return 19
--- «shop/cart.py¦shop/basket.py»
def total(): return sum([1, 2, 3])
--- «shop/ship.py¦shop/ship/__init__.py»
def send(): return "sent by post"
--- «six.py¦»
PY3 = True
--- requirements.txt
«¦six»
--- app.py
import shop.tax  # BROKEN
from shop import tax  # BROKEN
from shop.cart import total  # BROKEN
from shop.ship import send
import six
total(), send(), six.PY3
--- mended.py
from shop.«cart¦basket» import total
total()
"""

CASES["typescript: arguments"] = """
--- cart.ts
export function total(items: number[]«, rate?: number¦») {}
export const tax = (amount: number«¦, rate: number») => 1;
export function wrap(a: number«¦, b = 1, c?: () => void, ...more: number[]») {}
export function pick(a: string): void;
export function pick(a: string, b: number«¦, c: number»): void;
export function pick(a: string, b?: number, c?: number) {}
export const typed: Handler = (a«, b¦») => 1;
export function bound(«¦this: Window, »a: number) {}
export «¦async »function load() { return {a: 1}; }
export interface Store { put(key: string«¦, value: string»): void }
export class Cart {
  constructor(owner: string«¦, private currency: string») {}
  add(item: string«, count: number¦») {}
}
class Gift extends Cart {
  constructor(a = 1) { super("x"); } // BROKEN
  add(item: string, count: number) {} // BROKEN
}
class Few extends Cart { add() {} }
export default function (a: number«¦, b: number») {}
--- app.ts
import run, {total, tax, wrap, pick, typed, bound, load, Cart, Store} from './cart';
total([1]);
total([1], 2); // BROKEN
tax(1); // BROKEN
tax(...pair);
wrap(1); pick("a"); typed(1, 2); bound(1);
pick("a", 1); // BROKEN
run(1); // BROKEN
load(); load().then(x => x);
load().a; // BROKEN
new Cart("x"); // BROKEN
// @ts-expect-error
tax(1);

function use(cart: Cart, store: Store) {
  cart?.add("a", 1); // BROKEN
  store.put("a"); // BROKEN
}
--- plain.js
import {total, tax} from './cart';
total([1], 2); tax(1);
"""

CASES["typescript: gone names"] = """
--- lib/index.ts
«export * from './tax';¦»
export {kept«, dropped¦»} from './cart';
--- view.tsx
«import React from 'react';¦»
export let view: React.ReactNode;
--- lib/tax.ts
export function rate() {}
--- lib/cart.ts
«export function total() {}¦»
«export ¦»function hidden() {}
«function structuredClone() {}¦»
export function kept() { hidden(); structuredClone(); }
export function dropped() {}
--- «lib/old.ts¦»
console.log("loaded");
--- «lib/typed.js¦lib/typed.ts»
export const typed = "the same in both";
--- app.ts
import {kept} from './lib';
import {rate} from './lib'; // BROKEN
import {dropped} from './lib'; // BROKEN
import {total} from './lib/cart'; // BROKEN
import {hidden} from './lib/cart'; // BROKEN
import {typed} from './lib/typed';
import './lib/old'; // BROKEN
total(); // BROKEN
"""

CASES["typescript: a barrel that its own modules import"] = """
--- all.ts
export * from './tax';
export * from './cart';
--- tax.ts
export function rate(«¦country: string») {}
--- cart.ts
import {rate} from './all';
export class Cart { constructor(«¦size: number») {} }
export class Gift extends Cart {
  constructor() { super(); } // BROKEN
  total() { rate(); } // BROKEN
}
"""

CASES["javascript"] = """
--- cart.js
function total(a«¦, b») {}
«function gone() {}¦»
module.exports = {total«, gone¦»};
--- app.js
const cart = require('./cart');
cart.total(1);
cart.gone(); // BROKEN
"""

CASES["go"] = """
--- go.mod
module example.com/shop
--- cart/cart.go
package cart
type Cart struct{ Base }
type Base struct{}
type Store interface { Put(key string«¦, value string») }
func (b Base) Size() int { return 0 }
«func (c Cart) Size() int { return 1 }¦»
«func (c Cart) Clear() {}¦»
func (c *Cart) Add(item string«¦, count int») {}
func Total(a«, b¦» int) {}
func Pair(a«¦, b» int) {}
func Log(a int«¦, more ...int») {}
«func min(a, b int) int { return a }¦»
«func Gone() {}¦»
«func Moved() {}¦»
--- cart/other.go
package cart
«¦func Moved() {}»
func use() { min(1, 2); Moved() }
func lost() { Gone() } // BROKEN
--- pods.go
package main
import «v1 ¦»"k8s.io/api/core/v1"
var pod v1.Pod
--- main.go
package main
import "example.com/shop/cart"
func run(c *cart.Cart, s cart.Store) {
	c.Add("a") // BROKEN
	c.Size()
	c.Clear() // BROKEN
	s.Put("a") // BROKEN
	cart.Total(1, 2) // BROKEN
	cart.Pair(two())
	cart.Pair(1) // BROKEN
	cart.Log(1)
	cart.Moved()
	cart.Gone() // BROKEN
}
"""

CASES["java"] = """
--- src/shop/Base.java
package shop;
public class Base {
  public void add(String a) {}
  public void close(«¦boolean force») {}
  «public void open() {}¦»
}
--- src/shop/Cart.java
package shop;
public class Cart extends Base implements java.io.Serializable {
  public Cart(String owner«¦, int size») {}
  public void add(«String a¦String a, int b») {}
  public int total(int a«, int b¦») { return 1; }
  public int total() { return 1; }
  public static void log(String a«¦, Object... more») {}
  «public void clear() {}¦»
  «public String toString() { return ""; }¦»
  @Override public void close() {} // BROKEN
  @Override public void open() {} // BROKEN
}
--- «src/shop/Tax.java¦»
package shop;
public class Tax {}
--- src/app/App.java
package app;
import shop.Cart;
import shop.Tax; // BROKEN
class App {
  void run(Cart cart) {
    new Cart("x"); // BROKEN
    cart.add("a");
    cart.total();
    cart.total(1, 2); // BROKEN
    Cart.log("a");
    cart.clear(); // BROKEN
    cart.toString();
    new Tax(); // BROKEN
  }
}
"""

CASES["kotlin"] = """
--- src/shop/Cart.kt
package shop
open class Base {
    open fun pack(a: Int = 1«¦, b: Int = 2») {}
    open fun close(«¦force: Boolean») {}
}
class Cart(val owner: String«¦, val size: Int») : Base() {
    override fun pack(a: Int«¦, b: Int») {}
    override fun close() {} // BROKEN
    fun add(item: String, «count¦amount»: Int = 1) {}
    fun each(«¦step: Int = 1, »action: () -> Unit) {}
    fun total(«rate: Int¦») = 1
    «fun clear() {}¦»
    «fun empty() {}¦»
    «¦suspend »fun load() {}
}
«fun gone() {}¦»
--- src/shop/More.kt
package shop
«¦fun Cart.total(rate: Int) = 2»
«¦fun Cart.empty() {}»
--- src/shop/App.kt
package shop
fun run(cart: Cart) {
    Cart("x") // BROKEN
    cart.pack(1)
    cart.add("a", 2)
    cart.add("a", count = 2) // BROKEN
    cart.each { }
    cart.total(1)
    cart.clear() // BROKEN
    cart.empty()
    cart.load() // BROKEN
    launch { cart.load() }
    gone() // BROKEN
}
"""

CASES["c#"] = """
--- Shop.csproj
<Project Sdk="Microsoft.NET.Sdk"></Project>
--- Cart.cs
namespace Shop;
public interface IStore { void Put(string key«¦, string value»); }
public class Cart : IStore {
  public Cart(string owner«¦, int size») {}
  public void Put(string key) {} // BROKEN
  public void Add(string item, int «count¦amount» = 1) {}
  public void Log(string a«¦, params object[] more») {}
  public int Total(«int rate¦») => 1;
  «public void Clear() {}¦»
  public «string¦async Task<string>» Load() => "";
}
--- «Trim.cs¦Text/Trim.cs»
namespace Shop;
static class Trim { static Trim Shared; }
--- More.cs
namespace Shop;
public static class More {
  «¦public static int Total(this Cart cart, int rate) => 2;»
  public static void Ship(this Cart cart«¦, string to») {}
}
--- App.cs
namespace Shop;
class App {
  async void Run(Cart cart) {
    new Cart("x"); // BROKEN
    cart.Add("a", 2);
    cart.Add("a", count: 2); // BROKEN
    cart.Log("a");
    cart.Total(1);
    cart.Clear(); // BROKEN
    cart.Load().Trim(); // BROKEN
    cart.Load().Wait();
    More.Ship(cart); // BROKEN
    More.Ship(cart, "x");
  }
}
"""

CASES["rust"] = """
--- Cargo.toml
[package]
name = "shop"
--- src/lib.rs
mod app;
mod cart;
mod old; // BROKEN
«pub use cart::total;¦»
--- «src/old.rs¦»
pub fn unused() {}
--- src/cart.rs
pub struct Cart;
pub trait Store { fn put(&self«¦, value: u8»); }
impl Store for Cart {
    fn put(&self) {} // BROKEN
}
impl Cart {
    pub fn new(«¦size: u8») -> Self { Cart }
    pub fn add(&mut self, item: u8«¦, count: u8») {}
    «pub fn clear(&self) {}¦»
    fn check(&self, size: u8) {
        assert_eq!(size, 1);
    }
    «pub fn clone(&self) {}¦»
    pub «¦async »fn load(&self) {}
}
#[rewrite]
pub fn handler(a: u8«¦, injected: u8») {}
pub fn total(a: u8«, b: u8¦») {}
«pub fn gone() {}¦»
--- src/app.rs
use crate::cart::{handler, total, Cart};
use regex::{«self, ¦»Regex};
fn run(cart: &mut Cart) {
    regex::escape("a");
    Cart::new(); // BROKEN
    cart.add(1); // BROKEN
    Cart::add(cart, 1); // BROKEN
    Cart::add(cart, 1, 2);
    cart.clear(); // BROKEN
    cart.clone();
    cart.load(); // BROKEN
    spawn(cart.load());
    handler(1);
    assert!(total(1, 2)); // BROKEN
    assert!(total(|a, b| a));
    crate::cart::gone(); // BROKEN
    crate::total(1); // BROKEN
}
"""

CASES["ruby"] = """
--- lib/cart.rb
class Cart
  def initialize(owner«¦, size»); end
  def add(item«¦, count»); end
  def ship(to, «fast¦express»: false); end
  def pack(a, «b = {}¦b»); end
  def wrap(«¦a = 1, »b); end
  def log(a«¦, *more, &block»); end
  def total«¦(rate)»; end
  «def clear; end¦»
  «def to_s; end¦»
  def report
    total # BROKEN
  end
end
class Lazy
  «def size; end¦»
  def method_missing(name); end
end
--- «lib/old.rb¦»
puts "loaded"
--- lib/app.rb
require_relative "cart"
require_relative "old" # BROKEN
def run(args)
  cart = Cart.new("x") # BROKEN
  cart.add 1 # BROKEN
  cart.add(*args)
  cart.ship("x", fast: true) # BROKEN
  cart.pack(1, size: 2)
  cart.wrap(1)
  cart.log(1) { 2 }
  cart.total # BROKEN
  cart.clear # BROKEN
  cart.to_s
  Lazy.new.size
end
"""

CASES["php"] = """
--- composer.json
{"autoload": {"psr-4": {"Shop\\\\": "src/"}}}
--- src/Cart.php
<?php
namespace Shop;
class Cart {
    public function __construct(string $owner«¦, int $size») {}
    public function add($item«¦, $count») {}
    public function total($a«, $b¦») {}
    public function ship($to, $«fast¦express» = false) {}
    «public function clear() {}¦»
}
--- src/Gift.php
<?php
namespace Shop;
class Gift extends Cart {
    public function __construct() {}
    public function add($item) {} // BROKEN
}
--- src/Lazy.php
<?php
namespace Shop;
class Lazy {
    «public function size() {}¦»
    public function __call($name, $arguments) {}
}
--- src/Jar.php
<?php
namespace Shop;
class Jar implements \\Countable {
    «public function pour() {}¦»
}
class Row extends \\Orm\\Model implements \\Countable {
    «public function save() {}¦»
}
class Job {
    use \\Queue\\Runs;
    «public function start() {}¦»
}
--- src/App.php
<?php
namespace Shop;
function run(Cart $cart, Lazy $lazy, Jar $jar, Row $row, Job $job) {
    $jar->pour(); // BROKEN
    $row->save();
    $job->start();
    new Cart("x"); // BROKEN
    $cart->add(1); // BROKEN
    $cart->add(...$pair);
    $cart->total(1, 2);
    $cart->ship("x", fast: true); // BROKEN
    $cart->clear(); // BROKEN
    $lazy->size();
}
"""

CASES["swift"] = """
--- Package.swift
let package = Package(name: "Shop", targets: [.target(name: "Shop")])
--- Sources/Shop/Cart.swift
class Cart: Codable {
    init(owner: String«¦, size: Int») {}
    func add(_ item: Int«¦, count: Int») {}
    func ship(«to¦toward» place: String) {}
    func move(to «place¦target»: String«¦, fast: Bool = false») {}
    func each(«¦step: Int = 1, »action: () -> Void) {}
    func total(«rate: Int¦») {}
    «func clear() {}¦»
    func load() «¦async »{}
    func close(«¦force: Bool») {}
}
class Gift: Cart {
    override func close() {} // BROKEN
}
--- Sources/Shop/More.swift
extension Cart {
    «¦func total(rate: Int) {}»
}
--- Sources/Shop/App.swift
func run(cart: Cart) async {
    let made = Cart(owner: "x") // BROKEN
    cart.add(1) // BROKEN
    cart.ship(to: "x") // BROKEN
    cart.move(to: "x")
    cart.each { }
    cart.total(rate: 1)
    cart.clear() // BROKEN
    cart.load() // BROKEN
    await cart.load()
}
"""

CASES["c"] = """
--- cart.h
#ifndef CART_H
#define CART_H
int total(int a«¦, int b»);
void report(const char *format«¦, ...»);
int count(«int a¦void»);
«void gone(void);¦»
#define TWICE(a«¦, b») (a)
«#ifndef HAVE_REALLOCARRAY
void reallocarray(int a);
#endif¦»
#endif
--- cart.c
#include "cart.h"
int total(int a«¦, int b») { return a; }
int count(«int a¦void») { return 0; }
«void gone(void) {}¦»
--- odd.c
int broken_by_macro(void) { WITH(lock) } else ) }
«static void helper(void) {}¦»
void run(void) {
    helper(); // BROKEN
}
--- «old.h¦»
#define OLD 1
--- main.c
#include "cart.h"
#include "old.h" // BROKEN
int main(void) {
    total(1); // BROKEN
    total(PAIR(1));
    report("a");
    count(1); // BROKEN
    TWICE(1); // BROKEN
    gone(); // BROKEN
    reallocarray(1);
}
"""

CASES["c++"] = """
--- cart.hpp
class Cart {
public:
    Cart(int a«¦, int b, int c»);
    void add(int item«¦, int count = 1»);
    int total(int a«, int b¦»);
    int total();
    virtual void close(«¦bool force»);
    «void clear();¦»
};
class Gift : public Cart {
    void close() override; // BROKEN
};
--- cart.cpp
#include "cart.hpp"
void Cart::add(int item«¦, int count») {}
int Cart::total(int a«, int b¦») { return a; }
--- main.cpp
#include "cart.hpp"
void run(Cart &cart) {
    auto copy = Cart(cart);
    cart.add(1);
    cart.total();
    cart.total(1, 2); // BROKEN
    cart.clear(); // BROKEN
}
"""
