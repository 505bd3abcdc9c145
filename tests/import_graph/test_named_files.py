"""Files that are reached by a path, a command or a link, and not by an import."""

import os

import pytest

from stilltrue import ImportGraph
from stilltrue.checkout.revision import Revision
from tests.import_graph.building import graph_of

needs_links = pytest.mark.skipif(os.name == "nt", reason="links need privileges")


@pytest.mark.parametrize(
    "code",
    [
        'uvicorn.run("main:app")',
        "run(['gunicorn', 'main:create_app()'])",
        'import os\nos.system("uvicorn --port 80 main:app --reload")',
        'import os\nos.system(f"{sys.executable} -m main --help")',
        "import runpy\nrunpy.run_module('main')",
    ],
)
def test_a_module_named_in_a_command(code):
    assert graph_of({"tests/test_a.py": code}, "main.py").affected_tests("main.py") == [
        "tests/test_a.py"
    ]


@pytest.mark.parametrize(
    "code",
    [
        'run([sys.executable, "tools/make-it.py"])',
        'run("python ../tools/make-it.py --all", shell=True)',
        'runpy.run_path(f"{ROOT}/tools/make-it.py")',
        'spec_from_file_location("m", ROOT / "tools" / "make-it.py")',
        "os.path.join(HERE, '..', 'tools',\n    'make-it.py')",
        r'run(r"tools\make-it.py")',
        '(ROOT / "tools").glob("*.py")',
    ],
)
def test_a_script_run_by_its_path(code):
    sources = {"tests/test_a.py": code, "tools/make-it.py": "import db"}
    graph = graph_of(sources, "db.py other/make-it.py")
    assert graph.affected_tests("db.py") == ["tests/test_a.py"]
    assert graph.affected_tests("other/make-it.py") == []
    assert graph.dependencies("tests/test_a.py") == []


@pytest.mark.parametrize(
    "code", ["# see tools/a.py", 'glob("*.py")', 'f"{name}.py"', '"__init__.py"']
)
def test_what_names_no_script(code):
    graph = graph_of({"test_a.py": code}, "tools/a.py tools/__init__.py")
    assert graph.affected_tests(["tools/a.py", "tools/__init__.py"]) == []


def test_a_bare_name_in_a_library_does_not_mean_its_examples():
    sources = {"lib/cli.py": "import os\nrun('app.py')", "test_a.py": "import cli"}
    graph = graph_of(sources, "lib/app.py examples/app.py")
    assert graph.affected_tests("lib/app.py") == ["test_a.py"]
    assert graph.affected_tests("examples/app.py") == []


@pytest.mark.parametrize("path", ["setup.py", "tests/data/sample.py"])
def test_what_any_test_may_read_is_not_narrowed_by_one_that_names_it(path):
    graph = graph_of({"test_a.py": f"open(ROOT / '/{path}')"}, f"{path} test_b.py")
    assert graph.select_tests(path).tests == ["test_a.py", "test_b.py"]


@pytest.mark.parametrize("prefix", ["", "myrepo/", "/home/me/work/"])
def test_a_top_level_module_hides_the_standard_one(prefix):
    graph = graph_of({f"{prefix}tests/test_a.py": "import queue"}, f"{prefix}queue.py")
    assert graph.dependencies("test_a.py") == [f"{prefix}queue.py"]


def test_a_module_beside_a_script_may_hide_the_standard_one():
    graph = graph_of({"jobs/test_a.py": "import queue"}, "jobs/queue.py setup.py")
    assert graph.affected_tests("queue.py") == ["jobs/test_a.py"]
    assert graph.dependencies("test_a.py") == []


@needs_links
def test_a_link_depends_on_its_target(repo):
    repo.write({"shared/real.py": "", "other.py": "", "test_a.py": "import alias", "test_b.py": ""})
    (repo.root / "alias.py").symlink_to("shared/real.py")
    repo.commit()
    with Revision(repo.root, "HEAD") as revision:
        assert ImportGraph.from_tree(revision).affected_tests("real.py") == ["test_a.py"]
    assert ImportGraph.from_directory(repo.root).affected_tests("real.py") == ["test_a.py"]
    repo.delete("shared/real.py")
    assert ImportGraph.from_directory(repo.root).select_tests().tests == ["test_a.py"]
    repo.delete("alias.py")
    (repo.root / "alias.py").symlink_to("other.py")
    assert ImportGraph.from_directory(repo.root).affected_tests("other.py") == ["test_a.py"]


@needs_links
def test_a_link_to_a_folder_adds_the_tests_of_its_package(repo):
    repo.write({"lib/m.py": "", "lib/test_m.py": "import m", "app/test_a.py": "import shared.m"})
    repo.write(dict.fromkeys(["app/setup.py", "web/setup.py", "web/test_w.py"], ""))
    (repo.root / "app/shared").symlink_to("../lib")
    selected = ImportGraph.from_directory(repo.root).select_tests("lib/m.py")
    assert (selected.tests, selected.untested) == (["lib/test_m.py", "app/test_a.py"], [])


@pytest.mark.parametrize(
    "pattern",
    ["all:static", '"a b" static/*.md', "`static`", "static/[^a-z]*", r"static/\[id\].md"],
)
def test_go_embed_patterns(pattern):
    source = f'package web\nimport "embed"\nvar (\n\t//go:embed {pattern}\n\tfiles embed.FS\n)'
    graph = graph_of({"web/web.go": source}, "web/web_test.go web/static/[id].md other_test.go")
    assert graph.select_tests("web/static/[id].md").tests == ["web/web_test.go"]


@pytest.mark.parametrize("name", ["embedded.json", "opened.md", "input.go", "input_test.go"])
def test_any_go_test_may_read_testdata(name):
    source = 'package a\nimport "embed"\n//go:embed testdata/*.json\nvar s string'
    graph = graph_of({"a/a_test.go": source}, f"a/testdata/{name} b/b_test.go")
    assert graph.select_tests(f"a/testdata/{name}").tests == ["a/a_test.go", "b/b_test.go"]


@pytest.mark.parametrize("package", ["../cmd/x", "./cmd/x", "cmd/x/main.go", "m.io/m/cmd/x"])
def test_a_go_program_that_a_test_builds(package):
    source = f'import "os/exec"\nvar c = exec.Command("go", "build", "-o", out, "{package}")'
    graph = graph_of({"go.mod": "module m.io/m", "e2e/a_test.go": source}, "cmd/x/main.go")
    assert graph.affected_tests("main.go") == ["e2e/a_test.go"]
