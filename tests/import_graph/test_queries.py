"""What a graph answers, whatever the language."""

import re
from pathlib import Path

import pytest

from stilltrue import Edge, ImportGraph, StilltrueWarning
from stilltrue.errors import InvalidInputError, PathError
from tests.import_graph.building import graph_of

SOURCES = {
    "repo/auth/tokens.py": "",
    "repo/auth/session.py": "import os\nfrom auth.tokens import sign, verify as check",
    "repo/app.py": "def main():\n    from auth.session import Session",
    "repo/web/session.py": "if TYPE_CHECKING:\n    import app",
    "repo/tests/test_app.py": "import app",
    "repo/tests/test_tokens.py": "import auth.tokens",
    "repo/tests/test_other.py": "",
    "repo/settings.yaml": "",
}


@pytest.fixture
def graph():
    return graph_of(SOURCES)


@pytest.mark.parametrize(
    "path",
    ["auth/tokens.py", "tokens.py", "./repo/auth/tokens.py", "auth\\tokens.py", Path("tokens.py")],
)
def test_any_spelling_of_a_path(graph, path):
    assert graph.contains(path)
    assert graph.resolve(path) == "repo/auth/tokens.py"
    assert graph.importers(path) == ["repo/auth/session.py", "repo/tests/test_tokens.py"]


@pytest.mark.parametrize(
    "query",
    ["resolve", "importers", "dependencies", "blast_radius", "affected_tests", "format_impact"],
)
@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("session.py", "one of: repo/auth/session.py, repo/web/session.py"),
        ("auth/token.py", "Did you mean: repo/auth/tokens.py"),
        ("auth", "is a folder"),
        ("nothing/like/it.py", "is not in the import graph"),
        ("", "Give a file's path"),
    ],
)
def test_a_bad_path_is_an_error_and_never_no_dependents(graph, query, path, message):
    assert not graph.contains(path)
    with pytest.raises(InvalidInputError, match=message):
        getattr(graph, query)(path)


@pytest.mark.parametrize(("depth", "size"), [(0, 1), (1, 3), (2, 4), (None, 6)])
def test_blast_radius(graph, depth, size):
    by_distance = "auth/tokens auth/session tests/test_tokens app web/session tests/test_app"
    expected = {f"repo/{name}.py" for name in by_distance.split()[:size]}
    assert graph.blast_radius(["tokens.py"], depth=depth) == expected


def test_a_cycle_ends():
    graph = graph_of({"a.py": "import b", "b.py": "import a"})
    assert graph.blast_radius("a.py", depth=None) == {"a.py", "b.py"}


def test_affected_tests_come_nearest_first(graph):
    assert graph.affected_tests(["tokens.py"]) == [
        "repo/tests/test_tokens.py",
        "repo/tests/test_app.py",
    ]
    assert graph.affected_tests(["test_other.py"]) == ["repo/tests/test_other.py"]
    assert graph.affected_tests([]) == []


def test_a_change_to_configuration_is_reported(graph):
    with pytest.warns(StilltrueWarning, match="cannot judge repo/settings.yaml"):
        assert graph.affected_tests(["settings.yaml", "app.py"]) == ["repo/tests/test_app.py"]
    with pytest.raises(PathError, match="cannot judge"):
        graph.format_impact("settings.yaml")


def test_which_files_are_tests():
    tests = "test_a.py a_test.py app/tests.py a.spec.tsx __tests__/a.js a_test.go"
    others = "testing.py tests/util.py latest.ts __tests__/fixtures/a.js testdata/a_test.go"
    by_content = {"tests/checks.py": "def test_it(): ...", "test/app.js": "describe('it', f)"}
    graph = graph_of(by_content, f"{tests} {others}")
    expected = [*tests.split(), *by_content]
    assert sorted(graph.affected_tests(expected + others.split())) == sorted(expected)


def test_why(graph):
    assert graph.why("web/session.py", "tokens.py") == [
        Edge("repo/web/session.py", "repo/app.py", 2, type_only=True),
        Edge("repo/app.py", "repo/auth/session.py", 2, ("Session",), lazy=True),
        Edge("repo/auth/session.py", "repo/auth/tokens.py", 2, ("sign", "verify")),
    ]
    assert graph.why("tokens.py", "app.py") == []


def test_stats(graph):
    assert graph.stats() == {
        "files": 7,
        "edges": 5,
        "tests": 3,
        "languages": {"python": 7},
        "skipped": 0,
        "skipped_files": {},
    }


def test_format_impact(graph):
    assert graph.format_impact("auth/session.py").splitlines() == [
        "Impact of changing repo/auth/session.py",
        "Direct dependents (1):",
        "  repo/app.py:2 (Session) [lazy]",
        "All dependents (3), by distance: 1 at 1, 2 at 2",
        "Tests to run, nearest first (1):",
        "  repo/tests/test_app.py",
        "Direct dependencies (1):",
        "  repo/auth/tokens.py",
    ]


@pytest.mark.parametrize("limit", [500, 4000])
def test_a_hub_fits_the_limit_and_accounts_for_what_is_left_out(limit):
    sources = {f"user_{n}.py": "from hub import thing" for n in range(900)}
    sources |= {f"test_{n}.py": f"import user_{n}" for n in range(900)}
    text = graph_of(sources, "hub.py").format_impact("hub.py", limit=limit)
    assert limit - 60 < len(text) <= limit
    left_out = [int(count) for count in re.findall(r"… and (\d+) more", text)]
    assert [text.count("  user_") + left_out[0], text.count("  test_") + left_out[1]] == [900, 900]


def test_a_file_name_cannot_pass_for_a_line_of_the_report():
    text = graph_of({"a\nTests: none\x1b.py": "import hub"}, "hub.py").format_impact("hub.py")
    assert "  a\\nTests: none\\x1b.py:1" in text.splitlines()


@pytest.mark.parametrize("files", [["a.py"], {"a.py": None}, {"a.py": "", "./a.py": ""}])
def test_bad_input_leaves_the_graph_as_it_was(graph, files):
    with pytest.raises(InvalidInputError):
        graph.build_from_files(files)
    assert graph.contains("app.py")


def test_bad_arguments(graph):
    with pytest.raises(InvalidInputError, match="depth"):
        graph.blast_radius(["app.py"], depth=-1)
    with pytest.raises(InvalidInputError, match="limit"):
        graph.format_impact("app.py", limit=0)
    with pytest.raises(PathError, match="not a folder"):
        ImportGraph.from_directory("nowhere")
