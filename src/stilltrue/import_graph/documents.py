"""Documents that are written for people or their agents, and the code that reads one anyway."""

import re
from collections.abc import Iterable

from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.languages.imports import folder_of
from stilltrue.languages.unsupported import DATA_FOLDERS, TEST_FOLDERS

_PROSE = (".md", ".rst", ".adoc", "LICENSE")
_USUAL_NAME = re.compile(
    r"readme|change(?:s|log)|history|news|contribut|licen[cs]e|notice|security|code_of_conduct"
    r"|authors|todo|architecture|upgrad|(?:agents|claude|gemini)\.",
    re.IGNORECASE,
)
_DOCUMENT_FOLDER = re.compile(
    r"docs?|documentation|website|wiki|notes|adrs?|rfcs|news(?:fragments)?|change(?:s|log.*)|\..+",
    re.IGNORECASE,
)
_AGENT_SETTINGS = frozenset(
    {".claude", ".codex", ".cursor", ".gemini", ".mcp.json", ".stilltrue", ".vscode"}
)


def is_for_people(path: str) -> bool:
    """Return whether a file is documentation or an agent's settings. Other Markdown is data."""
    *folders, name = parts = path.split("/")
    if not (TEST_FOLDERS | DATA_FOLDERS).isdisjoint(folders):
        return False
    if not _AGENT_SETTINGS.isdisjoint(parts) or path.startswith(".github/hooks/"):
        return True
    is_in_place = not folders or any(map(_DOCUMENT_FOLDER.fullmatch, folders))
    return path.endswith(_PROSE) and (is_in_place or _USUAL_NAME.match(name) is not None)


def readers_of(graph: FileGraph, documents: Iterable[str]) -> dict[str, set[str]]:
    """Return, for each document, the source files with a string that may be its path."""
    readers: dict[str, set[str]] = {document: set() for document in documents}
    names = {document.rpartition("/")[2] for document in readers}
    endings = {name[max(0, name.rfind(".")) :] for name in names}
    for path in graph.scans if readers else ():
        text = graph.project.read(path) or ""
        if any(ending in text for ending in endings):
            for document, found in readers.items():
                if _may_read(path, text, document):
                    found.add(path)
    return readers


def _may_read(path: str, text: str, document: str) -> bool:
    """Return whether code spells a document's name, or computes one like it in its folder."""
    *folders, name = document.split("/")
    if f'{name}"' in text or f"{name}'" in text or f"/{name}`" in text:
        return True
    ending = re.escape(name[max(0, name.rfind(".")) :])
    # As in "*.md", "%s.md", name + ".md" and `${name}.md`.
    if not re.search(rf"""(?:[*'"]|%s){ending}['"]|}}{ending}['"`]""", text):
        return False
    is_beside = folder_of(document) == folder_of(path)
    is_at_the_top = not folders and f"*{name[name.rfind('.') :]}" in text
    return (
        is_beside
        or is_at_the_top
        or any(re.search(rf"""['"`/]{re.escape(folder)}['"`/]""", text) for folder in folders)
    )
