"""Finding what a statement refers to: paths, names, tasks and versions."""

import os
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from stilltrue.languages.registry import LANGUAGES
from stilltrue.notes.commands import task_calls
from stilltrue.notes.intent import dates_an_event
from stilltrue.notes.statements import CodeBlock, Span, Statement
from stilltrue.prose import looks_like_code

Kind = Literal["path", "glob", "name", "task", "version"]
Setting = Literal["prose", "marked", "link", "tree", "example"]
"""Where it stands: in plain words, in inline code or a command, or in a block of source code."""


class Citation(NamedTuple):
    """One thing that a statement names."""

    kind: Kind
    text: str
    """How it is shown in a report."""
    parts: tuple[str, ...]
    """A path or pattern; a name after its owners; a `TaskCall`; or a package and its version."""
    written: str
    """The text by which it is recognised in earlier versions of the file."""
    setting: Setting
    is_illustration: bool = False
    """Whether its sentence offers it as an example, which need not exist."""
    parameters: tuple[str, ...] = ()
    """The names between the brackets after a function's name."""
    drawing: frozenset[str] = frozenset()
    """All the paths of the drawn tree that it is in."""


COMMON_EXTENSIONS = {
    *(extension for language in LANGUAGES for extension in language.extensions),
    *("cfg", "css", "html", "ini", "json", "md", "proto", "sh", "sql", "toml", "txt", "xml"),
    *("yaml", "yml"),
}

_SHELLS = {"", "sh", "bash", "zsh", "fish", "shell", "console", "powershell", "ps1", "pwsh", "cmd"}
_PLAIN = {*_SHELLS, "text", "txt", "plain", "plaintext", "tree"}
_LONGEST_WORD = 300

_URL = re.compile(r"\b\w{2,12}://\S+")
_BETWEEN_WORDS = re.compile(r"[\s\"'`,;=|\u201c\u201d\u2018\u2019\u2014\u2013→]+")
_LOCATION = re.compile(r"(?<=\w)(?:::|#|:(?![\\/])).*")
_PLACEHOLDER = re.compile(r"[*?{<$…]|\.\.\.")
_HOSTS_FOLDER = re.compile(
    r"(?:\$\{?(?:(?P<root>(?:CLAUDE|CURSOR|GEMINI)_PROJECT_DIR|GITHUB_WORKSPACE|workspaceFolder)"
    r"|CLAUDE_SKILL_DIR|(?:CLAUDE_)?PLUGIN_ROOT|extensionPath)\}?|\{baseDir\})/"
)
"""A variable that a host sets to the project's root, or to a folder that holds the file."""
_BRACES = re.compile(
    r"(?<![^\s\"'`(])([\w.${}/-]{0,200}?)\{([\w./-]++(?:, ?[\w./-]++)++)\}([\w./-]*+)"
)
_GLOB = re.compile(r"[\w.@+/-]+/[\w.@+-]*\*[\w.@+*/-]*")
_PATH = re.compile(r"[\w.@+()\[\]/-]+")
_QUOTED_WORDS = re.compile(r"([\"'])([\w./\\-]++(?: \w[\w./\\-]*+)++)\1")
_FILE_NAME = re.compile(r"[\w.@+\[\]-]*\.[A-Za-z]\w*|[A-Z]\w+file|justfile")

_SEPARATORS = "|".join(
    sorted({re.escape(mark) for each in LANGUAGES for mark in each.member_separators}, reverse=True)
)
_SEPARATOR = re.compile(_SEPARATORS)
_NAME = re.compile(rf"(?<!\w)[^\W\d]\w*+(?:(?:{_SEPARATORS})[^\W\d]\w*+)*+")
_CALL = re.compile(r"[?!]?(?:\(.*)?")
_PARAMETER = re.compile(r"[(,] *+([^\W\d]\w++)(?=\??[ ]*+[,:=)])")
_PATH_LIKE = re.compile(r"(?<![\w./-])[\w.-]*+/[\w./-]*+")

_VERSION = re.compile(
    r"(?<![\w./@-])(@?[A-Za-z][\w./-]*+)"
    r"(?: (?:toolchain|runtime|compiler|SDK|framework|gem|version))?"
    r"(?: is)?(?: (?:pinned|locked|set))?(?: to| at)?"
    r"(?: \(?|@)(?:version |[>~^]=? ?)?(v?\d++(?:\.\d++)*+)(?![\w%/-])"
)


def references_of(statement: Statement) -> list[Citation]:
    """Return a statement's references in order, each once."""
    found: dict[tuple[Kind, tuple[str, ...]], Citation] = {}
    for span in statement.spans:
        for reference in _in_span(span, statement.block):
            if span.is_illustration:
                if reference.kind == "name" and not span.text.startswith(reference.written):
                    continue  # in "such as `type AgentName string`", the name is made up
                reference = reference._replace(is_illustration=True)
            if reference.kind in ("path", "glob"):  # spelled as git's answers are, in any locale
                reference = reference._replace(parts=(os.fsdecode(reference.parts[0].encode()),))
            found.setdefault((reference.kind, reference.parts), reference)
    spans = (span for span in statement.spans if not span.is_illustration)
    words = "".join(span.text for span in spans if span.kind in ("text", "code"))
    words = " ".join(words.replace(":", " ").split())
    versions = (
        Citation("version", match[0], (match[1], match[2].lstrip("v")), match[2], "prose")
        for match in _VERSION.finditer(words)
        if not dates_an_event(words[max(match.start() - 80, 0) : match.start()])
    )
    return [*found.values(), *versions]


def _in_span(span: Span, block: CodeBlock | None) -> Iterator[Citation]:
    if span.kind == "link":
        yield from _linked(span.text)
    elif span.kind == "tree" and block:
        yield from _drawn(span.text, block.drawing)
    else:
        text = _URL.sub(" ", span.text)
        setting: Setting = "prose" if span.kind == "text" else "marked"
        if block and block.language not in _PLAIN:
            setting = "example"
        yield from _paths(text, setting)
        yield from _paths_in_braces(text, setting)
        yield from _names(text, "example" if block else setting)
        if setting == "marked":
            yield from _paths_with_spaces(text if block else f'"{text}"')
            for call in task_calls(text):
                yield Citation("task", f"{call.runner} {call.task}", call, call.task, setting)


def _linked(target: str) -> Iterator[Citation]:
    written = re.split("[#?]", target.removeprefix("mdc:"))[0]  # Cursor's rules link with mdc:
    path = unquote(written)
    is_local = ":" not in path and not path.startswith("//")
    if is_local and path.strip("./") and path.isprintable() and len(path) <= _LONGEST_WORD:
        yield Citation("path", path, (_expanded(path),), path.rpartition(" ")[2], "link")


def _expanded(path: str) -> str:
    """Replace a host's variable at the start of a path."""
    match = _HOSTS_FOLDER.match(path)
    return ("/" if match["root"] else "./") + path[match.end() :] if match else path


def _drawn(path: str, drawing: frozenset[str]) -> Iterator[Citation]:
    if _PATH.fullmatch(path) and not _PLACEHOLDER.search(path) and path.strip("./"):
        name = path.rstrip("/").rpartition("/")[2]
        yield Citation("path", path.removeprefix("./"), (path,), name, "tree", drawing=drawing)


def _paths(text: str, setting: Setting) -> Iterator[Citation]:
    for word in _BETWEEN_WORDS.split(text):
        if len(word) > _LONGEST_WORD or not ("/" in word or "." in word or word.endswith("file")):
            continue
        written = _trimmed(word)
        path = whole = _expanded(written.replace("\\", "/"))
        if placeholder := _PLACEHOLDER.search(path):  # only the folders before it are certain
            path = path[: path.rfind("/", 0, placeholder.start()) + 1]
        if not (_PATH.fullmatch(path) and path.strip("./")):
            continue
        is_file = bool(_FILE_NAME.fullmatch(path.rpartition("/")[2]))
        has_folder = "/" in path
        if path.rfind("/") == 0 and not is_file:  # `/review` is a command or a route
            is_path = False
        elif setting == "marked":
            is_path = is_file or has_folder
        elif setting == "prose":  # "and/or" is no path
            is_path = is_file or path.endswith("/") or path.count("/") > 1
        else:
            is_path = has_folder and not path.startswith(("./", "../", "/"))
        if not is_path:
            continue
        if _GLOB.fullmatch(whole):
            yield Citation("glob", written, (whole,), written, setting)
        written = written[: len(written) - len(whole) + len(path)]
        if "*" in whole and path.count("/") == 1:
            path = f"./{path}"  # a pattern does not match just any folder of that name
        yield Citation("path", written, (path,), written, setting)


def _paths_in_braces(text: str, setting: Setting) -> Iterator[Citation]:
    """Yield each path that `src/{cart,tax}.py` stands for."""
    for match in _BRACES.finditer(text) if "{" in text else ():
        start, choices, end = match.groups()
        if start or end.strip("."):
            words = " ".join(start + choice.strip() + end for choice in choices.split(","))
            yield from (it._replace(written=match[0].rstrip(".")) for it in _paths(words, setting))


def _paths_with_spaces(text: str) -> Iterator[Citation]:
    """Yield what quotes hold whole. It may as well be a command, which history tells apart."""
    for match in _QUOTED_WORDS.finditer(text):
        path = match[2].replace("\\", "/")
        last_word = match[2].rpartition(" ")[2]
        is_path = path.endswith("/") or _FILE_NAME.fullmatch(re.split("[ /]", path)[-1])
        if is_path and len(path) <= _LONGEST_WORD:
            yield Citation("path", match[2], (path,), last_word, "marked")


def _trimmed(word: str) -> str:
    """Return a word without the punctuation around it, or a line number or name after it."""
    word = _LOCATION.sub("", word.lstrip("(<").removeprefix("@"))
    if not word.endswith("/..."):
        word = word.rstrip(".:!?")
    while word.endswith(")") and word.count(")") > word.count("("):
        word = word[:-1].rstrip(".")
    return word


def _names(text: str, setting: Setting) -> Iterator[Citation]:
    text = _PATH_LIKE.sub(" ", text)
    for match in _NAME.finditer(text):
        written = match[0]
        parts = tuple(_SEPARATOR.split(written))
        is_file = len(parts) > 1 and parts[-1] in COMMON_EXTENSIONS
        if len(written) > _LONGEST_WORD or (is_file and not text.startswith("(", match.end())):
            continue
        # A plain word is a name only where it is all of a piece of inline code.
        is_whole = setting == "marked" and match.start() <= 1 and _CALL.fullmatch(text, match.end())
        is_member = len(parts) > 1 and parts[-2][0].isupper()
        if is_whole or is_member or looks_like_code(written):
            parameters = tuple(_PARAMETER.findall(text, match.end())) if is_whole else ()
            yield Citation("name", written, parts, written, setting, parameters=parameters)
