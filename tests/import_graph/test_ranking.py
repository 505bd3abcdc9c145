"""Which test cases come first for a definition."""

from textwrap import dedent

import pytest

from stilltrue import ImportGraph
from stilltrue.errors import InvalidInputError, PathError
from tests.import_graph.building import graph_of

# More than any test asks for, so that no answer is right by being whole.
OTHERS = "".join(f"def test_other_{number}(): shop.other()\n" for number in range(8))


def first(symbol, source, tests, files=None, limit=1):
    """The names of the first tests, which are written after some that are beside the point."""
    sources = {
        "shop.py": dedent(source) + "\ndef other(): ...\n",
        "tests/test_shop.py": f"import shop\n{OTHERS}{dedent(tests)}",
    }
    found = graph_of(sources | (files or {})).tests_for("shop.py", symbol, limit)
    return [case.partition("::")[2] for case in found]


def test_a_direct_call_comes_before_a_distant_one():
    source = "def f(): ...\ndef g(): f()\ndef h(): g()"
    tests = "def test_3(): shop.h()\ndef test_2(): shop.g()\ndef test_1(): shop.f()"
    assert first("f", source, tests, limit=3) == ["test_1", "test_2", "test_3"]


@pytest.mark.parametrize(
    ("symbol", "source", "tests"),
    [
        ("f", "def f(): ...", "from shop import f as g\ndef test_it(): g()"),
        ("f", "def f(): ...", "@fixture\ndef made(): shop.f()\ndef test_it(made): ..."),
        ("f", "def f(): ...\nTABLE = {'x': f}", "def test_it(): shop.TABLE['x']()"),
        ("A.__init__", "class A:\n def __init__(self): ...", "def test_it(): shop.A()"),
        ("A.__len__", "class A:\n def __len__(self): ...", "def test_it(): len(shop.A())"),
        ("A.__init__", "class A:\n def __init__(s): 1\nclass B(A): 1", "def test_it(): shop.B()"),
        ("A.n", "class A:\n def __init__(self): self.n = 1", "def test_it(x): x.n"),
        ("A::f", "class A:\n def f(self): ...", "def test_it(x): x.f()"),
        (
            "B.f",
            "class A:\n def f(self): ...\nclass B:\n def f(self): ...",
            "def test_no(): shop.A().f()\ndef test_it(): shop.B().f()",
        ),
        (
            "V.on_x",
            "class V:\n def on_x(self): ...\ndef run(v, k): getattr(v, f'on_{k}')()",
            "def test_it(v): shop.run(v, 1)",
        ),
        (
            "f",
            "def f(): ...\ndef g():\n    '''x'''\n    # f() is not for here\ndef h(): f()",
            "def test_no(): shop.g()\ndef test_it(): shop.h()",
        ),
        (
            "f",
            "def f(): ...",
            "@pytest.mark.skip\ndef test_no(): shop.f()\ndef test_it(): shop.f()",
        ),
        (
            "f",
            "def f(): ...\ndef g(**given):\n    if given['coupon']:\n        f()",
            "def test_no(): shop.g()\ndef test_it(): shop.g(coupon=1)",
        ),
    ],
)
def test_the_case_that_runs_it_is_first(symbol, source, tests):
    assert first(symbol, source, tests) == ["test_it"]


def test_rare_words_decide_where_no_call_can_be_followed():
    tests = "def test_refunds_twice(client): client.post('/x')"
    assert first("handle_refund", "def handle_refund(): ...", tests) == ["test_refunds_twice"]


def test_setup_and_conftest_are_followed():
    tests = "class Checks(TestCase):\n def setUp(self): shop.f()\n def test_it(self): ..."
    assert first("f", "def f(): ...", tests) == ["Checks::test_it"]
    conftest = {"tests/conftest.py": "import shop\n@fixture\ndef made(): shop.f()"}
    assert first("f", "def f(): ...", "def test_it(made): ...", conftest) == ["test_it"]


def test_a_namesake_from_another_module_is_passed_over():
    files = {
        "till.py": "def f(): ...",
        "wrap.py": "import shop\ndef g(): shop.f()",
        "tests/test_a.py": "import wrap\nfrom till import f\ndef test_no(): f()",
        "tests/test_b.py": "import wrap\ndef test_it(): wrap.g()",
    }
    assert first("f", "def f(): ...", "", files) == ["test_it"]


def test_tests_that_cannot_reach_the_file_are_left_out():
    graph = graph_of({"shop.py": "def f(): ...", "tests/test_a.py": "def test_f(): f()"})
    assert graph.tests_for("shop.py", "f") == []


def test_the_right_file_is_found_among_more_than_are_parsed():
    padding = f"import shop\ndef test_other(): shop.other('{'x' * 20_000}')\n"
    files = {f"tests/test_shop_{number}.py": padding for number in range(60)}
    files["tests/test_z.py"] = "import shop\ndef test_it(): shop.refund()"
    assert first("refund", "def refund(): ...", "", files) == ["test_it"]


def test_a_longer_answer_starts_with_the_shorter_and_repeats_nothing():
    tests = "".join(f"def test_{number}(): shop.f({number})\n" for number in range(100))
    every = first("f", "def f(): ...", tests, limit=1000)
    assert len(set(every)) == len(every) == 108
    assert first("f", "def f(): ...", tests, limit=12) == every[:12]


def test_an_edit_is_seen_after_a_refresh(repo):
    tests = "import shop\ndef test_a(): shop.f()\ndef test_b(): shop.g()\n"
    repo.write({"shop.py": "def f(): ...\ndef g(): ...\n", "test_shop.py": tests})
    graph = ImportGraph.from_directory(repo.root)
    assert graph.tests_for("shop.py", "g", 1) == ["test_shop.py::test_b"]
    repo.edit("test_shop.py", "test_b", "test_c")
    assert graph.refresh().tests_for("shop.py", "g", 1) == ["test_shop.py::test_c"]


def test_bad_questions_are_refused():
    graph = graph_of({"shop.py": "def total(): ..."})
    with pytest.raises(InvalidInputError, match="Did you mean total"):
        graph.tests_for("shop.py", "totl")
    with pytest.raises(InvalidInputError, match="definition's name"):
        graph.tests_for("shop.py", None)
    with pytest.raises(InvalidInputError, match="limit"):
        graph.tests_for("shop.py", "total", 0)
    with pytest.raises(PathError):
        graph.tests_for("till.py", "total")


def test_the_whole_list_starts_with_the_test_named_after_the_file():
    graph = graph_of(
        {
            "shop/__init__.py": "",
            "shop/api.py": "import shop.web.cart",
            "shop/web/cart.py": "",
            "tests/admin/test_cart.py": "import shop.api",
            "tests/admin/test_users.py": "import shop.web.cart",
            "tests/web/test_cart.py": "import shop.api",
            "tests/web/test_views.py": "import shop.web.cart",
        }
    )
    assert graph.affected_tests("shop/web/cart.py") == [
        "tests/web/test_cart.py",
        "tests/web/test_views.py",
        "tests/admin/test_users.py",
        "tests/admin/test_cart.py",
    ]


def test_a_default_export_is_followed_under_the_importers_name():
    graph = graph_of(
        {
            "a.ts": "export default function sum() {}",
            "b.ts": "export default function () {}",
            "x.test.ts": "import a from './a'\nimport b from './b'\n"
            "test('no', () => b())\ntest('yes', () => a())",
        }
    )
    assert graph.tests_for("a.ts", "sum", 1) == ["x.test.ts::yes"]


def test_a_shared_suite_is_run_through_the_nearest_test_that_imports_it():
    using = "import {{ suite }} from './suite'; import {{ open }} from '../{}'; suite(open)"
    graph = graph_of(
        {
            "disk.ts": "import './redis'; export function open() {}",
            "redis.ts": "export function open() {}\nexport function flush() {}",
            "test/suite.ts": "import '../disk'\n"
            "export function suite(open) {\n  it('flushes', () => { open().flush() })\n}",
            "test/disk.test.ts": using.format("disk"),
            "test/redis.test.ts": using.format("redis"),
        }
    )
    cases = graph.tests_for("redis.ts", "flush")
    assert [case for case in cases if "::" in case] == ["test/redis.test.ts::flushes"]


def test_an_inner_function_is_refused_with_the_definition_around_it():
    graph = graph_of({"a.ts": "export function create() { const getMount = () => 1 }"})
    with pytest.raises(InvalidInputError, match="inside create: give the definition around it"):
        graph.tests_for("a.ts", "getMount")


def test_a_resolved_call_comes_before_one_that_only_looks_like_it():
    source = """
        class Door:
            def shut(self): ...
        class Lid:
            def shut(self): ...
        def make() -> Door: ...
        """
    tests = "def test_no(): shop.Door, shop.Lid().shut()\ndef test_it(): shop.make().shut()"
    assert first("Door.shut", source, tests) == ["test_it"]
