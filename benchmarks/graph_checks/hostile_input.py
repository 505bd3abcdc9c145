"""Fragments that, repeated, make a careless scanner quadratic."""

import time

from stilltrue.languages.support import support_of

_LENGTHS = (100_000, 1_000_000)
_ANYWHERE = [" ", "\n", "a", "(", "{", "'", '"', "\\", "\\\n", "'\\", '"a.', "import ", "import ("]
_PYTHON = [
    *("#", "# import\n", "'import'", "'''", "'''a' import ", "f'{", "f'{a:", 'f"{"a"}" import'),
    *("from ", "from . ", "from a \\\n", "import a;", "import a,", ": import", "import_module("),
    *(" if a:\n", "\n import a", " \n", '"-m", ', "f'{a[0]}'", "\\\nimport", "async "),
    *('.py"', ".py ", '" / "', " -m ", "corn a ", "pytest_plugins=[", "pytest_plugins='", '"a:'),
]
_TYPESCRIPT = [
    *("/", "/*", "//", "/[", "=/[/ import", "`", "`${", "`${a} import ", "\\' import", "a/"),
    *("import {", "\nimport {", "\nimport a ", "\nimport /*", "export *", "\nexport {", "from "),
    *("require(", "require('a');", "import('", "import(/*", "mock", "/// <reference ", "'\\'"),
    *("mock<", "a.js'", "'a', ", "import.meta.glob(['a',", "proxyquire.", "@Component Url:'a'"),
]
_JSX = ["(<a>", "(<a ", "(<a>{", "(<a", "/** @import ", "@import ", "/** @a {import(", "(<a></"]
_MARKUP = ["<script", "<script>", "<script></script>", "<a ", "<!--", "<style>url(", "import('"]
_RUST = [
    *("/*", "r#", 'r#"', "'a", "a::", "use ", "use a::{", "use a::{b,", "mod a{", "#[", "#[a_"),
    *("#[cfg_attr(a,", "#[cfg(test ", "/// ```\n", "fn ", "include!(", "a!", "path="),
]
_JVM = [
    *("/*", "a.", "a. ", "@a.", "@", '"""', '"${', "`", "class a ", "abstract ", "fun <", "val "),
    *("package ", "import a.", "@file:", "fun ()"),
]
# For each file name, an import to open with and the fragments.
UNITS = {
    "tests/a.py": ("import first\n", _ANYWHERE + _PYTHON),
    "tests/a.ts": ("import 'first'\n", _ANYWHERE + _TYPESCRIPT),
    "jest.config.js": ("import 'first'\n", ["'", "a.js", "'a", "'a.js'", "setup"]),
    "a.jsx": ("import 'first'\n// import('a') </\n", _JSX),
    "a.vue": ("<script>import 'first'</script>", _MARKUP),
    "a.go": ('import "first"\n', [*_ANYWHERE, "/*", "//", "`", "\n//go:embed ", "//go:embed `"]),
    "tests/a.rs": ("mod first;\n", _ANYWHERE + _RUST),
    "tests/A.java": ("package first;\n", _ANYWHERE + _JVM),
    "tests/A.kt": ("package first;\n", _ANYWHERE + _JVM),
}


def read(path: str, source: str) -> list:
    """All that the graph does with one file's text."""
    support = support_of(path)
    support.is_test(path, source)
    if support.declarations:
        support.declarations(path, source)
    return support.scan(path, source)


def growth() -> None:
    results = []
    for path, (opening, units) in UNITS.items():
        for unit in units:
            small, large = (_seconds(path, opening + unit * (n // len(unit))) for n in _LENGTHS)
            results.append((large / small, large, path, unit))
    ratio, _, path, unit = max(results)
    print(f"{len(results)} repeated fragments, 1 MB against 0.1 MB of each")
    print(f"    steepest: {ratio:.1f}x the time, for {unit!r} in {path}")
    _, seconds, path, unit = max(results, key=lambda result: result[1])
    print(f"    slowest: {seconds:.2f} s, for {unit!r} in {path}")


def _seconds(path: str, source: str) -> float:
    times = []
    for attempt in range(3):
        start = time.process_time()
        read(path, source + "\n" * attempt)  # some scanners remember their last input
        times.append(time.process_time() - start)
    return min(times)
