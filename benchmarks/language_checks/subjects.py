"""The repository and the tools for each language."""

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import corpora

from language_checks import formatters
from language_checks.formatters import Formatter

Sources = dict[str, str]
"""The text of each file, by its path in the repository."""

_LEFT_OUT = re.compile(
    r"(^|[/_.-])(tests?|spec|samples?|examples?|docs|benches|vendor|third_party)[/_.-]"
    r"|Tests?[/.]|Example|(^|/)\."
)


class Subject(NamedTuple):
    title: str
    """The language's name, as ctags and Pygments know it too."""
    suffixes: tuple[str, ...]
    formatter: Formatter | None
    repository: str
    commit: str


SUBJECTS = {
    "rust": Subject(
        "Rust",
        (".rs",),
        formatters.RUSTFMT,
        "BurntSushi/ripgrep",
        "3fce3b5bb0236da2df6d99672afb8a719642eca7",
    ),
    "java": Subject(
        "Java",
        (".java",),
        formatters.PRETTIER_JAVA,
        "google/gson",
        "9835b6f90192f79cdf5300c528fc6212455fb6c1",
    ),
    "kotlin": Subject(
        "Kotlin",
        (".kt",),
        formatters.KTFMT,
        "square/okio",
        "4164f2976ac7174f3d35d52150e8ffbdbe0acbec",
    ),
    "csharp": Subject(
        "C#",
        (".cs",),
        formatters.CSHARPIER,
        "serilog/serilog",
        "60935b4d7abad71cf6157b45a10f5c3c65ead527",
    ),
    "ruby": Subject(
        "Ruby",
        (".rb",),
        formatters.RUBOCOP,
        "rack/rack",
        "8bf4eb078498edc9105fb04add80d89c5340e60b",
    ),
    "php": Subject(
        "PHP",
        (".php",),
        formatters.PRETTIER_PHP,
        "Seldaek/monolog",
        "57eb1028342134e701e77c617565d51b6e5a2a53",
    ),
    "c": Subject(
        "C",
        (".c", ".h"),
        formatters.CLANG_FORMAT,
        "libuv/libuv",
        "6179e7af87413396d5853a1c3722c8b5749336c8",
    ),
    "cpp": Subject(
        "C++",
        (".cc", ".cpp", ".h", ".hpp"),
        formatters.CLANG_FORMAT,
        "google/leveldb",
        "78a352f47ed6c1e9d750545e9b242289185b87e1",
    ),
    "swift": Subject(
        "Swift",
        (".swift",),
        None,
        "Alamofire/Alamofire",
        "7595cbcf59809f9977c5f6378500de2ad73b7ddb",
    ),
}


def sources_of(subject: Subject, project: Path) -> Sources:
    files = {file.relative_to(project).as_posix(): file for file in sorted(project.rglob("*"))}
    return {
        path: file.read_text("utf-8-sig", errors="replace")
        for path, file in files.items()
        if file.suffix in subject.suffixes and file.is_file() and not _LEFT_OUT.search(path)
    }


def write(root: Path, sources: Sources) -> None:
    for path, text in sources.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8")


def cache_name(tool: str, sources: Sources) -> str:
    digest = sha256(json.dumps(sources).encode()).hexdigest()[:12]
    return f"{tool.replace(' ', '-')}-{digest}"


def reformatted(formatter: Formatter, sources: Sources) -> Sources:
    """The new text of each file that the formatter changes."""

    def rewrite(scratch: Path) -> Path:
        write(scratch / "sources", sources)
        formatter.rewrite(scratch / "sources", list(sources))
        return scratch / "sources"

    folder = corpora.cached(cache_name(formatter.label, sources), rewrite)
    texts = {path: (folder / path).read_text("utf-8") for path in sources}
    return {path: text for path, text in texts.items() if text != sources[path]}
