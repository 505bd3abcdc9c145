"""What bears on a definition from afar: overrides, callbacks, directives and new files."""

import pytest

# The base, a user of it, and the pattern of an implementation. 30 is in each one's `save`.
FAMILIES = {
    "py": (
        "class Store:\n    def save(self): ...\n",
        "from Store import Store\ndef send(s: Store):\n    return s.save()\n",
        "from Store import Store as B\nclass Kind(B):\n    def save(self):\n        return 30\n",
    ),
    "ts": (
        "export interface Store {\n  save(): number;\n}\n",
        "import {Store} from './Store';\nexport function send(s: Store) { return s.save(); }\n",
        "export class Kind {\n  save() { return 30; }\n}\n",
    ),
    "go": (
        "package a\ntype Store interface { save() int }\n",
        "package a\nfunc send(s Store) int { return s.save() }\n",
        "package a\ntype Kind struct{}\nfunc (k Kind) save() int { return 30 }\n",
    ),
    "java": (
        "interface Store { int save(); }\n",
        "class User { int send(Store s) { return s.save(); } }\n",
        "class Kind\n    implements Store {\n  public int save() { return 30; }\n}\n",
    ),
    "cs": (
        "interface Store { int save(); }\n",
        "class User { int send(Store s) { return s.save(); } }\n",
        "class Kind : Store {\n  public int save() { return 30; }\n}\n",
    ),
    "php": (
        "<?php\ninterface Store { function save(); }\n",
        "<?php\nfunction send(Store $s) { return $s->save(); }\n",
        "<?php\nclass Kind implements Store {\n  function save() { return 30; }\n}\n",
    ),
    "kt": (
        "package a\ninterface Store {\n  fun save(): Int\n}\n",
        "package a\nfun send(s: Store) = s.save()\n",
        "package a\nclass Kind(val n: Int) : Store {\n  override fun save() = 30\n}\n",
    ),
    "rs": (
        "pub trait Store { fn save(&self) -> u8; }\n",
        "use crate::Store::Store;\nfn send(s: &dyn Store) -> u8 { s.save() }\n",
        "struct Kind;\nimpl Store for Kind {\n  fn save(&self) -> u8 { 30 }\n}\n",
    ),
    "swift": (
        "protocol Store {\n  func save() -> Int\n}\n",
        "func send(s: Store) -> Int { return s.save() }\n",
        "struct Kind: Store {\n  func save() -> Int { return 30 }\n}\n",
    ),
    "hpp": (
        "struct Store {\n  virtual int save();\n};\n",
        '#include "Store.hpp"\nint send(Store *s) { return s->save(); }\n',
        '#include "Store.hpp"\nstruct Kind : public Store {\n  int save() { return 30; }\n};\n',
    ),
    "rb": (
        "X = 1\n",
        "module Store\n  def send\n    save\n  end\n  def save\n  end\nend\n",
        "class Kind\n  include Store\n  def save\n    30\n  end\nend\n",
    ),
}
KINDS = [f"Kind{number}" for number in range(9)]


@pytest.fixture
def stored(repo, memory):
    """Writes some files, and stores a finding on `send` in the first."""

    def store(files, symbol="send"):
        repo.write(files)
        return memory.store("It is slow.", file_path=next(iter(files)), symbols=[symbol])

    return store


def family(suffix):
    base, user, kind = FAMILIES[suffix]
    kinds = {f"{name}.{suffix}": kind.replace("Kind", name) for name in KINDS}
    return {f"User.{suffix}": user, f"Store.{suffix}": base, **kinds}


@pytest.mark.parametrize("suffix", FAMILIES)
def test_every_implementation_counts_however_many_there_are(repo, stored, status, suffix):
    id = stored(family(suffix))
    repo.edit(f"Kind8.{suffix}", "30", "31")
    assert status(id).endswith(f"send may use Kind8.save (Kind8.{suffix}), which changed")


def test_a_subtype_counts_through_a_class_without_the_method_and_a_stranger_does_not(
    repo, stored, status
):
    method = "    def save(self):\n        return 30\n"
    id = stored(
        family("py")
        | {
            "middle.py": "from Store import Store\nclass Middle(\n    Store,\n):\n    pass\n",
            "leaf.py": f"import middle\nclass Leaf(middle.Middle):\n{method}",
            "stranger.py": f"class Stranger:\n{method}",
        }
    )
    repo.edit("stranger.py", "30", "31")
    assert status(id) == "fresh"
    repo.edit("leaf.py", "30", "31")
    assert "Leaf.save" in status(id)


def test_an_override_that_moves_unchanged_flags_nothing(repo, stored, status):
    id = stored(family("py"))
    repo.move("Kind8.py", "other.py")
    assert status(id) == "fresh"


CONTROLLERS = {
    "orders.rb": "class Orders < Base\n  before_action :login, only: [:send, :show], if: :web?\n"
    "  def send\n    1\n  end\n  def show\n    10\n  end\n  def web?\n    20\n  end\n"
    "  def audit\n    30\n  end\nend\n",
    "base.rb": "class Base\n  after_action :audit\n  def login\n    40\n  end\nend\n",
}


@pytest.mark.parametrize(
    ("path", "old", "expected"),
    [
        ("orders.rb", "10", "fresh"),
        ("orders.rb", "20", "Orders.web?"),
        ("orders.rb", "30", "Orders.audit"),
        ("base.rb", "40", "Base.login"),
    ],
)
def test_a_method_that_its_class_names_by_symbol_counts(repo, stored, status, path, old, expected):
    id = stored(CONTROLLERS)
    repo.edit(path, old, "5")
    assert expected in status(id)


@pytest.mark.parametrize("namespace", ["", "namespace App;\n"])
@pytest.mark.parametrize(
    "setting",
    [
        "\ndefine('MAX', 30);",
        " define( 'MAX', 30 );",
        '\nif (!defined("MAX")) {\n\t\\define("MAX", 30);\n}',
        "\ndefined('MAX') || define('MAX', 30);",
        "\nfunction boot() {\n    define('MAX', 30);\n}",
    ],
)
def test_a_constant_that_php_defines_by_a_call_counts(repo, stored, status, namespace, setting):
    user = f"<?php\n{namespace}function send() {{ return MAX; }}\n"
    id = stored({"src/a.php": user, "config.php": f"<?php{setting}\n"})
    repo.edit("config.php", "30", "31")
    assert status(id).startswith("suspect")


@pytest.mark.parametrize(
    ("path", "top", "directive", "code"),
    [
        ("a.ts", "// Actions.\n", '"use server";\n', "export async function send() {}\n"),
        ("a.jsx", "", "'use client'\n", "export const send = () => 1\n"),
        ("a.php", "<?php\n", "declare(strict_types=1);\n", "function send() {}\n"),
    ],
)
def test_a_directive_counts_for_all_its_file(repo, stored, status, path, top, directive, code):
    id = stored({path: top + directive + code})
    repo.write({path: top + "\n" + directive.replace("'", '"') + code})
    assert status(id) == "fresh"
    reason = f"suspect: send uses the directive at the top of its file ({path}), which is"
    repo.write({path: top + code})
    assert status(id) == f"{reason} gone"
    id = stored({path: top + code.replace("send", "post")}, "post")
    repo.write({path: top + directive + code.replace("send", "post")})
    assert status(id) == f"{reason} new".replace("send", "post")


PARTIAL = {"A.cs": "partial class A : B { int send() { return save(); } }\n",
           "B.cs": "class B { public int save() { return 1; } }\n"}  # fmt: skip
EMBEDDED = {
    "a.go": "package a\nfunc send(s *Server) int { return s.save() }\n",
    "b.go": "package a\ntype Server struct{ Base }\ntype Base struct{}\n"
    "func (b Base) save() int { return 1 }\n",
}


@pytest.mark.parametrize(
    ("files", "symbol", "path", "text", "expected"),
    [
        (PARTIAL, "send", "A2.cs", "[Authorize]\npartial class A { }\n", "suspect"),
        (PARTIAL, "send", "A2.cs", "partial class A { new int save() { return 2; } }", "suspect"),
        (PARTIAL, "A", "gen/A.cs", "partial class A { int more() { return 2; } }", "suspect"),
        (PARTIAL, "send", "A2.cs", "partial class A { int more() { return 2; } }", "fresh"),
        (
            EMBEDDED,
            "send",
            "c.go",
            "package a\nfunc (Server) save() int { return 2 }",
            "suspect",
        ),
        (EMBEDDED, "send", "c.go", "package a\nfunc (Other) save() int { return 2 }", "fresh"),
    ],
)
def test_a_new_file_that_adds_to_a_type(repo, stored, status, files, symbol, path, text, expected):
    id = stored(files, symbol)
    assert status(id) == "fresh"
    repo.write({path: text})
    assert status(id).startswith(expected)


def test_a_new_replace_in_go_mod_counts(repo, stored, status):
    id = stored(
        {
            "a.go": 'package a\nimport "x.org/lib"\nfunc send() int { return lib.Max() }\n',
            "go.mod": "module x.org/a\n",
        }
    )
    repo.write(
        {
            "go.mod": "module x.org/a\nreplace x.org/lib => ./fork\n",
            "fork/go.mod": "module x.org/lib\n",
            "fork/lib.go": "package lib\nfunc Max() int { return 2 }\n",
        }
    )
    assert status(id).startswith("suspect")
