"""The test runners and bundlers whose settings are read, and how each of them spells things."""

import re
from typing import NamedTuple


class ProjectTool(NamedTuple):
    name: str
    """Its command, and its key in package.json."""
    files: str = ""
    """A regular expression for the names of its configuration files, besides the usual ones."""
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


_RC = r"(?:\..+)?"
_NODE_TESTS = ("**/test-*", "**/test/**")
TOOLS = (
    ProjectTool("jest", "", ("testMatch",)),
    ProjectTool(
        "vitest",
        r"vite\.(?:.+\.)?config\..+",
        ("test.include", "typecheck.include"),
    ),
    ProjectTool("mocha", rf"\.mocharc{_RC}|mocha\.opts", ("spec",), ("test/*",)),
    ProjectTool("playwright", "", ("testMatch",), matches_anywhere=True),
    ProjectTool(
        "cypress",
        "",
        ("specPattern", "testFiles", "spec"),
        usual_loads=("cypress/support/{e2e,component,index}.*", "cypress/plugins/index.*"),
    ),
    ProjectTool("ava", "", ("files", "spec"), (*_NODE_TESTS, "**/tests/**")),
    ProjectTool("jasmine", "", ("spec_files", "specFiles", "spec")),
    ProjectTool("karma", "", loaded_globs=("files", "files.pattern")),
    ProjectTool("wdio", "", ("specs", "spec")),
    ProjectTool("web-test-runner", "", ("files", "spec")),
    ProjectTool("nightwatch", "", ("src_folders",)),
    ProjectTool("testcafe", rf"\.testcaferc{_RC}", ("src",)),
    ProjectTool("tap", r"\.taprc", ("files", "include", "spec"), ("**/test/**", "**/tests/**")),
    ProjectTool("bun", r"bunfig\.toml"),
    ProjectTool("deno", r"deno\.jsonc?", ("test.include",)),
    ProjectTool("node", "", ("spec",), _NODE_TESTS),
    *(ProjectTool(name, "", ("spec",)) for name in ("tape", "uvu", "qunit", "borp")),
    ProjectTool("ng", r"angular\.json|project\.json", ("options.include",)),
    ProjectTool("babel", rf"babel\.config\..+|\.babelrc{_RC}"),
    ProjectTool(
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

_BY_WORD = BY_NAME | {
    "craco": BY_NAME["jest"],
    "rstest": BY_NAME["vitest"],
    "protractor": BY_NAME["wdio"],
    "wtr": BY_NAME["web-test-runner"],
}
_WORD = re.compile(
    r"(?<![^.-])(?:jest|craco|vitest|rstest|playwright|cypress|ava|jasmine|karma|wdio|protractor"
    r"|web-test-runner|wtr|nightwatch)(?=[.-])"
)
# What follows the word in `jest.config.js`, `jest.e2e.config.ts`, `jest-e2e.json` or `jasmine.mjs`.
_USUAL_ENDING = re.compile(
    r".*\.json|\.[cm]js|.*[.-](?:conf(?:ig)?|workspace|projects|preset)(?:\..+)?\.[cm]?[jt]s"
)
_OTHER_NAMES = re.compile("|".join(f"({tool.files or '(?!)'})" for tool in TOOLS))
_NOT_SETTINGS = re.compile(r".*\.(?:(?:test|spec|d)\.[cm]?[jt]s|md|snap|map|txt)|[jt]sconfig.*")


def tool_configured_by(name: str) -> ProjectTool | None:
    """Return the tool that reads a file of this name."""
    if (word := _WORD.search(name)) and _USUAL_ENDING.fullmatch(name, word.end()):
        tool = _BY_WORD[word[0]]
    elif (other := _OTHER_NAMES.fullmatch(name)) and other.lastindex:
        tool = TOOLS[other.lastindex - 1]
    else:
        return None
    return None if _NOT_SETTINGS.fullmatch(name) else tool
