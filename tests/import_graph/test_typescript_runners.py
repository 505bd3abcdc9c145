"""What JavaScript's test runners load, and what they call a test."""

import json

import pytest

from stilltrue import ImportGraph
from tests.import_graph.building import graph_of


def package(**fields):
    return {"package.json": json.dumps(fields)}


def script(command):
    return package(scripts={"test": command})


def exporting(name, settings):
    return {name: f"module.exports = {settings}"}


LOADS = {
    "jest in package.json": package(jest={"setupFilesAfterEnv": ["<rootDir>/src/boot.js"]}),
    "jest's JSON": {"jest.config.json": '{"globalTeardown": "./src/boot"} // last'},
    "no extension": exporting("jest.config.js", "{globalSetup: './src/boot'}"),
    "rootDir": exporting("jest.config.js", "{rootDir: 'src', setupFiles: ['<rootDir>/boot.js']}"),
    "a transform": package(jest={"transform": {"\\.x$": ["<rootDir>/src/boot", {}]}}),
    "an environment": exporting(
        "jest.e2e.config.cjs", "{testEnvironment: `${__dirname}/src/boot`}"
    ),
    "a project": exporting(
        "jest.config.js", "{projects: [{rootDir: 'src', setupFiles: ['./boot']}]}"
    ),
    "a side folder": exporting("config/jest.config.js", "{setupFiles: ['./src/boot']}"),
    "a root above": {"test/jest-e2e.json": '{"rootDir": "..", "setupFiles": ["./src/boot"]}'},
    "a preset": package(jest={"preset": "./tools"})
    | {"tools/jest-preset.json": '{"setupFiles": ["<rootDir>/src/boot"]}'},
    "shared settings": exporting("jest.config.js", "{...require('./base')}")
    | exporting("base.js", "{setupFiles: ['<rootDir>/src/boot']}"),
    "a named file": script("jest -c tools/unit.json")
    | {"tools/unit.json": '{"rootDir": "..", "setupFiles": ["./src/boot"]}'},
    "jest's option": script("cross-env CI=1 jest --setupFiles ./other.js ./src/boot.js --ci"),
    "constants": {
        "vitest.unit.config.ts": "const src = path.resolve(__dirname, 'src')\n"
        "const files: string[] = [join(src, 'boot')]\n"
        "export default defineConfig(() => ({ test: { setupFiles: ci ? files : [] } }))"
    },
    "vitest's workspace": {"vitest.workspace.json": '[{"test": {"setupFiles": "src/boot.js"}}]'},
    "mocha's JSON": {".mocharc.jsonc": '{"file": ["src/boot.js"]}'},
    "mocha's YAML": {".mocharc.yml": "require:\n  - ts-node/register # first\n  - 'src/boot'\n"},
    "YAML from Windows": {".mocharc.yaml": "\ufeffui: bdd\r\nrequire: [a, src/boot.js]\r\n"},
    "a YAML alias": {".mocharc.yml": "x: &first ['src/boot']\nrequire: *first\n"},
    "folded YAML": {".mocharc.yml": "require: >-\n  src/boot\n"},
    "JSON5": {".babelrc": "// ours\n{plugins: ['./src/boot',]}"},
    "a typed constant": {
        "vitest.config.ts": "const files: Array<string> = ['./src/boot']\n"
        "export default {test: {setupFiles: files}} satisfies Settings"
    },
    "a key in brackets": {"jest.config.js": "exports['setupFiles'] = ['./src/boot']"},
    "its own __dirname": {
        "jest.config.mjs": "const __dirname = dirname(fileURLToPath(import.meta.url))\n"
        "export default {setupFiles: [join(__dirname, 'src', 'boot')]}"
    },
    "mocha.opts": {"test/mocha.opts": "--recursive\n--require src/boot\n"},
    "mocha in package.json": package(mocha={"require": "./src/boot"}),
    "mocha's option": script("tsc && nyc mocha -r ./src/boot 'src/*.test.js'"),
    "node's option": script("node --import=./src/boot.js --test"),
    "NODE_OPTIONS": script("NODE_OPTIONS='--require ./src/boot.js' vitest run"),
    "ava": package(ava={"require": ["./src/boot.js"]}),
    "playwright": exporting("playwright.config.ts", "{globalSetup: require.resolve('./src/boot')}"),
    "a server": exporting(
        "playwright.config.ts", "{webServer: {command: 'node src/boot.js -p 1'}}"
    ),
    "a set-up project": exporting("playwright.config.ts", "{projects: [{testMatch: /\\.setup/}]}")
    | {"auth.setup.ts": "import './src/boot'"},
    "cypress": {"cypress.config.ts": "", "cypress/support/e2e.ts": "import '../../src/boot'"},
    "jasmine": {"spec/support/jasmine.json": '{"spec_dir": "src", "helpers": ["**/b*.?(m)js"]}'},
    "karma": exporting("karma.conf.js", "function (c) { c.set({files: [{pattern: 'src/b*'}]}) }"),
    "bun": {"bunfig.toml": '[test]\npreload = ["./src/boot.js"]'},
    "angular": {"angular.json": '{"architect": {"test": {"options": {"main": "src/boot.js"}}}}'},
    "a babel plugin": {".babelrc": '{"plugins": ["./src/boot"]}'},
    "a docblock": {"src/a.test.js": "/** @jest-environment ./src/boot.js */"},
}


@pytest.mark.parametrize("form", LOADS)
def test_what_a_runner_loads_affects_its_tests(form):
    sources = {"package.json": "{}", "src/boot.js": "require('./db')"} | LOADS[form]
    graph = graph_of(sources, "src/db.js src/a.test.js src/unused.js")
    assert "src/a.test.js" in graph.affected_tests("src/db.js")
    assert graph.affected_tests("src/unused.js") == []
    assert graph.dependencies("src/a.test.js") == []


def test_a_configuration_is_for_its_own_package():
    sources = {"a/package.json": '{"jest": {"setupFiles": ["./boot"]}}', "b/package.json": "{}"}
    graph = graph_of(sources, "a/boot.js a/a.test.js b/b.test.js")
    assert graph.affected_tests("a/boot.js") == ["a/a.test.js"]


def test_files_that_are_only_listed_are_not_loaded():
    settings = {"collectCoverageFrom": ["src/a.js"], "roots": ["src"]}
    graph = graph_of(package(jest=settings), "src/a.js src/index.js src/b.test.js")
    assert graph.affected_tests(["src/a.js", "src/index.js"]) == []


def test_a_change_to_settings_in_data_still_selects_every_test():
    graph = graph_of({".mocharc.json": '{"file": "boot.js"}'}, "boot.js a.test.js test_b.py")
    assert graph.select_tests(".mocharc.json").tests == ["a.test.js", "test_b.py"]


def test_mocha_loads_the_hooks_among_its_tests():
    sources = script("mocha") | {"test/setup.js": "require('../db')"}
    assert "test/a.js" in graph_of(sources, "db.js test/a.js").affected_tests("db.js")


CALLS_A_TEST = {
    "testMatch": package(jest={"testMatch": ["**/checks/*.+(js|ts)", "!**/no.js"]}),
    "from rootDir": package(jest={"rootDir": "checks", "testMatch": ["<rootDir>/[a-c].js"]}),
    "testRegex": package(jest={"testRegex": "/checks/a\\.jsx?$"}),
    "a literal": exporting("jest.config.js", r"{testRegex: [/checks\/(?<name>a)\.js$/]}"),
    "ignored": package(jest={"testRegex": "checks/", "testPathIgnorePatterns": ["/no"]}),
    "vitest": {
        "vite.config.ts": "const include = ['checks/{a,b}.js']\n"
        "export default {test: {include, coverage: {include: ['**/*.js']}}}"
    },
    "vitest's dir": exporting("vitest.config.js", "{test: {dir: 'checks', include: ['a.*']}}"),
    "excluded": exporting(
        "vitest.config.js", "{test: {include: ['checks/*'], exclude: ['**/n*']}}"
    ),
    "mocha": {".mocharc.yml": "spec: checks/**/*.js\nignore: checks/no.js"},
    "a folder": script("mocha --recursive checks --ignore checks/no.js"),
    "node": script('node --test "checks/!(no).js"'),
    "a plain script": script("node checks/a.js checks/no.js"),
    "ava": package(ava={"files": ["checks/**/*", "!checks/no.js"]}),
    "playwright": exporting("playwright.config.js", "{testDir: './checks', testMatch: 'a.js'}"),
    "cypress": exporting("cypress.config.js", "{e2e: {specPattern: 'checks/a*.js'}}"),
    "jasmine": {"spec/support/jasmine.json": '{"spec_dir": "checks", "spec_files": ["a.js"]}'},
    "wdio": {"wdio.conf.js": "exports.config = {specs: [['./checks/a.js']]}"},
    "an assignment": {"jest.config.js": "const c = base()\nc.testMatch = ['**/a.js']\n"},
    "its own import": {"checks/a.js": "import test from 'node:test'\ntest('x', () => {})"},
    "in the source": {"checks/a.js": "if (import.meta.vitest) {}"},
}


@pytest.mark.parametrize("form", CALLS_A_TEST)
def test_what_a_runner_calls_a_test(form):
    graph = graph_of(CALLS_A_TEST[form], "checks/a.js checks/no.js other.js")
    assert graph.affected_tests(["checks/a.js", "checks/no.js", "other.js"]) == ["checks/a.js"]


@pytest.mark.parametrize("path", ["src/a.cy.tsx", "cypress/e2e/a.js", "e2e/a.e2e.ts"])
def test_browser_tests_need_no_configuration(path):
    graph = graph_of({path: "describe('a', () => {})"})
    assert graph.affected_tests(path) == [path]


def test_a_configuration_on_the_command_line_is_not_a_test():
    sources = script("wdio run wdio.conf.js") | exporting("wdio.conf.js", "{specs: ['a.js']}")
    assert graph_of(sources, "a.js").affected_tests("wdio.conf.js") == ["a.js"]


def test_the_usual_tests_of_a_runner_leave_out_its_helpers():
    files = "test/a.js test/_b.js test/fixtures/c.js lib/test-d.js lib/e.js"
    graph = graph_of(script("ava"), files)
    assert sorted(graph.affected_tests(files.split())) == ["lib/test-d.js", "test/a.js"]


@pytest.mark.parametrize(
    ("test", "mock"),
    [
        ("import 'axios'", "__mocks__/axios.js"),
        ("import '@org/ui/button'", "src/__mocks__/@org/ui/button.ts"),
        ("jest.mock('node:fs')", "__mocks__/fs.cjs"),
        ("jest.mock('./api')", "src/__mocks__/api.js"),
        ("jest.mock('./store')", "src/__mocks__/store.ts"),
        ("vi.mock(import('./api'))", "src/__mocks__/api.ts"),
        ("jest.unstable_mockModule('./fake', f)", "src/fake.ts"),
        ("jest.requireActual<typeof import('./api')>('./fake')", "src/fake.ts"),
        ("jest.createMockFromModule('./fake')", "src/fake.ts"),
        ("mock.module('./fake', f)", "src/fake.ts"),
        ("proxyquire.noCallThru().load('./fake', {})", "src/fake.ts"),
        ("await esmock('./fake.js')", "src/fake.ts"),
        ("rewire('./fake')", "src/fake.ts"),
    ],
)
def test_what_a_mock_imports_affects_the_test(test, mock):
    sources = {"src/a.test.ts": test, mock: "import '/data'"}
    graph = graph_of(sources, "data.ts src/api.ts src/store/index.ts src/b.test.ts")
    assert graph.affected_tests("data.ts") == ["src/a.test.ts"]


@pytest.mark.parametrize(("automock", "tests"), [(True, ["a.test.js"]), (False, [])])
def test_a_mock_that_no_test_asks_for_counts_only_with_automock(automock, tests):
    sources = package(jest={"automock": automock}) | {"a.test.js": "require('./api')"}
    assert graph_of(sources, "api.js __mocks__/api.js").affected_tests("__mocks__/api.js") == tests


BROKEN = {
    "unclosed": "{",
    "deep": "[" * 1100,
    "regex": "x = /(/",
    "doubling aliases": "a0: &a0 [x]\n"
    + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(99)),
    "doubling text": "a = 'b'\n" + "a = a + a\n" * 99,
    "doubling lists": "a = [a, a]\n" * 99,
    "values": '{"testMatch": [1, null, "{", "[z-a]", ""], "testRegex": "(", "rootDir": "../.."}',
}


@pytest.mark.parametrize("text", BROKEN.values(), ids=BROKEN)
@pytest.mark.parametrize(
    "name", ["jest.config.js", "jest.config.json", ".mocharc.yml", "bunfig.toml"]
)
def test_broken_settings_hide_no_test(name, text):
    graph = graph_of({name: text, "a.test.js": "import './a'; import 'b'"}, "a.js")
    assert graph.affected_tests("a.js") == ["a.test.js"]


def test_an_edit_to_the_settings_is_seen(tmp_path):
    for name in ("boot.js", "a.check.js", "package.json"):
        (tmp_path / name).write_text("{}")
    graph = ImportGraph.from_directory(tmp_path)
    assert graph.affected_tests("boot.js") == []
    settings = {"jest": {"testMatch": ["**/*.check.js"], "setupFiles": ["./boot"]}}
    (tmp_path / "package.json").write_text(json.dumps(settings))
    assert graph.refresh().affected_tests("boot.js") == ["a.check.js"]
