"""Edits that only look like a change, and those that only look like none."""

import json
from textwrap import dedent

import pytest

from stilltrue.freshness import judge
from stilltrue.freshness.anchoring.capture import anchor
from stilltrue.freshness.stored.anchor import in_full, merged
from tests.freshness.golden import in_version_1

INERT = "changed only in annotations, casts or visibility"
GO = "package a\n"


@pytest.fixture
def judged(memory, repo, status):
    """The status of a finding on the first file, after an edit that is written as «old|new»."""

    def version(files, side):
        def chosen(text):
            start, *edits = text.split("«")
            pairs = (edit.split("»") for edit in edits)
            return start + "".join(both.split("|", 1)[side] + rest for both, rest in pairs)

        return {path: text for path, source in files.items() if (text := chosen(dedent(source)))}

    def of(files, text="`work` is slow"):
        repo.write(version(files, 0))
        id = memory.store(text, file_path=next(iter(files)))
        assert status(id) == "fresh"
        repo.write(version(files, 1))
        return status(id)

    return of


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "def work(a«|: int», b«=|: str = »1, *c«|: int»)«| -> int»:\n    return a"),
        ("a.py", "class C:\n  def work(self):\n«|    y: int\n»    x«|: list[int]» = []\n"),
        ("a.py", "«|import typing\n»def work(a): return «(a + 1)|typing.cast(int, a + 1)» * 2"),
        ("a.py", "«from typing import cast\n|»def work(a): return «cast(int, a)|a»"),
        ("a.py", "«|@overload\ndef work(a: int): ...\n»def work(a): return a"),
        ("a.py", "def work(self): return self.«_|»size"),
        ("a.ts", "«|export »function work«|<T>»(a«|?: T»)«|: T» { return «a|(a as any)».b«|!» }"),
        ("a.ts", "const work = (a«|: number»)«|: number» => f«|<X>»({a}«| satisfies Y»)"),
        ("a.ts", "class C {\n  «private|protected» work(x) { return this.«_|#»x + x }\n}"),
        ("a.ts", "class C {\n  work(x) { return this.«|#»x + x }\n}"),
        ("a.go", GO + "func work(a «interface{}|any», c «|<-»chan int) { «f|F»lush(a) }"),
        ("A.java", "class A {\n  «private|public final» int work() { return 1; }\n}"),
        ("a.rs", "«pub(crate) |pub »fn work() -> u8 { 1 }"),
        ("a.cs", "class A {\n  «internal|public» int work() { return 1; }\n}"),
        ("a.kt", "«|private »fun work(): Int { return 1 }"),
        ("a.swift", "«|public »func work() -> Int { return 1 }"),
        ("a.php", "<?php\nclass A {\n  «private|public» function work() { return 1; }\n}"),
    ],
)
def test_annotations_casts_and_visibility_are_suspect(judged, path, source):
    assert judged({path: source}).replace("A.", "").replace("C.", "") == f"suspect: work {INERT}"


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "def work(a«=1|: int = 2»): return a"),
        ("a.py", "«|@cache\n»def work(a«|: int»): return a"),
        ("a.py", "def work(a: Annotated[int, Gt(«0|1»)]): return a"),
        ("a.py", "@show.register\ndef work(a: «int|str»): return a"),
        ("a.py", "from orm import cast\ndef work(a): return «a|cast(int, a)»"),
        ("a.py", "def work(a): return «cast(int, a + 1)|a + 1» * 2"),
        ("a.py", "def work(self): return self.«_|»size\ndef other(self): self._size"),
        ("a.py", "def work(): return «|r»'\\N{BULLET}'"),
        ("a.py", "def work(a): return «|r»f'{a:\\t>4}'"),
        ("a.ts", "function work(a) { return «(a + 1 as number)|a + 1» * 2 }"),
        ("a.ts", "type work = { a: «string|number» }"),
        ("a.ts", "class C {\n  «|static »work() { return 1 }\n}"),
        ("a.go", GO + "func work(a int«32|64») { f(a << 31) }"),
        ("a.go", GO + 'func work() string { return "«\\xe9|\\u00e9»" }'),
        ("a.go", GO + "«const|var» work = 1"),
        ("A.java", "class A {\n  «|synchronized »int work() { return 1; }\n}"),
    ],
)
def test_a_change_of_behaviour_is_stale(judged, path, source):
    assert judged({path: source}).replace("A.", "").replace("C.", "") == "stale: work changed"


def test_a_class_is_judged_by_the_lines_that_the_finding_names(judged):
    source = "class Pool:\n  max_size«|: int» = 1\n  other = «1|2»\n"
    assert INERT in judged({"a.py": source}, "`Pool` starts with a `max_size` of 1")
    source = "class Pool {\n  constructor(«|private »maxSize) {}\n}"
    assert judged({"a.ts": source}, "`Pool` drops `maxSize`").startswith("stale")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("this.«_|#»x", "suspect: C._send was renamed to C.#send"),
        ("«1|2»", "stale: C._send was renamed to C.#send, and changed"),
    ],
)
def test_a_method_that_became_private_is_followed(judged, body, expected):
    source = f"class C {{\n  «protected _|#»send() {{ return {body} }}\n}}"
    assert judged({"a.ts": source}, "`_send` is slow") == expected


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "if «|not »WINDOWS:\n  def work(): 1"),
        ("a.py", "if «A|B»: pass\nelif C: pass\nelse:\n  class K:\n    def work(self): 1"),
        ("a.py", "if A: pass\nelif «B|C»: pass\nelse:\n  def work(): 1"),
        ("a.py", "«|if DEBUG:\n  »def work(): 1"),
        ("a.go", "//go:build «linux|darwin»\n\npackage a\nfunc work() {}"),
        ("a.c", "#if«|n»def FAST\nint work(void) { return 1; }\n#endif\n"),
        ("a.rb", "if «a|b»\n  def work\n    1\n  end\nend\n"),
        ("a.cs", "class A {\n#if «X|Y»\n  int work() { return 1; }\n#endif\n}"),
    ],
)
def test_the_condition_around_a_function_counts(judged, path, source):
    assert judged({path: source}).startswith(("suspect: the condition around", "stale"))


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "if «a=='x'|(a == \"x\")»:\n  other = «1|2»\n  def work(): 1"),
        ("a.h", "#ifndef «A|B»_H\n#define «A|B»_H\nint work(void) { return 1; }\n#endif\n"),
        ("a.go", GO + 'func work() string { return "«\\xe9|\\351»" }'),
    ],
)
def test_what_changes_nothing_around_a_function_is_fresh(judged, path, source):
    assert judged({path: source}) == "fresh"


SERVER = (
    GO + "type E struct{}\nfunc (e E) Run() {}\nfunc (e E) RunTLS() {}\nfunc (e E) RunFd() {}\n"
)
QUIC = "func (e E) RunQUIC() {}\n"


@pytest.mark.parametrize(
    "files", [{"a.go": f"{SERVER}«|{QUIC}»"}, {"a.go": SERVER, "b.go": f"«|{GO}{QUIC}»"}]
)
@pytest.mark.parametrize(
    ("text", "is_outdated"),
    [
        ("There is no HTTP/3; the ways to serve are Run, RunTLS and RunFd", True),
        ("Only `Run` and `RunTLS` listen on a port", True),
        ("Use RunTLS, as there is no RunQUIC", True),
        ("RunTLS has no timeout, and only reads PEM", False),
        ("RunTLS and RunFd do not return", False),
    ],
)
def test_a_new_sibling_outdates_only_a_list_or_a_denial(judged, files, text, is_outdated):
    verdict = judged(files, text)
    assert verdict.startswith("suspect: RunQUIC is new") if is_outdated else verdict == "fresh"


POOL = "class Pool:\n  def __exit__(self): {}\n  def take(self): {}\n"
WITH = "from lib import Pool\ndef work():\n  with Pool() as pool: pool.take()"
MODULE = "module example.com/m\n"
INDIRECT_USES = {
    "with": {"a.py": WITH, "lib.py": POOL.format(0, "«1|2»")},
    "exit": {"a.py": WITH, "lib.py": POOL.format("«1|2»", 0)},
    "type": {"a.py": "class C:\n  N = «1|2»\n  def work(self): type(self).N"},
    "class": {"a.py": "class C:\n  def __init__(s): «1|2»\n  def work(self): self.__class__()"},
    "post init": {"a.py": "class C:\n  a: int\n  def __post_init__(s): «1|2»\ndef work(): C()"},
    "inherited field": {"a.py": "class B:\n  a: int = «1|2»\nclass C(B): pass\ndef work(): C()"},
    "fallback": {
        "a.py": "try:\n  from x import f\nexcept E:\n  from y import f\ndef work(): f()",
        "x.py": "def f(): 1",
        "y.py": "def f(): «1|2»",
    },
    "new package": {
        "a.py": "from lib import f\ndef work(): f()",
        "lib.py": "def f(): 1",
        "lib/__init__.py": "«|def f(): 2»",
    },
    "new module": {"a.py": "from slow import f\ndef work(): f()", "slow.py": "«|def f(): 2»"},
    "property": {"a.ts": "const api = {\n  limit: «1|2»,\n  work() { return this.limit },\n}"},
    "exports": {"a.js": "module.exports = {\n  n: «1|2»,\n  work() { return this.n },\n}"},
    "default": {
        "a.ts": "import lib from './lib'\nfunction work() { lib.f() }",
        "lib.ts": "function f() { «1|2» }\nexport default {f}",
    },
    "destructured": {
        "a.ts": "import * as lib from './lib'\nconst {f} = lib\nfunction work() { f() }",
        "lib.ts": "export function f() { «1|2» }",
    },
    "destructured inside": {
        "a.ts": "import * as lib from './lib'\nfunction work() { const {f: g} = lib; g() }",
        "lib.ts": "export function f() { «1|2» }",
    },
    "new file": {
        "a.ts": "import {f} from './lib'\nfunction work() { f() }",
        "lib/index.ts": "export function f() { 1 }",
        "lib.ts": "«|export function f() { 2 }»",
    },
    "alias": {
        "src/a.ts": "import {f} from '@lib'\nfunction work() { f() }",
        "tsconfig.json": '{"compilerOptions": {"paths": {"@lib": ["./«x|y».ts"]}}}',
        "x.ts": "export function f() { 1 }",
        "y.ts": "export function f() { 2 }",
    },
    "new method": {"a.go": GO + "type work struct{}", "b.go": "«|" + GO + "func (w work) M() {}»"},
    "init": {"a.go": GO + "var n int\nfunc init() { n = «1|2» }\nfunc work() int { return n }"},
    "build tags": {
        "a.go": GO + "func work() { f() }",
        "f_linux.go": GO + "func f() { g(1) }",
        "f_windows.go": GO + "func f() { g(«1|2») }",
    },
    "package name": {
        "a.go": GO + 'import "example.com/m/folder"\nfunc work() { other.F() }',
        "go.mod": MODULE,
        "folder/f.go": "package other\nfunc F() { g(«1|2») }",
    },
    "prototype": {
        "a.cpp": '#include "a.h"\nint work(int n) { return n; }\n',
        "a.h": "int work(int n = «1|2»);\n",
    },
}


@pytest.mark.parametrize("name", INDIRECT_USES)
def test_a_change_to_what_is_used_indirectly_is_suspect(judged, name):
    assert judged(INDIRECT_USES[name]).startswith("suspect")


@pytest.mark.parametrize("name", INDIRECT_USES)
def test_indirect_uses_leave_unchanged_code_fresh_in_anchors_of_either_release(repo, look, name):
    files = {path: text for path, text in INDIRECT_USES[name].items() if not text.startswith("«|")}
    repo.write(
        {path: text.replace("«1|2»", "1").replace("«x|y»", "x") for path, text in files.items()}
    )
    stored = anchor(look(), "`work` is slow", next(iter(files)))
    exported = json.loads(json.dumps(in_version_1(stored)))
    older = {key: value for key, value in exported.items() if key != "refining"}
    assert in_full(exported) == stored
    assert [in_full(each) for each in merged([older], [exported])] == [stored]
    repo.write({path: repo.read(path) + "\n" for path in files})
    assert [judge(look(), [each]).status for each in (stored, older)] == ["fresh", "fresh"]


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "text", "source"),
    [
        ("a.py", "pkg/b.py", "`work` gives 1", "def work():\n    return {}\n"),
        ("run.sh", "bin/start.sh", "It prints 1", "echo {}\n"),
    ],
)
def test_code_that_moved_and_was_then_edited_is_followed(
    memory, repo, old, new, text, source, is_committed
):
    repo.write({old: source.format(1), f"{new.partition('/')[0]}/keep.txt": "kept\n"})
    repo.commit()
    id = memory.store(text, file_path=old)
    repo.git("mv", old, f"between-{old}")
    repo.commit()
    repo.git("mv", f"between-{old}", new)
    if is_committed:
        repo.commit()
    repo.write({new: source.format("one + thing + after + another + and_more")})
    if is_committed:
        repo.commit()
    (finding,) = memory.list_all(file_path=new)
    assert (finding["id"], finding["file_path"]) == (id, new)
    assert f"moved from {old} to {new}" in finding["reason"]
    assert finding["status"] != "fresh"
    assert bool(finding["diff"]) == old.endswith(".py")
    memory.confirm(id)
    assert memory.get(id)["status"] == "fresh"


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "try:\n  work = {}\n  other = {}\nexcept E:\n  pass"),
        ("a.ts", "export const work = {}, other = {}"),
    ],
)
def test_constants_that_share_a_statement_are_told_apart(judged, path, source):
    assert judged({path: source.format(1, "«1|2»")}).startswith("suspect: another constant")
    assert judged({path: source.format("«1|2»", 1)}, "`work` is 1") == "stale: work changed"


def test_a_function_under_an_if_is_followed_when_it_moves(judged):
    guarded = "if WINDOWS:\n  def work(): 1\n"
    files = {"a.py": f"A = 1\n«{guarded}|»", "b.py": f"B = 1\n«|{guarded}»", "c.py": guarded}
    assert judged(files) == "fresh: work moved from a.py to b.py"


POOL = "class Pool:\n    def __init__(self, {}):\n        self.link = connect({})\n"
BUSY_POOL = "class Pool:\n" + "".join(f"    def f{n}(self):\n        log({n})\n" for n in range(10))


@pytest.mark.parametrize(
    ("source", "name", "expected"),
    [
        (POOL.format("size=4«|, name=None»", "size"), "size", "suspect"),
        (POOL.format("size=4", "«|tls=True, »limit=size"), "size", "suspect"),
        (POOL.format("size=«4|8, name=None»", "size"), "size", "stale"),
        (POOL.format("size=4", "size«|, spare=size»"), "size", "stale"),
        (POOL.format("size=4", "size«| * 2»"), "size", "stale"),
        (POOL.format("size=4", "size«|, tls=True»"), "connect", "stale"),
        (BUSY_POOL + "«|    def more(self):\n        log(10)\n»", "log", "suspect"),
        (BUSY_POOL + "    def more(self):\n        log(«10|11»)\n", "log", "stale"),
        (POOL.format("size=4", "size") + "«|        size += 1\n»", "size", "stale"),
    ],
)
def test_a_class_that_only_grew_beside_a_name_is_suspect(judged, source, name, expected):
    assert judged({"a.py": source}, f"`Pool` relies on `{name}`").startswith(expected)
