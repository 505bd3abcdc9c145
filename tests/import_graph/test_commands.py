"""Which command is chosen for a project. `tests/cli/test_commands.py` runs such commands."""

import json

import pytest

from stilltrue.import_graph.commands import commands_for, left_out, shell_line, whole_files
from stilltrue.languages.commands import MAX_LENGTH
from tests.import_graph.building import graph_of


def lines(sources):
    graph = graph_of(sources)._view.graph
    tests = sorted(graph.tests - left_out(graph, graph.tests))
    return [shell_line(command) for command in commands_for(graph, whole_files(tests))]


JEST = "--runTestsByPath"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("jest", f"npm run test -- {JEST} a.test.js"),
        ("jest --coverage --watch", f"npx --no-install jest {JEST} a.test.js"),
        ("jest && eslint .", f"npx --no-install jest {JEST} a.test.js"),
        ("tsc && jest", f"npm run test -- {JEST} a.test.js"),
        ("TZ=UTC jest", f"npm run test -- {JEST} a.test.js"),
        ("TZ=UTC jest && eslint .", "npm run test"),
        ("jest --env=jsdom src", "npm run test"),
        ("mocha -r setup", "npm run test -- a.test.js"),
        ("node --import tsx --test", "npm run test -- a.test.js"),
    ],
)
def test_a_packages_script_is_used_where_tests_may_depend_on_it(script, expected):
    manifest = {"scripts": {"test": script}, "devDependencies": {"jest": "30"}}
    assert lines({"package.json": json.dumps(manifest), "a.test.js": ""}) == [expected]


def test_each_javascript_test_goes_to_the_runner_whose_settings_name_it():
    manifest = {"jest": {"testRegex": "\\.spec\\.ts$", "rootDir": "src"}}
    sources = {
        "package.json": json.dumps(manifest),
        "src/a.spec.ts": "",
        "test/jest-e2e.json": '{"rootDir": ".", "testRegex": ".e2e-spec.ts$"}',
        "test/b.e2e-spec.ts": "",
        "playwright.config.ts": "export default { testDir: './web' }",
        "web/[id].spec.ts": "import { test } from './fixtures'",
    }
    assert lines(sources) == [
        f"jest {JEST} src/a.spec.ts",
        f"jest --config test/jest-e2e.json {JEST} test/b.e2e-spec.ts",
        r"playwright test 'web/\[id\].spec.ts'",
    ]


def test_a_sample_project_among_fixtures_is_not_run():
    test = "def test_a(): ..."
    sources = {"tests/fixtures/test_a.py": test, "tests/fixtures/app/test_b.py": test}
    assert lines(sources | {"tests/fixtures/app/setup.py": ""}) == [
        "python -m pytest tests/fixtures/test_a.py"
    ]


def test_django_has_its_own_runner_unless_pytest_is_in_sight():
    sources = {"manage.py": "import django", "shop/tests.py": "class TestA: ..."}
    assert lines(sources) == ["python manage.py test shop.tests"]
    assert lines(sources | {"requirements/dev.txt": "pytest"}) == ["python -m pytest shop/tests.py"]


def test_a_long_list_is_split_and_loses_nothing():
    files = [f"test_{'a' * 200}{n:03}.py" for n in range(600)]
    printed = lines(dict.fromkeys(files, "def test_a(): ..."))
    assert max(map(len, printed)) < MAX_LENGTH + 100
    assert [file for line in printed for file in line.split()[3:]] == files


def java(path):
    name = path.rpartition("/")[2]
    return {f"{path}.java": f"class {name} {{ @Test void a() {{}} }}"}


def test_maven_starts_at_the_top_of_its_build_and_leaves_integration_tests_to_failsafe():
    pom = "<modules><module>a</module></modules><artifactId>maven-failsafe-plugin</artifactId>"
    sources = {"mvnw": "", "app/pom.xml": pom, "app/a/pom.xml": ""}
    (line,) = lines(sources | java("app/a/src/test/java/ATest") | java("app/a/src/test/java/BIT"))
    assert line.startswith("(cd ./app && ../mvnw verify -Dtest=ATest ")
    assert " -Dit.test=BIT " in line


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        ("", "./gradlew :check :test"),
        ('tasks.register<Test>("slowTest")', "./gradlew :slowTest --tests=B :test --tests=A"),
    ],
)
def test_gradle_is_given_only_tasks_that_exist_and_no_filter_that_narrows_another(build, expected):
    tests = java("src/test/java/A") | java("src/slowTest/java/B") | java("src/androidTest/java/C")
    assert lines({"gradlew": "", "build.gradle.kts": build, **tests}) == [expected]


@pytest.mark.parametrize(
    "settings",
    [{"testPathIgnorePatterns": ["/e2e/"]}, {"testMatch": ["**/unit/*.js"]}, {"roots": ["src"]}],
)
def test_a_runner_that_would_find_no_test_runs_its_whole_suite(settings):
    manifest = json.dumps({"devDependencies": {"jest": "*"}, "jest": settings})
    assert lines({"package.json": manifest, "e2e/a.test.js": ""}) == ["npx --no-install jest"]


def test_cmake_is_told_to_build_tests_that_are_optional():
    options = 'option(SHOP_BUILD_TESTS "Tests (slow)" OFF)\noption(SHOP_FUZZ_TESTS "" OFF)\n'
    configure, *_ = lines({"CMakeLists.txt": options, "tests/a_test.cc": "TEST(A, B) {}"})
    assert configure == "cmake -S . -B build -DSHOP_BUILD_TESTS=ON"
