"""Recognises source files whose imports are not read, so that answers can say what they miss."""

from collections import Counter
from collections.abc import Iterable

from stilltrue.languages.registry import language_of

# Shell scripts, SQL and schemas are left out: to the graph they are data that any test may read.
_SOURCE_EXTENSIONS = frozenset({
    "adb", "ads", "c", "cc", "clj", "cljc", "cljs", "cpp", "cr", "cs", "cu", "cxx", "dart", "elm",
    "erl", "ex", "exs", "f90", "fs", "gleam", "groovy", "h", "hh", "hpp", "hrl", "hs", "java", "jl",
    "kt", "lisp", "lua", "m", "ml", "mli", "mm", "nim", "pas", "php", "pl", "pm", "pyx", "r", "R",
    "rb", "rkt", "rs", "scala", "scm", "sol", "swift", "vb", "zig",
})  # fmt: skip


def unsupported_extension(path: str) -> str:
    """Return the extension, such as `.rb`, of a source file whose imports are not read, else ""."""
    _, dot, extension = path.rpartition(".")
    language = language_of(path, embedded=True)
    if language is not None:
        return "" if language.import_support else f".{extension}"
    return f".{extension}" if dot and extension in _SOURCE_EXTENSIONS else ""


def unsupported_extensions(paths: Iterable[str]) -> list[str]:
    """Return each `unsupported_extension` among `paths`, the most common first."""
    counts = Counter(filter(None, map(unsupported_extension, paths)))
    return sorted(counts, key=lambda extension: (-counts[extension], extension))


def imports_not_read(extensions: Iterable[str]) -> str:
    """Return the clause that every message about such files shares."""
    return f"stilltrue does not read the imports of {', '.join(extensions)} files"
