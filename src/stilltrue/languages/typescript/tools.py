"""The test runners and bundlers whose settings are read, and how each of them spells things."""

import re
from typing import NamedTuple


class Tool(NamedTuple):
    name: str
    """Its command, and its key in package.json."""
    files: str = ""
    """A regular expression for the names of its configuration files."""
    test_globs: tuple[str, ...] = ()
    """The settings that say which files are tests. `a.b` is the key `b` right inside `a`."""
    usual_tests: tuple[str, ...] = ()
    """What it runs if those are not set, beyond what the conventions find."""
    usual_loads: tuple[str, ...] = ()
    """What it loads without being told."""
    loaded_globs: tuple[str, ...] = ()
    """The settings that list files to load, among which may be the tests."""
    matches_anywhere: bool = False
    """Whether a glob such as `*.e2e.ts` applies in every folder."""
    runs_with_tests: bool = True
    """False for a tool that only its aliases are read from."""


def _named(word: str) -> str:
    """Match `jest.config.js`, `jest.e2e.config.ts`, `jest-e2e.json` and `unit.jest.config.js`."""
    configuration = rf"(?:.*[.-])?{word}(?:[.-].+)?\.(?:conf(?:ig)?(?:\..+)?\.[cm]?[jt]s|json)"
    return rf"{configuration}|{word}[.-](?:config|workspace|projects|preset)\b.*|{word}\.[cm]js"


_RC = r"(?:\..+)?"
_NODE_TESTS = ("**/test-*", "**/test/**")
TOOLS = (
    Tool("jest", _named("(?:jest|craco)"), ("testMatch",)),
    Tool(
        "vitest",
        _named("(?:vitest|rstest)") + r"|vite\.(?:.+\.)?config\..+",
        ("test.include", "typecheck.include"),
    ),
    Tool("mocha", rf"\.mocharc{_RC}|mocha\.opts", ("spec",), ("test/*",)),
    Tool("playwright", _named("playwright"), ("testMatch",), matches_anywhere=True),
    Tool(
        "cypress",
        _named("cypress"),
        ("specPattern", "testFiles", "spec"),
        usual_loads=("cypress/support/{e2e,component,index}.*", "cypress/plugins/index.*"),
    ),
    Tool("ava", _named("ava"), ("files", "spec"), (*_NODE_TESTS, "**/tests/**")),
    Tool("jasmine", _named("jasmine(?:-browser)?"), ("spec_files", "specFiles", "spec")),
    Tool("karma", _named("karma"), loaded_globs=("files", "files.pattern")),
    Tool("wdio", _named("(?:wdio|protractor)"), ("specs", "spec")),
    Tool("web-test-runner", _named("(?:web-test-runner|wtr)"), ("files", "spec")),
    Tool("nightwatch", _named("nightwatch"), ("src_folders",)),
    Tool("testcafe", rf"\.testcaferc{_RC}", ("src",)),
    Tool("tap", r"\.taprc", ("files", "include", "spec"), ("**/test/**", "**/tests/**")),
    Tool("bun", r"bunfig\.toml"),
    Tool("deno", r"deno\.jsonc?", ("test.include",)),
    Tool("node", "", ("spec",), _NODE_TESTS),
    *(Tool(name, "", ("spec",)) for name in ("tape", "uvu", "qunit", "borp")),
    Tool("ng", r"angular\.json|project\.json", ("options.include",)),
    Tool("babel", rf"babel\.config\..+|\.babelrc{_RC}"),
    Tool(
        "bundler",
        r"(?:webpack|rspack)\.[\w.-]*[jt]s|(?:rsbuild|rollup|rolldown|svelte|nuxt|astro|next|vue"
        r"|metro|electron\.vite|wxt)\.config\..+|config-overrides\.js",
        runs_with_tests=False,
    ),
)
BY_NAME = {tool.name: tool for tool in TOOLS}
BY_COMMAND = BY_NAME | {
    "_mocha": BY_NAME["mocha"],
    "ts-mocha": BY_NAME["mocha"],
    "react-scripts": BY_NAME["jest"],
    "wtr": BY_NAME["web-test-runner"],
    "tsx": BY_NAME["node"],
    "ts-node": BY_NAME["node"],
}
del BY_COMMAND["babel"], BY_COMMAND["bundler"]  # as commands, they build

# Matching a word first spares most names the long patterns.
_HINT = re.compile(r"jest|vite|conf|rc|mocha|cypress|jasmine|pack|project|angular|deno|bunfig"
                   r"|playwright|karma|wdio|nightwatch")  # fmt: skip
_NOT_SETTINGS = re.compile(
    r".*(?:\.(?:test|spec|d)\.[cm]?[jt]s|\.(?:md|snap|map|txt))|[jt]sconfig.*"
)


def tool_configured_by(name: str) -> Tool | None:
    """Return the tool that reads a file of this name."""
    if not _HINT.search(name) or _NOT_SETTINGS.fullmatch(name):
        return None
    return next((tool for tool in TOOLS if tool.files and re.fullmatch(tool.files, name)), None)
