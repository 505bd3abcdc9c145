"""Recognises source files whose imports are not read, so that answers can say what they miss."""

import re
from collections import Counter
from collections.abc import Iterable

from stilltrue.languages.registry import language_of

# Shell scripts, SQL and schemas are left out: to the graph they are data that any test may read.
_SOURCE_EXTENSIONS = frozenset({
    "adb", "ads", "bats", "c", "cbl", "cc", "clj", "cljc", "cljs", "coffee", "cpp", "cr", "cs",
    "cu", "cxx", "dart", "el", "elm", "erl", "ex", "exs", "f", "f90", "f95", "fs", "gd", "gleam",
    "groovy", "h", "hh", "hpp", "hrl", "hs", "hx", "java", "jl", "kt", "lisp", "lua", "m", "ml",
    "mli", "mm", "nim", "odin", "pas", "php", "pl", "pm", "ps1", "psm1", "purs", "pyx", "R", "r",
    "raku", "rb", "res", "rkt", "robot", "rs", "scala", "scm", "sml", "sol", "sv", "swift", "tcl",
    "v", "vala", "vb", "vhd", "vim", "zig", "agda", "cairo", "fsx", "lean", "mojo", "move",
    "re", "sc", "vy",
})  # fmt: skip
_DATA_EXTENSIONS = frozenset({
    "adoc", "cfg", "conf", "csv", "env", "gif", "gz", "ico", "ini", "jpeg", "jpg", "json", "jsonc",
    "jsonl", "lock", "log", "md", "pdf", "png", "properties", "rst", "svg", "toml", "tsv", "txt",
    "webp", "xml", "yaml", "yml", "zip",
})  # fmt: skip

TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "__mocks__"})
DATA_FOLDERS = frozenset({"testdata", "fixtures"})
TEST_DATA = re.compile(r"(?:^|/)(?:__fixtures__|testdata|tests?/(?:.+/)?(?:fixtures|resources))/")
_NOT_RUN = DATA_FOLDERS | {"resources", "samples", "templates", "vendor", "third_party", "main"}
_TEST_NAME = re.compile(
    r"(?:test[_-]|Test(?=[A-Z]))(.+)|(.+?)(?:[._-](?:tests?|spec|SUITE|t)|\.?(?:Tests?|Spec|Suite))"
    r"|(?:run)?tests?"
)
_HELPERS = ("test_helper", "test_helpers", "testhelper", "testhelpers")
_TESTS_ONLY = ("bats", "feature", "robot")
_SAME_LANGUAGE = {
    "exs": "ex", "hrl": "erl", "mli": "ml", "mm": "m", "cljc": "clj", "cljs": "clj", "ads": "adb",
    "pl": "pm", "t": "pm", "psm1": "ps1", "f95": "f90", "f": "f90", "sv": "v", "cu": "c",
}  # fmt: skip

OTHER_MANIFESTS = (
    *("pubspec.yaml", "mix.exs", "rebar.config", "gleam.toml", "build.sbt", "deps.edn", "elm.json"),
    *("project.clj", "stack.yaml", "dune-project", "Project.toml", "DESCRIPTION", "build.zig"),
)
"""The files that mark a project in one of these languages."""


def main_extension(path: str) -> str:
    """Return one extension for all the files of a language, such as `ex` for `cart_test.exs`."""
    extension = path.rpartition(".")[2].lower()
    return _SAME_LANGUAGE.get(extension, extension)


def subject_of_test(path: str, *, any_language: bool = False) -> str | None:
    """Return what a test in such a language is named after, or None if it is not named like one."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    is_perl_test = extension == "t" and "/t/" in f"/{path}"
    if extension in _TESTS_ONLY or is_perl_test:
        subject = stem
    elif (any_language or unsupported_extension(path)) and (named := _TEST_NAME.fullmatch(stem)):
        subject = named[1] or named[2] or ""
    else:
        return None
    is_run = stem.lower() not in _HELPERS and _NOT_RUN.isdisjoint(path.split("/"))
    return subject if is_run else None


def unsupported_extension(path: str) -> str:
    """Return the extension, such as `.rb`, of a source file whose imports are not read, else ""."""
    _, dot, extension = path.rpartition(".")
    language = language_of(path, embedded=True)
    if language is not None:
        return "" if language.import_support else f".{extension}"
    return f".{extension}" if dot and extension in _SOURCE_EXTENSIONS else ""


def may_be_code(path: str) -> bool:
    """Return whether a file is in none of the languages that are read, and is not plainly data."""
    name = path.rpartition("/")[2]
    is_data = name.startswith(".") or name.rpartition(".")[2].lower() in _DATA_EXTENSIONS
    return not is_data and language_of(path, embedded=True) is None


def unsupported_extensions(paths: Iterable[str]) -> list[str]:
    """Return each `unsupported_extension` among `paths`, the most common first."""
    counts = Counter(filter(None, map(unsupported_extension, paths)))
    return sorted(counts, key=lambda extension: (-counts[extension], extension))


def imports_not_read(extensions: Iterable[str]) -> str:
    """Return the clause that every message about such files shares."""
    return f"stilltrue does not read the imports of {', '.join(extensions)} files"
