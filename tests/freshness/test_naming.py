import pytest

from stilltrue.errors import InvalidInputError, StilltrueWarning

# A file with two functions, and a finding that names both. The second holds the 7.
BOTH_NAMED = [
    ("a.go", "package a\nfunc Open() {}\nfunc New() int { return 7 }\n", "`New`, not `Open`."),
    ("a.go", "package a\nfunc Open() {}\nconst NEW = 7\n", "`Open` starts at `NEW`."),
    ("a.rs", "fn open() {}\nstruct A;\nimpl A { fn new() -> u8 { 7 } }\n", "`open`, then `new`."),
    ("a.rb", "class A\n def open; end\n def self.new; 7; end\nend\n", "`open`, then `new`."),
    ("a.rb", "class A\n def open; end\n def shut; 7; end\nend\n", "`open`, then `#shut`."),
    ("a.ts", "class A { open() {}\n #retry() { return 7 } }", "`open`, then `#retry`."),
    ("a.ts", "class A { open() {}\n #retry() { return 7 } }", "`open`, then #retry."),
    ("a.ts", "class A { open() {}\n #retry() { return 7 } }", "`open`, then `this.#retry()`."),
    ("a.ts", "class A { open() {}\n #retry() { return 7 } }", "`open`, then `A#retry`."),
    ("a.ts", "class A { open() {}\n #retry() { return 7 } }", "`open`, then `A.#retry`."),
    ("a.ts", "class A { open() {}\n #retry() { return 7 } }", "`open`, then `retry`."),
    ("a.py", "LIMIT = 1\ndef fetch(): return LIMIT + 7\n", "We fetch up to LIMIT rows."),
    ("a.py", "def open(): ...\ndef close(): return 7\n", "Unlike `open`, close never raises."),
    ("a.py", "def open(): ...\nclass Pool: size = 7\n", "`open` is slow, so Pool keeps some."),
    ("a.py", "API = 1\ndef fetch(): return 7\n", "The API is asked seven times."),
    ("a.py", "def logs(): ...\nKEPT = 7\n", "logs.db keeps a week."),
    ("A.java", "class A { static int MAX = 1;\n int wait() { return 7; } }", "wait uses MAX."),
    ("A.cs", "class A { void Open() {}\n int Close() { return 7; } }", "`Open`: Close fails."),
    ("a.kt", "fun open() {}\nfun close() = 7\n", "After `open`, the close function fails."),
    ("a.swift", "struct A { func open() {}\n init() { print(7) } }", "`open` follows `init`."),
    ("a.php", "<?php class A { function open() {}\n function new() { f(7); } }", "`open`, `new`"),
    ("a.c", "void open(void) {}\nint new(void) { return 7; }\n", "`open`, then `new`."),
    ("a.cpp", "struct A { void open() {}\n ~A() { f(7); } };", "`open` is undone by `~A`."),
    ("a.cpp", "struct A { void open() {}\n int operator()() { f(7); } };", "`open`, `operator()`"),
    ("a.rb", "class A\n def open; end\n def [](x); 7; end\nend\n", "`open`, then `[]`."),
    ("a.ts", "function open() {}\nconst $store = 7\n", "`open` resets `$store`."),
    ("a.ts", "function open() {}\nexport default () => 7\n", "The default export calls `open`."),
    ("a.py", "class A:\n def open(s): ...\n def __init__(s): 7\n", "No constructor calls `open`."),
    ("a.py", "class A:\n size = 7\n def open(s): ...\n", "`open` ignores `size`."),
    ("a.php", "<?php class A { function open() {}\n public $size = 7; }", "`open` skips `$size`."),
    ("a.py", "def open(): ...\nasync def close(): 7\n", "After `open`, `await close`."),
    ("a.py", "def open(): ...\ndef get_a(): 7\n", "`open` and all of `get_*` are pure."),
    ("a.go", "package a\nfunc Open() {}\nfunc Close() { f(7) }\n", "Pair `Open` with Close."),
]  # fmt: skip


@pytest.mark.parametrize(("path", "code", "text"), BOTH_NAMED)
def test_a_change_to_anything_named_is_noticed(repo, memory, path, code, text):
    repo.write({path: code})
    id = memory.store(text, file_path=path)
    repo.edit(path, "7", "8")
    assert memory.get(id)["status"] in ("stale", "suspect")


def test_a_word_used_as_english_adds_no_anchor(repo, memory):
    repo.write({"a.py": "def open(): ...\ndef close(): ...\n"})
    assert memory.get(memory.store("`open` does not close it.", file_path="a.py"))["symbols"] == [
        "open"
    ]


def test_a_one_word_class_in_another_file_is_anchored(repo, memory, status):
    client = 'import {Protocol} from "./protocol";\nexport class Client extends Protocol { }\n'
    repo.write({"protocol.ts": "export class Protocol { close() {} }\n", "client.ts": client})
    repo.write({"other/client.ts": "export class Client {}\n"})
    id = memory.store(
        "`Client` extends `Protocol` and does not override close.", file_path="protocol.ts"
    )
    repo.edit("other/client.ts", "{}", "{ a = 1 }")
    assert status(id) == "fresh"
    repo.edit("client.ts", "{ }", "{ close() {} }")
    assert memory.get(id)["status"] in ("stale", "suspect")


def test_extensions_and_acronyms_are_not_identifiers(repo, memory):
    repo.write({"Makefile": "docs:\n\tbuild a.md b.yml API\n"})
    id = memory.store(
        "The API guide is README.md, and ci.yml builds every `.md`.", file_path="Makefile"
    )
    repo.edit("Makefile", "build", "render")
    assert memory.get(id)["status"] == "suspect"


@pytest.mark.parametrize(
    ("text", "after_an_edit"),
    [
        ("To try one file, run `pnpm test -- test/a.test.ts`.", "fresh"),
        ("`pnpm test -- test/a.test.ts` runs a single file.", "fresh"),
        ("Run pnpm test -- test/a.test.ts for one file.", "fresh"),
        ("Tests end in .test.ts, e.g. test/a.test.ts.", "fresh"),
        ("test/a.test.ts covers retries.", "suspect"),
        ("`test/a.test.ts` is empty.", "suspect"),
        ("`pnpm test -- test/a.test.ts` needs the network.", "suspect"),
        ("Run `pnpm test -- test/a.test.ts`. It has three cases.", "suspect"),
        ("To seed the database, run `tsx test/a.test.ts`.", "suspect"),
    ],
)
def test_a_path_that_is_only_mentioned_rests_on_its_existence(repo, memory, text, after_an_edit):
    repo.write({"test/a.test.ts": "check(1);\n"})
    id = memory.store(text)
    repo.edit("test/a.test.ts", "1", "2")
    assert memory.get(id)["status"] == after_an_edit
    assert memory.confirm(id)["status"] == "fresh"
    (repo.root / "test/a.test.ts").unlink()
    assert memory.get(id)["status"] == "stale"


def test_confirm_says_which_definitions_are_gone(repo, memory, status):
    repo.write({"a.py": "def load(): return 1\ndef save(): return 2\n"})
    one, both = (
        memory.store("`load` is lazy.", file_path="a.py"),
        memory.store("`load`, `save`.", file_path="a.py"),
    )
    repo.write({"a.py": "def save(): return 2\n"})
    with pytest.raises(InvalidInputError, match=r"a\.py no longer defines load.*replaces"):
        memory.confirm(one)
    assert status(one) == "stale: load is gone from a.py"
    with pytest.warns(StilltrueWarning, match="no longer rests on load"):
        assert memory.confirm(both)["symbols"] == ["save"]
