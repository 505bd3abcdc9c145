"""One program in each of the engine's languages. `Mail.save` is a namesake that nothing calls."""

import pytest

from stilltrue import ImportGraph
from stilltrue.checkout import Checkout
from stilltrue.symbols.cache import SymbolCache
from stilltrue.symbols.dependencies import DependencySearch
from stilltrue.symbols.index import SymbolIndex

PROGRAMS = {
    "lib.rs": """
struct Store; impl Store { fn new() -> Self { Store } fn save(&self) {} }
struct Mail; impl Mail { fn save(&self) {} }
fn make() -> Store { Store }
fn open() -> Result<Store> { todo!() }
struct App { store: Box<Store> }
impl App {
    fn field(&self) { self.store.save(); }
    fn result(&self) { make().save(); }
    fn parameter(&self, it: &mut Store) { it.save(); }
    fn local(&self, it: Mail) { let it = Store::new(); it.save(); }
    fn optional(&self) { let it = open()?; it.save(); }
    fn unwrapped(&self) { open().unwrap().save(); }
    fn pattern(&self) { if let Ok(it) = open() { it.save(); } }
    fn element(&self, all: &[Store]) { for it in all.iter() { it.save(); } }
    fn string(&self) { println!("{}", self.store.save()); }
}
""",
    "App.java": """
class Store { int save() { return 1; } }
class Mail { int save() { return 1; } }
class Base { Store kept; Store make() { return null; } }
class App extends Base {
    Store store;
    void field() { this.store.save(); }
    void implicit() { store.save(); }
    void inherited() { kept.save(); }
    void result() { make().save(); }
    void base() { super.make().save(); }
    void parameter(Store it) { it.save(); }
    void local() { { Mail it = null; } var it = new Store(); it.save(); }
    void element(List<Store> all) { for (var it : all) { it.save(); } }
    void cast(Object it) { ((Store) it).save(); }
    void reference() { run(Store::save); }
}
""",
    "App.kt": """
class Store {
    fun save() = 1
}
class Mail {
    fun save() = 1
}
open class Base(val kept: Store)
fun make(): Store = TODO()
fun infer() = Store()
class App(private val store: Store?) : Base(Store()) {
    fun field() { this.store?.save() }
    fun implicit() { store!!.save() }
    fun inherited() { kept.save() }
    fun result() { make().save() }
    fun inferred() { infer().save() }
    fun parameter(one: Store) { one.save() }
    fun local() {
        val one = Store()
        one.save()
    }
    fun element(all: List<Store>) { for (one in all) { one.save() } }
    fun string() = "saved ${make().save()}"
}
""",
    "App.cs": """
class Store { public int save() => 1; }
class Mail { public int save() => 1; }
class Base { protected Store Kept { get; } protected async Task<Store> Make() => null; }
class App : Base {
    Store store;
    void field() { this.store.save(); }
    void optional() { store?.save(); }
    void inherited() { Kept.save(); }
    async void result() { (await Make()).save(); }
    void parameter(Store it) { it.save(); }
    void local() { var it = new Store(); it.save(); }
    void pattern(object o) { if (o is Store it) { it.save(); } }
    string text() => $"saved {store.save()}";
}
""",
    "app.rb": """
class Store
  def save; 1; end
end
class Mail
  def save; 1; end
end
class Base
  attr_reader :kept
  def initialize; @kept = Store.new; end
  def make; @made ||= Store.new; end
end
class App < Base
  def field; @kept.save; end
  def reader; self.kept&.save; end
  def result; make.save; end
  def local; it = Store.new; [1].each { it.save }; end
  def string; "saved #{make.save}"; end
  def heredoc = <<~TEXT
    #{make.save}
  TEXT
end
""",
    "app.php": """<?php
class Store { function save() {} static function open(): static {} }
class Mail { function save() {} }
class Base { protected ?Store $kept; function make(): Store {} }
class App extends Base {
    function __construct(private Store $store) { $this->late = new Store(); $store->save(); }
    function field() { $this->store->save(); }
    function assigned() { $this->late->save(); }
    function inherited() { $this->kept?->save(); }
    function result() { parent::make()->save(); }
    function parameter(Store $it) { $it->save(); }
    function local() { $it = Store::open(); $it->save(); }
    function text() { return "saved {$this->store->save()}"; }
}
""",
    "app.cpp": """
class Store { public: int save() { return 1; } };
class Mail { public: int save() { return 1; } };
Store *make();
class Base { protected: std::unique_ptr<Store> kept; };
class App : public Base {
    Store store;
    void field() { this->store.save(); }
    void inherited() { kept->save(); }
    void result() { make()->save(); }
    void parameter(const Store &it) { it.save(); }
    void local() { auto it = new Store(); (*it).save(); }
    void outside();
};
void App::outside() { store.save(); }
""",
    "app.c": """
struct Store { int (*save)(void); };
struct Mail { int (*save)(void); };
struct Holder { struct Store *store; };
struct Store *make(void);
void App_field(struct Holder *it) { it->store->save(); }
void App_result(void) { make()->save(); }
struct Store kept;
void App_global(void) { kept.save(); }
""",
    "App.swift": """
class Store { func save() -> Int { 1 } }
class Mail { func save() -> Int { 1 } }
class Base {
    let kept = Store()
}
func make() -> Store { Store() }
class App: Base {
    var store: Store?
    func field() { self.store?.save() }
    func inherited() { kept.save() }
    func result() { make().save() }
    func parameter(_ it: Store) { it.save() }
    func local() {
        guard let it = store else { return }
        it.save()
    }
    func element(all: [Store]) { all[0].save() }
    func string() -> String { "saved \\(kept.save())" }
}
""",
}


def index_of(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return SymbolIndex(SymbolCache(Checkout(folder)))


def used_by(index, path, symbol):
    found = DependencySearch(index).of(path, index.definition(path, symbol)).found
    return {(each.symbol, each.certain) for each in found}


@pytest.mark.parametrize("path", PROGRAMS)
def test_a_call_leads_to_the_method_of_its_receiver_and_to_no_namesake(tmp_path, path):
    index = index_of(tmp_path, {path: PROGRAMS[path]})
    definitions = index.outline(path).definitions.values()
    callers = [it.name for it in definitions if it.name[:3] == "App" and it.kind == "function"]
    callers = [name for name in callers if name != "App.constructor"]

    saves = {
        caller: {each for each in used_by(index, path, caller) if each[0].endswith(".save")}
        for caller in callers
    }

    assert len(callers) > 2
    assert saves == {caller: {("Store.save", True)} for caller in callers}


@pytest.mark.parametrize(
    ("path", "text", "used"),
    [
        ("a.rs", 'const MAX: u8 = 1;\nfn f() { println!("{MAX:?}"); }', {"MAX"}),
        ("a.rs", 'const MAX: u8 = 1;\nfn f() { println!("MAX {{MAX}}"); } // MAX', set()),
        ("a.rs", "fn g() {}\nfn f(g: u8) { g + 1; }", set()),
        ("a.rs", "fn g() {}\nfn f() { let g = g(); }", {"g"}),
        ("a.rs", "fn g() {}\nfn f() { { let g = 1; } run(g); }", {"g"}),
        ("a.rs", "fn g() {}\nfn f() { self::g(); }", {"g"}),
        ("a.rs", "fn g() {}\nmod inner { fn f() { super::g(); } }", {"g"}),
        ("a.rs", "mod inner { fn g() {} }\nfn f() { inner::g(); }", {"g"}),
        ("a.rs", "struct A; impl A { fn n(&self) {} }\nfn f(it: A) { it.n; }", {"A"}),
        ("a.kt", 'const val MAX = 1\nfun f() = "at most $MAX"\n', {"MAX"}),
        ("a.kt", 'const val MAX = 1\nfun f() = g(MAX = "MAX \\$MAX")\n', set()),
        ("a.c", 'int g(void);\nint h;\n#define f(h) g() + h + "f"\n', {"g"}),
        ("a.c", "enum E { ONE };\nint f(void) { return ONE; }\n", {"E.ONE"}),
        ("a.rb", "class A\n  def v=(it); end\nend\ndef f\n  A.new.v = 1\nend\n", {"A", "A.v="}),
        ("a.php", "<?php\nfunction g() {}\nfunction f($g) { return $g; }", set()),
    ],
)
def test_what_a_name_means_where_it_stands(tmp_path, path, text, used):
    assert {name for name, _ in used_by(index_of(tmp_path, {path: text}), path, "f")} == used


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rs", "trait I { fn go(&self); }\nstruct A;\nimpl I for A { fn go(&self) {} }\n"
                 "struct U;\nimpl U { fn f(it: &dyn I) { it.go(); } }"),
        ("a.java", "interface I { void go(); }\nclass A implements I { public void go() {} }\n"
                   "class U { I it; void f() { it.go(); } }"),
        ("a.cs", "interface I { void go(); }\nclass A : I { public void go() {} }\n"
                 "class U { void f(I it) { it.go(); } }"),
        ("a.php", "<?php\ninterface I { function go(); }\n"
                  "class A implements I { function go() {} }\n"
                  "class U { function f(I $it) { $it->go(); } }"),
        ("a.swift", "protocol I {\n  func go()\n}\nclass A: I {\n  func go() {}\n}\n"
                    "class U {\n  func f(it: I) { it.go() }\n}"),
    ],
)  # fmt: skip
def test_a_call_through_an_interface_may_run_an_implementation(tmp_path, path, text):
    assert {("I.go", True), ("A.go", False)} <= used_by(
        index_of(tmp_path, {path: text}), path, "U.f"
    )


@pytest.mark.parametrize(
    ("path", "text", "caller", "constructor"),
    [
        ("a.java", "class B { B() {} }\nclass A extends B { A() { super(); } }", "A.A", "B.B"),
        ("a.rb", "class B\n  def initialize; end\nend\n"
                 "class A < B\n  def initialize; super; end\nend", "A.initialize", "B.initialize"),
        ("a.php", "<?php\nclass A { function __construct() {}\n"
                  "static function f() { new self(); } }", "A.f", "A.__construct"),
        ("a.kt", "class A {\n    init { check(true) }\n}\nfun f() = A()\n", "f", "A.init"),
        ("a.cpp", "class A { public: A() {} };\nvoid f() { A it; }", "f", "A.A"),
        ("a.cs", "class A { A() {}\n void f() { A it = new(); } }", "A.f", "A.A"),
    ],
)  # fmt: skip
def test_making_an_object_uses_its_constructor(tmp_path, path, text, caller, constructor):
    assert (constructor, True) in used_by(index_of(tmp_path, {path: text}), path, caller)


@pytest.mark.parametrize(
    ("suffix", "store", "caller"),
    [
        (
            "php",
            "<?php class Store { function save() {} }",
            "<?php function f(Store $a) { $a->save(); }",
        ),
        (
            "hpp",
            "class Store { void save() {} };",
            '#include "../lib/store.hpp"\nvoid f(Store *a) { a->save(); }',
        ),
        ("rb", "class Store\n  def save; end\nend", "def f\n  Store.new.save\nend"),
    ],
)
def test_a_type_is_followed_where_many_files_have_its_methods(tmp_path, suffix, store, caller):
    files = {f"lib/{n}.{suffix}": store.replace("Store", f"Other{n}") for n in range(8)}
    files |= {f"lib/store.{suffix}": store, f"app/main.{suffix}": caller}
    used = used_by(index_of(tmp_path, files), f"app/main.{suffix}", "f")
    assert used == {("Store", True), ("Store.save", True)}


def users_of(path, symbol, files):
    files = {"Cargo.toml": '[package]\nname = "shop"\n', **files}
    users = ImportGraph().build_from_files(files).users(path, symbol)
    return {(user.symbol, user.certain) for user in users if user.symbol}


def test_rust_sees_the_names_of_its_parent_module():
    assert users_of("src/lib.rs", "total", {
        "src/lib.rs": "mod child;\nfn total() {}\n"
                      "mod tests { use super::*; fn inline() { total(); } }",
        "src/child.rs": "use super::*;\nfn child() { total(); }\n"
                        "mod tests { use super::*; fn nested() { total(); } }",
    }) == {("inline", True), ("child", True), ("nested", True)}  # fmt: skip


def test_a_rust_function_may_be_named_like_its_module():
    assert users_of("src/parse.rs", "parse", {
        "src/lib.rs": "mod parse;\nmod other;\npub use parse::parse;\n"
                      "fn bare() { parse(); }\nfn qualified() { parse::parse(); }\n"
                      "fn unrelated() { parse::help(); }",
        "src/parse.rs": "pub fn parse() {}\npub fn help() {}",
        "src/other.rs": "use crate::parse;\nfn imported() { parse(); }\n"
                        "fn rooted() { crate::parse(); }",
    }) == {(name, True) for name in ("bare", "qualified", "imported", "rooted")}  # fmt: skip


def test_users_follow_fields_and_interfaces_across_files():
    assert users_of("p/Disk.java", "Disk.save", {
        "p/Store.java": "package p; interface Store { void save(); }",
        "p/Disk.java": "package p; class Disk implements Store { public void save() {} }",
        "p/Mail.java": "package p; class Mail { void save() {} }",
        "p/App.java": """package p; class App { Disk disk; Store store; Mail mail;
            void direct() { this.disk.save(); }
            void through() { store.save(); }
            void other() { mail.save(); } }""",
    }) == {("App.direct", True), ("App.through", False), ("Store.save", True)}  # fmt: skip
