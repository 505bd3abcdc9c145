"""Finds the modules and scripts that a Python file names in its strings.

Each pattern starts with plain text, since that makes a search several times quicker. Every search
still costs a pass over the file, so most are made only where its path or its imports call for one.
"""

import re
from collections.abc import Iterator
from operator import itemgetter

from stilltrue.languages.imports import BY_PATH, MENTIONED, Found, Import

DJANGO_APPS = "INSTALLED_APPS"
"""Stands for the files that Django finds by name in the apps that this setting lists."""

QUOTED_NAME = re.compile(r"""['"](\w++)['"]""")
_IN_DOUBLE_QUOTES, _IN_SINGLE_QUOTES = (
    re.compile(
        rf"{quote}(?:-m{quote},\s*+{quote}|(?=[a-zA-Z_][a-zA-Z0-9_\w]*+[.:]\w))"
        rf"([\w.]++)(?::[a-zA-Z_][\w.]*+(?:\(\))?)?{quote}"
    )
    for quote in "\"'"
)
_DYNAMIC_IMPORT = re.compile(
    r"import(?:_module|__|orskip)\(\s*+f?['\"](?:\{__(?:name|package)__\})?([\w.]++)"
)
_BY_IMPORT = {
    "pkgutil": re.compile(r"pkgutil(\.)(?:iter_modules|walk_packages)\(\s*+__path__"),  # as if "."
    "runpy": re.compile(r"run_module\(\s*+['\"]([\w.]++)"),
}
_DJANGO_APPS = re.compile(rf"""({DJANGO_APPS})(?:['"]?\]? *+(?:[+=]|: *+[\w\[(])|\.\w++\()""")
_SETTINGS_PATHS = re.compile(r"settings|runtests|conftest|conf(?:ig)?(?:/|\.py)")

_RUNS_PROGRAMS = frozenset(
    {"subprocess", "os", "runpy", "pexpect", "sh", "importlib.util", "importlib.machinery"}
)
_IN_COMMANDS = {
    "-m ": re.compile(r" -m ++([\w.]++)"),
    "corn ": re.compile(r"corn (?:[^\s'\"]++ ){0,8}?([\w.]++):[a-zA-Z_]"),  # uvicorn, gunicorn
    "DJANGO_SETTINGS": re.compile(r"""DJANGO_SETTINGS_MODULE['"]\]?\s*+[,=:]\s*+['"]([\w.]++)"""),
}
_PLUGINS = re.compile(r"""pytest_plugins[^=\n]{0,40}+=\s*+(?:[\[(][^\[\]()]*+|['"].*)""")
_NAME = re.compile(r"[\w.]++")
_SCRIPT_END = re.compile(r"""\.py(?:['"]| [^\n'"]{0,200}+['"])""")
_JOINT = re.compile(r"""['"]\)?(?:\s*+[/,]\s*+|\.r?glob\()['"]|\\++""")
_REVERSED_PATH = re.compile(r"[\w./*-]*+")
_LONGEST_PATH = 200


def mentions(path: str, source: str, imports: list[Import], may_import: bool) -> list[Found]:
    """Return the strings that look like a module or a script, each where it first appears.

    `may_import` is whether the word `import` appears after the file's opening statements.
    """
    modules = set(map(itemgetter(0), imports))
    patterns = [_IN_DOUBLE_QUOTES] if '"' in source else []
    found: list[tuple[str, int]] = []
    scripts = []
    if "'" in source:  # looking for one character is much quicker still
        patterns.append(_IN_SINGLE_QUOTES)
    if may_import:
        patterns.append(_DYNAMIC_IMPORT)
    patterns += [pattern for module, pattern in _BY_IMPORT.items() if module in modules]
    if _SETTINGS_PATHS.search(path) and "/test_" not in f"/{path}":
        patterns.append(_DJANGO_APPS)
    is_for_tests = "test" in path or "pytest" in modules
    runs_programs = not _RUNS_PROGRAMS.isdisjoint(modules)
    if runs_programs:
        patterns += [pattern for word, pattern in _IN_COMMANDS.items() if word in source]
    if is_for_tests or runs_programs:
        scripts = list(_scripts(source))
    may_list_plugins = is_for_tests or "plugin" in path
    if may_list_plugins and "pytest_plugins" in source:
        patterns.append(QUOTED_NAME)
        for listed in _PLUGINS.finditer(source):  # one string may hold several, with commas
            found += [(name, listed.start()) for name in _NAME.findall(listed[0])]
    for pattern in patterns:
        for match in pattern.finditer(source):
            found.append((match[1], match.start(1)))
    if not found and not scripts:
        return []
    return sorted(_first_of_each(found, MENTIONED) + _first_of_each(scripts, MENTIONED | BY_PATH))


def _first_of_each(places: list[tuple[str, int]], flags: int) -> list[Found]:
    return [(start, text, (), flags) for text, start in dict(reversed(places)).items()]


def _scripts(source: str) -> Iterator[tuple[str, int]]:
    """Yield the end of each path of a script, even one built as `ROOT / "tools" / "run.py"`."""
    for end in _SCRIPT_END.finditer(source):
        before = _JOINT.sub("/", source[max(0, end.start() - _LONGEST_PATH) : end.start()])
        if backwards := _REVERSED_PATH.match(before[::-1]):
            yield f"{backwards[0][::-1]}.py", end.start()
