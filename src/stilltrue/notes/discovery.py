"""Which files hold instructions for agents."""

import os
import posixpath
import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from stilltrue.checkout.paths import folders_above
from stilltrue.errors import PathError
from stilltrue.notes.gemini_context import context_file_names, settings_files
from stilltrue.notes.imports import imported_by
from stilltrue.notes.present import MARKDOWN_ENDINGS, Present, is_changelog

_NAMES = (
    "AGENTS.md",
    "AGENTS.override.md",
    "AGENT.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    "SKILL.md",
    ".claude/CLAUDE.md",
    ".github/copilot-instructions.md",
    ".junie/guidelines.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
)
_FOLDERS = (
    ".claude/rules",
    ".claude/agents",
    ".claude/commands",
    ".claude/skills",
    ".agents/skills",
    ".codex/skills",
    ".cursor/rules",
    ".cursor/skills",
    ".github/instructions",
    ".github/agents",
    ".github/prompts",
    ".github/skills",
    ".serena/memories",
    ".windsurf/rules",
    ".kiro/steering",
    ".clinerules",
)
_INSTRUCTIONS = re.compile(
    rf"(?:^|/)(?:(?:{'|'.join(map(re.escape, _NAMES))})"
    rf"|(?:{'|'.join(map(re.escape, _FOLDERS))})/.*\.mdc?)$"
)
_SAMPLES = re.compile(r"(?:^|/)(?:_*fixtures?_*|test-?data|vendor|third[_-]party)/")


def is_instruction_file(path: str) -> bool:
    """Return whether some agent reads this file as instructions about the project."""
    return (
        path.endswith((".md", ".mdc", "rules"))
        and bool(_INSTRUCTIONS.search(path))
        and not is_sample(path)
    )


def is_sample(path: str) -> bool:
    """Return whether a path is test data or another project's code."""
    return bool(_SAMPLES.search(path))


def instruction_files(present: Present) -> list[str]:
    """Return the project's instruction files, with the personal ones that git ignores."""
    root = present.checkout.root
    found = [path for path in present.files if is_instruction_file(path)]
    found += (name for name in _NAMES if present.is_on_disk(name))
    for folder in _FOLDERS:
        if present.is_on_disk(folder) and present.checkout.is_folder(folder):
            present.watch(folder)
            inside = (file.relative_to(root).as_posix() for file in (root / folder).glob("*.md*"))
            found += filter(is_instruction_file, inside)
    found += _configured_for_gemini(present)
    found += _imported(present, found)
    # A submodule's instructions are its own repository's to check, against its own history.
    own = (p for p in found if not any((root / f / ".git").exists() for f in folders_above(p)))
    return _without_links(present, (path for path in own if os.path.isfile(root / path)))


def named_files(present: Present, names: Iterable[str | PathLike[str]]) -> list[str]:
    """Return the files that a user named, and the Markdown in those folders but changelogs."""
    checkout = present.checkout
    found: list[str] = []
    outside: set[str] = set()
    for name in names:
        path = checkout.relative(name)
        place = Path(os.path.realpath(checkout.root / path))
        is_outside = os.path.isabs(path) or path.partition("/")[0] == ".."
        if is_outside and os.path.exists(place):  # such as a host's own memory of the project
            files = place.glob("*.md") if place.is_dir() else [place]
            outside.update(file.resolve().as_posix() for file in files)
        elif checkout.is_folder(path):
            prefix = "" if path == "." else f"{path}/"
            found += (
                file
                for file in present.files
                if file.startswith(prefix)
                and file.endswith(MARKDOWN_ENDINGS)
                and not (is_changelog(file) or is_sample(file.removeprefix(prefix)))
            )
        elif checkout.exists(path):
            found.append(path)
        else:
            raise PathError(f"{os.fspath(name)} is not a file in {checkout.root}.")
    return _without_links(present, found) + sorted(outside)


def _configured_for_gemini(present: Present) -> list[str]:
    root = present.checkout.root
    for file in settings_files(root):
        present.watch(os.fspath(file))
    names = [posixpath.normpath(name) for name in context_file_names(root)]
    endings = tuple(f"/{name}" for name in names)
    nested = (path for path in present.files if path.endswith(endings) and not is_sample(path))
    return [*filter(present.is_on_disk, names), *nested]


def _imported(present: Present, paths: list[str]) -> set[str]:
    """Return the files that these import, at any depth, but for changelogs."""
    found: set[str] = set()
    waiting = list(paths)
    while waiting:
        path = waiting.pop()
        for each in set(imported_by(path, present.read(path))) - found:
            if present.is_on_disk(each) and not is_changelog(each):
                found.add(each)
                waiting.append(each)
    return found


def _without_links(present: Present, paths: Iterable[str]) -> list[str]:
    """Name each file once, by the path that holds its text and so has its history."""
    checkout = present.checkout
    real = {checkout.relative(os.path.realpath(checkout.root / path)) for path in paths}
    return sorted(path for path in real if not posixpath.isabs(path) and checkout.exists(path))
