import pytest

CART = """\
    class Cart:
        def add_item(self, item, count):
            self.items += [item] * count
            return len(self.items) > 0

        def total(self):
            return 0
    """


@pytest.mark.parametrize(
    ("path", "code", "written"),
    [
        ("a.py", "def load_all(): ...", "`load_all()`"),
        ("a.py", "def frobnicate(): ...", "`frobnicate`"),
        ("a.ts", "export class AgentPanel {}", "**AgentPanel**"),
        ("a.ts", "interface Options {\n  retryCount?: number\n}", "`retryCount`"),
        ("config/a.go", "package config\n\nvar UseMocks bool\n", "`config.UseMocks = true`"),
        ("a.go", "package a\n\ntype Pool struct {\n\tMaxIdle int\n}\n", "`MaxIdle`"),
        ("a.rs", "pub fn all_shapes() {}", "`shapes::all_shapes()`"),
        ("A.java", "class A { void loadAll() {} }", "`A#loadAll`"),
        ("a.rb", "class A\n  def sync_data\n  end\nend\n", "`sync_data`"),
    ],
)
def test_a_name_that_was_defined_and_occurs_nowhere_is_stale(project, path, code, written):
    project.save({path: code, "AGENTS.md": f"Use {written} here.", "CHANGELOG": code})
    commit = project.remove(path)
    assert [status for _, status, _ in project.alarms()] == ["stale"]
    assert project.reasons()[0].endswith(f"` was removed {commit}")


def test_a_rename_is_named(project):
    project.save({"cart.py": CART, "AGENTS.md": "Call `add_item`."})
    project.edit("cart.py", "add_item", "put_item")
    assert project.reasons() == ["`add_item` was renamed to `put_item` in an uncommitted change"]
    commit = project.save()
    assert project.reasons() == [f"`add_item` was renamed to `put_item` {commit}"]


def test_the_commit_is_the_removal_and_not_an_earlier_move_or_a_merge(project):
    project.save({"a.py": "def load_all(): ...\n", "AGENTS.md": "Call `load_all`."})
    project.save({"a.py": "", "b.py": "def load_all(): ...\n"})
    assert project.alarms() == []
    project.git("switch", "--create", "side")
    commit = project.save({"b.py": ""}, "Drop it")
    project.git("switch", "main")
    project.save({"c.py": ""})
    project.git("merge", "--no-edit", "side")
    assert project.reasons() == [f"`load_all` was removed {commit}"]


def test_names_that_say_nothing(project):
    before = "def now_imported(): ...\ndef has_changed(): ...\nonly_called()\n"
    text = "`now_imported`, `has_changed`, `only_called` and `never_there`."
    project.save({"a.py": before, "AGENTS.md": text})
    project.save({"a.py": "from library import now_imported\ndef has_changed(): return 1\n"})
    assert project.alarms() == []


def test_a_name_in_an_example_is_suspect_unless_its_owner_is_given(project):
    text = """\
        ```go
        ResetAll()
        config.UseMocks = true
        config.UseMocks = false
        ```

        Name flags clearly, e.g. `UseMocks`.

        Write a function such as `func ResetAll()`.
        """
    code = "package config\n\nvar UseMocks bool\n\nfunc ResetAll() {}\n"
    project.save({"config/a.go": code, "AGENTS.md": text})
    project.save({"config/a.go": "package config\n"})
    assert project.alarms() == [
        (2, "suspect", "ResetAll"),
        (3, "stale", "config.UseMocks"),
        (7, "suspect", "UseMocks"),
    ]


def test_a_name_that_the_file_defines_for_itself_is_suspect(project):
    text = "`MyCart` is yours:\n\n```python\nclass MyCart: ...\n```\n"
    project.save({"a.py": "class MyCart: ...\n", "AGENTS.md": text})
    project.remove("a.py")
    assert project.alarms() == [(1, "suspect", "MyCart"), (4, "suspect", "MyCart")]


def test_a_plain_word_with_another_owner_is_another_thing(project):
    project.save({"a.py": "class Console: ...\n", "AGENTS.md": "- `System.Console`\n- `Console`"})
    project.remove("a.py")
    assert project.alarms() == [(2, "stale", "Console")]


def test_a_member_that_became_a_function_of_the_same_module_is_fresh(project):
    project.save(
        {"Cart.java": "class Cart { static void total() {} }", "AGENTS.md": "`Cart.total`"}
    )
    project.save({"Cart.java": "class Cart {}", "jvm/Cart.kt": "fun total() {}\n"})
    assert project.alarms() == []


def test_a_class_that_lost_a_member(project):
    project.save({"cart.py": CART, "order.py": "total = 1\n", "AGENTS.md": "Ask `Cart.total()`."})
    project.edit("cart.py", "def total(self):\n        return 0", "")
    commit = project.save()
    assert project.alarms() == [(1, "stale", "Cart.total")]
    assert project.reasons() == [f"`Cart.total` was removed {commit}"]


@pytest.mark.parametrize(
    ("after", "statuses"),
    [
        ("class Base:\n    def total(self): ...\nclass Cart(Base):\n    pass\n", []),
        ("class Cart:\n    def __init__(self):\n        self.total = 0\n", []),
        ("class Cart:\n    total: int\n", []),
        ("from shop import Base, total\nclass Cart(Base):\n    pass\n", ["suspect"]),
    ],
)
def test_a_member_may_be_inherited_or_become_a_field(project, after, statuses):
    project.save({"cart.py": CART, "AGENTS.md": "Ask `Cart.total`."})
    project.save({"cart.py": after})
    assert [status for _, status, _ in project.alarms()] == statuses


@pytest.mark.parametrize(
    ("suffix", "before", "after", "base"),
    [
        ("py", CART, "from base import Sums as B\nclass Cart(B): ...\n",
         "class Sums:\n    def total(self): ...\n"),
        ("rb", "class Cart\n  def total\n  end\nend\n", "class Cart\n  include Sums\nend\n",
         "module Sums\n  def total\n  end\nend\n"),
        ("php", "<?php\nclass Cart { function total() {} }", "<?php\nclass Cart { use Sums; }",
         "<?php\ntrait Sums { function total() {} }"),
        ("go", "package a\ntype Cart struct{}\nfunc (c Cart) total() {}\n",
         "package a\ntype Cart struct{ sums }\n",
         "package a\ntype sums struct{}\nfunc (s sums) total() {}\n"),
    ],
)  # fmt: skip
def test_a_member_may_move_to_a_base_in_another_file(project, suffix, before, after, base):
    project.save({f"cart.{suffix}": before, "AGENTS.md": "Ask `Cart.total`."})
    project.save({f"cart.{suffix}": after, f"base.{suffix}": base})
    assert project.alarms() == []
    project.save({f"base.{suffix}": base.replace("total", "other"), "x.py": "total = 1\n"})
    assert [reference for _, _, reference in project.alarms()] == ["Cart.total"]


def test_a_method_that_moved_to_another_file_of_its_type_is_fresh(project):
    method = "func (c *Cart) Total() int { return 0 }\n"
    declared = "package a\n\ntype Cart struct{}\n"
    project.save({"a.go": declared + method, "AGENTS.md": "`Cart.Total`"})
    project.save({"a.go": declared, "b.go": f"package a\n\n{method}"})
    assert project.alarms() == []


def test_a_function_that_lost_a_parameter_is_suspect(project):
    project.save({"cart.py": CART, "AGENTS.md": "- `add_item(item, count)`\n- `add_item(thing)`"})
    commit = project.save({"cart.py": "class Cart:\n    def add_item(self, item): ...\n"})
    assert project.alarms() == [(1, "suspect", "add_item")]
    assert project.reasons() == [f"`add_item` stopped taking `count` {commit}"]


@pytest.mark.parametrize("left", ["# Like load_all.\n", "rows = []  # as load_all did\n"])
def test_a_name_left_only_in_a_comment_is_suspect(project, left):
    project.save({"a.py": "def load_all(): ...\n", "AGENTS.md": "Call `load_all`."})
    project.save({"a.py": left})
    assert project.alarms() == [(1, "suspect", "load_all")]
    project.save({"b.py": "from loaders import load_all  # moved to a library\n"})
    assert project.alarms() == []


def test_a_name_outside_a_sparse_checkout_is_not_called_gone(project):
    project.save({"a/a.py": "def load_all(): ...\n", "AGENTS.md": "`load_all` in `b/b.py`"})
    project.save({"a/a.py": "", "b/b.py": "def load_all(): return 1\n"})
    project.git("sparse-checkout", "set", "a")
    assert project.alarms() == [(1, "unverified", "load_all")]


@pytest.mark.parametrize(
    ("file", "is_prose"),
    [
        ("change-archive.txt", True),
        ("docs/cart.txt", True),
        ("README", True),
        ("CMakeLists.txt", False),
    ],
)
def test_documentation_in_plain_text_does_not_keep_a_name_alive(project, file, is_prose):
    project.save({"cart.py": CART, "AGENTS.md": "Call `add_item`.", file: "add_item\n"})
    project.remove("cart.py")
    assert project.alarms() == ([(1, "stale", "add_item")] if is_prose else [])
