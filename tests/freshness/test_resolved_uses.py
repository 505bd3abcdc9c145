"""A finding rests on all that its code's names resolve to, and on namesakes where they do not."""

import random

import pytest

from stilltrue import ImportGraph
from stilltrue.freshness import judge
from stilltrue.freshness.anchoring.capture import anchor

STORE = "class Store:\n    def save(self):\n        return 111\n"
SAVES_TS = "export class Disk implements Store {\n  save() { return 111 }\n}\n"
FOLLOWED = {
    "field": {
        "a.py": "from b import Store\nclass A:\n    def __init__(self):\n        self.s = Store()\n"
        "    def work(self):\n        self.s.save()\n",
        "b.py": STORE,
    },
    "serde default": {
        "a.rs": 'struct work {\n    #[serde(default = "port")]\n    at: u16,\n}\n',
        "b.rs": "fn port() -> u16 { 111 }\n",
    },
    "result": {
        "a.py": "from b import make\ndef work():\n    make().save()\n",
        "b.py": STORE + "def make():\n    return Store()\n",
    },
    "order of bases": {
        "a.py": "from b import L, R\nclass A(L, R):\n    def work(self):\n        self.save()\n",
        "b.py": "class B:\n    def save(self): pass\nclass L(B): pass\n"
        "class R(B):\n    def save(self): return 111\n",
    },
    "override": {
        "a.py": "class A:\n    def save(self): pass\n    def work(self):\n        self.save()\n",
        "b.py": "from a import A\n" + STORE.replace("Store", "Store(A)"),
    },
    "interface": {
        "a.ts": "export interface Store { save(): number }\nfunction work(s: Store) { s.save() }\n",
        "b.ts": "import { Store } from './a'\n" + SAVES_TS,
    },
    "implicit interface": {
        "a.go": "package p\ntype Store interface{ Save() int }\nfunc work(s Store) { s.Save() }\n",
        "b.go": "package p\ntype Disk struct{}\nfunc (d Disk) Save() int { return 111 }\n",
    },
    "f-string": {
        "a.py": "from b import N\ndef work():\n    return f'{N:>3}'\n",
        "b.py": "N = 111\n",
    },
    "template": {
        "a.ts": "import { N } from './b'\nfunction work() { return `${N}` }\n",
        "b.ts": "export const N = 111\n",
    },
    "unknown receiver": {"a.py": "def work(store):\n    store.save()\n", "b.py": STORE},
    "unknown receiver in Ruby": {
        "a.rb": "def work(store)\n  store.save\nend\n",
        "b.rb": "class Store\n  def save\n    111\n  end\nend\n",
    },
}
NOT_FOLLOWED = {
    "another class": "class Own:\n    def save(self): pass\ndef work():\n    Own().save()\n",
    "a class from outside": "from PIL import Image\ndef work(it: Image):\n    it.save()\n",
    "a module from outside": "import numpy\ndef work():\n    numpy.save()\n",
    "a variable": "def work(save):\n    save()\n",
}


@pytest.mark.parametrize("case", FOLLOWED)
def test_a_changed_callee_is_noticed(repo, look, case):
    own, other = FOLLOWED[case]
    repo.write(FOLLOWED[case])
    stored = anchor(look(), "`work` is slow.", own)
    repo.write({other: repo.read(other) + "\n"})
    assert judge(look(), [stored]).status == "fresh"
    repo.edit(other, "111", "222")
    assert judge(look(), [stored]).status == "suspect"


@pytest.mark.parametrize("case", NOT_FOLLOWED)
def test_a_namesake_does_not_count_for_a_name_that_is_understood(repo, look, case):
    repo.write({"a.py": NOT_FOLLOWED[case], "b.py": STORE})
    stored = anchor(look(), "`work` is slow.", "a.py")
    repo.edit("b.py", "111", "222")
    assert judge(look(), [stored]).status == "fresh"


def test_a_guess_is_called_one_and_a_new_namesake_changes_nothing(repo, look):
    repo.write(FOLLOWED["unknown receiver"])
    stored = anchor(look(), "`work` is slow.", "a.py")
    repo.write({"b.py": STORE + STORE.replace("Store", "Cache")})
    assert judge(look(), [stored]).status == "fresh"
    repo.write({"b.py": STORE.replace("111", "222")})
    assert judge(look(), [stored]).reason == "work may use Store.save (b.py), which changed"


def without_the_field(stored):
    """The set as a resolver made it that knew nothing of `self.s.save()`."""
    (fields,) = stored["anchors"]
    kept = {
        key: it for key, it in fields.items() if key not in ("uses", "resolver", "surroundings")
    }
    return {**stored, "anchors": [{**kept, "digests": {"a.py": fields["digests"]["a.py"]}}]}


@pytest.mark.parametrize("is_committed_first", [True, False])
def test_an_earlier_anchor_is_completed_from_its_commit(repo, look, is_committed_first):
    repo.write(FOLLOWED["field"])
    repo.commit()
    stored = without_the_field(anchor(look(), "`work` is slow.", "a.py"))
    stored["at"] = (
        "2099-01-01T00:00:00+00:00" if is_committed_first else "2001-01-01T00:00:00+00:00"
    )
    repo.write({path: repo.read(path) + "\n" for path in FOLLOWED["field"]})
    assert judge(look(), [stored]).status == "fresh"
    repo.write(FOLLOWED["field"])
    repo.edit("b.py", "111", "222")
    assert judge(look(), [stored]).reason == "A.work uses Store.save (b.py), which changed"


def test_an_earlier_anchor_whose_code_git_lacks_is_not_flagged_for_what_is_found_now(repo, look):
    repo.write(FOLLOWED["field"])
    stored = without_the_field(anchor(look(), "`work` is slow.", "a.py"))
    repo.write({"a.py": repo.read("a.py") + "# more\n"})
    assert judge(look(), [stored]).status == "fresh"


PYTHON_CALLS = ["f{n}()", "m{n}.f{n}()", "g{n}()", "C{n}().run()", "make{n}().run()", "it{n}.run()",
                "Sub{n}().run()", "f'{{f{n}()}}'", "[x.run() for x in [C{n}()]]", "unknown.run()",
                "N{n}"]  # fmt: skip
PYTHON_MODULE = """N{n} = 100
def f{n}(): return 101
class C{n}:
    def __init__(self): self.size = 102
    def run(self): return 103
class Sub{n}(C{n}): pass
def make{n}(): return C{n}()
it{n} = C{n}()
"""
PYTHON_IMPORTS = "import m{n}\nfrom m{n} import *\nfrom m{n} import f{n} as g{n}\n"
SCRIPT_CALLS = ["f{n}()", "m{n}.f{n}()", "g{n}()", "new C{n}().run()", "make{n}().run()", "N{n}",
                "it{n}.run()", "new Sub{n}().run()", "`${{f{n}()}}`", "unknown.run()"]  # fmt: skip
SCRIPT_MODULE = """export const N{n} = 100
export function f{n}() {{ return 101 }}
export class C{n} {{
  constructor() {{ this.size = 102 }}
  run() {{ return 103 }}
}}
export class Sub{n} extends C{n} {{}}
export function make{n}() {{ return new C{n}() }}
export const it{n} = new C{n}()
"""
SCRIPT_IMPORTS = """import * as m{n} from './m{n}'
import {{ N{n}, f{n}, f{n} as g{n}, C{n}, Sub{n}, make{n}, it{n} }} from './m{n}'
"""
LANGUAGES = {
    "py": (PYTHON_MODULE, PYTHON_IMPORTS, PYTHON_CALLS, "def {}(unknown): {}\n", "__init__"),
    "ts": (SCRIPT_MODULE, SCRIPT_IMPORTS, SCRIPT_CALLS, "function {}(unknown) {{ {} }}\n",
           "constructor"),
}  # fmt: skip


@pytest.mark.parametrize("extension", LANGUAGES)
@pytest.mark.parametrize("seed", range(2))
def test_a_change_leaves_no_finding_on_a_certain_user_fresh(repo, look, extension, seed):
    module, imports, calls, function, constructor = LANGUAGES[extension]
    chance, app, numbers = random.Random(seed), f"app.{extension}", range(2)
    bodies = {
        f"user_{index}": "; ".join(
            each.format(n=chance.choice(numbers)) for each in chance.sample(calls, 2)
        )
        for index in range(12)
    }
    head = "".join(imports.format(n=n) for n in numbers)
    repo.write({app: head + "".join(function.format(*each) for each in bodies.items())})
    repo.write({f"m{n}.{extension}": module.format(n=n) for n in numbers})
    stored = {name: anchor(look(), "It is slow.", app, [name]) for name in bodies}
    graph, checked = ImportGraph.from_directory(repo.root), 0
    for n in numbers:
        path = f"m{n}.{extension}"
        for value, symbol in enumerate((f"N{n}", f"f{n}", f"C{n}.{constructor}", f"C{n}.run"), 100):
            users = {it.symbol for it in graph.users(path, symbol) if it.certain} & stored.keys()
            repo.edit(path, str(value), "999")
            assert [name for name in users if judge(look(), [stored[name]]).status == "fresh"] == []
            repo.edit(path, "999", str(value))
            checked += len(users)
    assert checked >= len(bodies)


def test_what_an_earlier_resolver_got_wrong_flags_nothing(repo, look):
    repo.write(
        {
            "a.go": 'package p\nimport json "x.org/go-json"\nfunc work() { json.Marshal() }\n',
            "b.go": "package p\nvar json = 1\n",
        }
    )
    stored = anchor(look(), "`work` is slow.", "a.go")
    wrong = ["b.go", "json", look().definition("b.go", "json").fingerprint]
    stored["anchors"][0] |= {
        "resolver": 0,
        "uses": {"json.Marshal": [*wrong, "x.org/go-json"]},
        "indirect_uses": {"json.Marshal..0": [*wrong, ""]},
    }
    repo.write({"a.go": repo.read("a.go") + "// more\n"})
    assert judge(look(), [stored]).status == "fresh"


def test_a_constant_on_a_functions_own_line_is_one_of_its_uses(repo, look):
    repo.write({"a.ts": "const MAX = 111; export function work() { return MAX }\n"})
    stored = anchor(look(), "`work` is slow.", "a.ts")
    repo.edit("a.ts", "111", "222")
    assert judge(look(), [stored]).status == "suspect"


def test_uses_that_a_call_has_already_found_still_count_their_files(repo, look):
    repo.write(FOLLOWED["result"])
    snapshot = look()
    anchor(snapshot, "`work` is slow.", "a.py")
    stored = anchor(snapshot, "`work` is quick.", "a.py")
    repo.edit("b.py", "111", "222")
    assert judge(look(), [stored]).status == "suspect"


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.h", "class A {\n  UFUNCTION(old)\n  void work();\n  void other();\n};\n"),
        ("a.cs", "static class A\n{\n  extension(old it)\n  {\n    int work() => 1;\n  }\n}\n"),
    ],
)
def test_what_is_declared_above_a_method_counts_for_it(repo, look, path, source):
    repo.write({path: source})
    stored = anchor(look(), "`A.work` is slow.", path)
    repo.write({path: "\n" + source})
    assert judge(look(), [stored]).status == "fresh"
    repo.edit(path, "old", "young")
    assert "what is declared above A.work" in judge(look(), [stored]).reason


def test_brackets_that_a_formatter_puts_around_a_type_check_change_no_use(repo, memory):
    classes = "class Node:\n    def load(self): ...\nclass Module(Node):\n    def load(self): ...\n"
    walk = "def walk(node: Node, deep):\n  if deep and isinstance(node, Module): node.load()\n"
    repo.write({"tree.py": classes + walk})
    id = memory.store("`walk` loads modules only.", file_path="tree.py")
    repo.edit("tree.py", "deep and isinstance(node, Module)", "(deep and isinstance(node, Module))")
    assert memory.get(id)["status"] == "fresh"
