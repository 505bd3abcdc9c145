"""What a Python test runner's settings load, and what they call a test."""

import pytest

from stilltrue import ImportGraph
from tests.import_graph.building import graph_of

CHECK = "import m\ndef test_m(): ..."
DOCTEST = '"""\n>>> import m\n"""'


def every_form(key, *words):
    """Return one pytest option as each of its files would have it."""
    line, listed = " ".join(words), list(words)
    return [
        {"pytest.ini": f"[pytest]\n{key} = {line}"},
        {".pytest.ini": f"[pytest]\n{key}: {line}"},
        {"tox.ini": f"[tox]\n[pytest]\n{key} =\n  # ours\n  " + "\n  ".join(words)},
        {"setup.cfg": f"\ufeff[tool:pytest]\r\n{key}={line}\r\n"},
        {"pyproject.toml": f"[tool.pytest.ini_options]\n{key} = '{line}'"},
        {"pyproject.toml": f"[tool.pytest]\nini_options.{key} = {listed}"},
        {"pyproject.toml": f"[tool.pytest]\n{key} = {listed}"},
        {"pytest.toml": f"[pytest]\n{key} = {listed}"},
        {".pytest.toml": f"[pytest]\n{key} = {listed}"},
        {"Makefile": "test:\n\tpytest -c ci/all.ini", "ci/all.ini": f"[pytest]\n{key} = {line}"},
    ]


@pytest.mark.parametrize(
    "settings",
    [
        *every_form("python_files", "test_*.py", "bench_*.py"),
        *every_form("addopts", "-o", "python_files=bench_*.py"),
        {"pytest.ini": "[pytest]\npython_files = perf/*.py"},
        {"pytest.ini": "[pytest]\npython_files = *.py"},
        {"pytest.ini": "[pytest]\ntestpaths = tests perf/bench_m.py"},
        {"perf/pytest.ini": "[pytest]\npython_files = bench_*"},
        {"tox.ini": "[testenv]\ncommands = python -m unittest discover -p 'bench_*.py'"},
        {"Makefile": "test:\n\t./manage.py test \\\n\t  --pattern=bench_*.py"},
        {"noxfile.py": "session.run('pytest', '-q', 'perf/bench_m.py')"},
        {".github/workflows/ci.yml": "- run: python -m unittest perf.bench_m.Case"},
        {".vscode/settings.json": '{"python.testing.unittestArgs": [\n"-p",\n"bench_*.py"]}'},
        {"nose2.cfg": "[unittest]\ntest-file-pattern = bench_*.py"},
    ],
    ids=str,
)
def test_settings_say_what_is_a_test(settings):
    graph = graph_of(settings | {"perf/bench_m.py": CHECK, "use.py": "import m"}, "m.py")
    assert graph.affected_tests("m.py") == ["perf/bench_m.py"]


@pytest.mark.parametrize(
    "settings",
    [
        {"other/pytest.ini": "[pytest]\npython_files = bench_*.py"},
        {"pytest.ini": "[pytest]\n# addopts = -o python_files=bench_*.py"},
        {"Makefile": "test:\n\tpytest --ignore perf/bench_m.py && python perf/bench_m.py"},
        {"pytest.ini": "[pytest]\npython_files\n  [", "pyproject.toml": "[tool.pytest"},
        {"pyproject.toml": "[tool.pytest]\npython_files = 3\nini_options = 1"},
    ],
    ids=str,
)
def test_settings_that_do_not_apply_make_no_test(settings):
    assert graph_of(settings | {"perf/bench_m.py": CHECK}, "m.py").affected_tests("m.py") == []


@pytest.mark.parametrize(
    "settings",
    [
        *every_form("addopts", "-q", "-p", "kit.plug"),
        {"tests/pytest.ini": "[pytest]\naddopts = -pkit.plug"},
        {"pytest.ini": "[pytest]\naddopts = -p plug"},
        {"pytest.ini": "[pytest]\naddopts = --ds=kit.plug"},
        {"pytest.ini": "[pytest]\nfilterwarnings = ignore::kit.plug.Old"},
        {"pytest.ini": "[pytest]\nenv =\n  D:DJANGO_SETTINGS_MODULE=kit.plug"},
        {"pyproject.toml": '[tool.pytest_env]\nDJANGO_SETTINGS_MODULE = {value = "kit.plug"}'},
        {"tox.ini": "[testenv]\nsetenv = PYTEST_PLUGINS=first,kit.plug"},
        {".gitlab-ci.yml": "variables:\n  DJANGO_SETTINGS_MODULE: kit.plug"},
        {"justfile": "test:\n  django-admin test --settings kit.plug"},
        {"unittest.cfg": "[unittest]\nplugins = kit.plug"},
        {"setup.cfg": "[options.entry_points]\npytest11 =\n  kit = kit.plug"},
        {"setup.py": "setup(entry_points={'pytest11': ['kit = kit.plug']})"},
        {"kit/pyproject.toml": "[project.entry-points.pytest11]\nkit = 'plug'"},
        {"conftest.py": "pytest_plugins = 'other,kit.plug'"},
        {"tests/test_a.py": "pytest_plugins = ['first']", "first.py": "import kit.plug"},
        {"runtests.py": "settings.configure(TEST_RUNNER='kit.plug.Runner')"},
        {
            "manage.py": "import os\nos.environ['DJANGO_SETTINGS_MODULE'] = 'local'",
            "local.py": "import kit.plug",
        },
    ],
    ids=str,
)
def test_what_is_loaded_before_the_tests_affects_them(settings):
    graph = graph_of(settings, "kit/plug.py kit/other.py tests/test_a.py")
    assert graph.affected_tests("kit/plug.py") == ["tests/test_a.py"]
    assert graph.affected_tests("kit/other.py") == []


@pytest.mark.parametrize(
    "settings",
    [
        {"pytest.ini": "[pytest]\npythonpath = parts/one parts/two"},
        {"tox.ini": "[testenv]\nsetenv = PYTHONPATH = {toxinidir}/parts/one:{toxinidir}/parts/two"},
        {"Makefile": "test:\n\tPYTHONPATH=$(PWD)/parts/two:parts/one pytest"},
    ],
    ids=str,
)
def test_a_configured_path_resolves_imports(settings):
    sources = {"test_a.py": "import a", "parts/one/a.py": "import b"}
    graph = graph_of(settings | sources, "parts/two/b.py")
    assert graph.affected_tests("b.py") == ["test_a.py"]


@pytest.mark.parametrize(
    "manifest",
    [
        {"setup.cfg": "[options.entry_points]\nconsole_scripts =\n  x = cli:main"},
        {"setup.py": "setup(entry_points={'console_scripts': ['x=cli:main']})"},
        {"setup.py": 'setup(entry_points="""\n  [console_scripts]\n  x = cli:main\n""")'},
        {"pyproject.toml": "[project.gui-scripts]\nx = 'cli:main'"},
    ],
    ids=str,
)
def test_a_command_affects_the_tests_that_start_processes(manifest):
    graph = graph_of(manifest | {"test_a.py": "import subprocess"}, "cli.py test_b.py")
    assert graph.affected_tests("cli.py") == ["test_a.py"]


@pytest.mark.parametrize("settings", ["config/base.py", "conftest.py"])
def test_django_apps_may_be_listed_outside_a_settings_file(settings):
    sources = {settings: "INSTALLED_APPS = ['shop']", "manage.py": "'config.base'"}
    graph = graph_of(sources, "shop/admin.py shop/tests.py")
    assert graph.affected_tests("admin.py") == ["shop/tests.py"]


@pytest.mark.parametrize(("name", "is_test"), [("tests_views.py", True), ("testing.py", False)])
def test_a_unittest_class_may_have_any_base(name, is_test):
    graph = graph_of({name: "import m\nclass Views(Base):\n    def testhome(self): ..."}, "m.py")
    assert graph.affected_tests("m.py") == [name] * is_test


def test_modules_with_doctests_are_tests_within_testpaths():
    settings = {"pytest.ini": "[pytest]\naddopts = --doctest-modules\ntestpaths = src"}
    sources = {"src/shown.py": DOCTEST, "src/plain.py": "import m", "tools/old.py": DOCTEST}
    assert graph_of(settings | sources, "src/m.py").affected_tests("m.py") == ["src/shown.py"]
    assert graph_of(sources, "src/m.py").affected_tests("m.py") == []


def test_documents_with_doctests_are_selected():
    settings = {"pytest.ini": "[pytest]\naddopts = --doctest-glob='*.md'"}
    sources = {"README.md": ">>> import m", "NEWS.md": "", "test_m.py": "import m"}
    graph = graph_of(settings | sources, "m.py a_test.go")
    assert graph.runner_arguments(graph.select_tests("m.py").tests) == ["test_m.py", "README.md"]
    selected = graph.select_tests(["README.md", "NEWS.md"])
    assert (selected.tests, selected.untested) == (["README.md"], ["NEWS.md"])
    assert graph.select_tests("a_test.go").tests == ["a_test.go"]
    assert graph.select_tests("m.py", language="go").tests == []


def test_the_cache_follows_the_settings(repo):
    repo.write({"m.py": "", "bench_m.py": CHECK, "tox.ini": "[pytest]\n"})
    assert ImportGraph.from_directory(repo.root).affected_tests("m.py") == []
    repo.write({"tox.ini": "[pytest]\npython_files = bench_*.py"})
    assert ImportGraph.from_directory(repo.root).affected_tests("m.py") == ["bench_m.py"]


def test_settings_that_do_not_parse_are_reported():
    sources = {
        "pyproject.toml": '[tool.pytest.ini_options]\npython_files = ["check_*.py"\n',
        "empty/pyproject.toml": "[tool.pytest.ini_options]\n",
        "shop.py": "",
    }
    assert graph_of(sources).stats()["skipped_files"] == {"pyproject.toml": "not valid TOML"}
