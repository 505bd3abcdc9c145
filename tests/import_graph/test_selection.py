"""What the `impact` and `tests` commands do, from Python."""

import pytest

from stilltrue import ImportGraph, StilltrueError
from stilltrue.checkout.revision import Revision

SOURCES = {
    "shop/cart.py": "",
    "tests/test_cart.py": "import shop.cart",
    "tests/test_other.py": "",
    "store/db_test.go": "package store",
    "settings.yaml": "",
}


@pytest.fixture
def graph(repo):
    repo.write(SOURCES)
    repo.commit()
    return ImportGraph.from_directory(repo.root)


def test_the_default_is_the_uncommitted_changes_and_since_adds_commits(repo, graph):
    repo.write({"shop/cart.py": "x = 1"})
    assert graph.refresh().select_tests().tests == ["tests/test_cart.py"]
    assert graph.select_tests([]).tests == []
    repo.commit()
    assert graph.select_tests().changed == []
    assert graph.select_tests(since="HEAD~").changed == ["shop/cart.py"]


def test_data_selects_every_test_of_the_language(graph):
    selected = graph.select_tests("settings.yaml", language="go")
    assert (selected.unjudged, selected.unsupported) == (["settings.yaml"], [])
    assert graph.runner_arguments(selected.tests) == ["./store"]
    with pytest.raises(StilltrueError, match="does not read the imports of scala"):
        graph.select_tests("settings.yaml", language="scala")


def test_answers_for_a_mapping_use_its_spellings():
    graph = ImportGraph().build_from_files({f"./{path}": text for path, text in SOURCES.items()})
    assert graph.select_tests("shop").tests == ["./tests/test_cart.py"]
    assert graph.impact("cart.py")["dependents"][0]["importer"] == "./tests/test_cart.py"
    with pytest.raises(StilltrueError, match="from_directory"):
        graph.select_tests()


def test_a_revision_has_its_own_graph(repo, graph):
    repo.write({"tests/test_cart.py": "", "tests/test_other.py": "import shop.cart"})
    repo.commit()
    for commit, importer in {"HEAD~": "test_cart", "HEAD": "test_other"}.items():
        with Revision(repo.root, commit) as revision:
            assert ImportGraph.from_tree(revision).importers("cart.py") == [f"tests/{importer}.py"]
