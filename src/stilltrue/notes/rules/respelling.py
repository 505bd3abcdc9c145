"""How to write a moved path now, where there is no doubt about it."""

import posixpath
import re
from difflib import SequenceMatcher

from stilltrue.checkout.history import Ancestry
from stilltrue.checkout.moves import Fate
from stilltrue.checkout.paths import folders_above
from stilltrue.notes.present import Present
from stilltrue.notes.rules.rule import FileCitation

_NEEDS_NO_QUOTING = re.compile(r"[\w.][\w.@+/-]*")
_SAME_TEXT = 0.8


def is_certain_move(present: Present, history: Ancestry, old: str, fate: Fate) -> bool:
    """Return whether a folder moved whole, or a file has exactly one evident successor."""
    commit, new = fate.commit, fate.path
    parent = commit.parents[0] if commit else history.head
    assert parent
    before = history.entries(parent)
    after = history.entries(commit.id).keys() if commit else present.files
    added = set(after) - before.keys()
    if new.endswith("/"):
        moved = (new + path[len(old) + 1 :] for path in before if path.startswith(f"{old}/"))
        return all(path in added or path in present.index for path in moved)

    def read(path: str) -> str:
        return history.read(commit.id, path) if commit and path in added else present.read(path)

    name, text = posixpath.basename(old), history.read(parent, old)
    if not text.strip():
        return False  # git pairs any two empty files
    namesakes = {path for path in added if posixpath.basename(path) == name}
    if posixpath.basename(new) == name and len(namesakes) <= 1:
        return True
    lines = text.splitlines()
    rivals = {path for path in added if posixpath.splitext(path)[1] == posixpath.splitext(new)[1]}

    def is_alike(path: str) -> bool:
        return SequenceMatcher(None, lines, read(path).splitlines()).quick_ratio() >= _SAME_TEXT

    return is_alike(new) and not any(map(is_alike, rivals - {new}))


def respelled(mention: FileCitation, old: str, new: str) -> str:
    """Write `new` as a mention wrote `old`: from the same folder, with the same start and end."""
    file, reference = mention
    path, text = reference.parts[0], reference.text.replace("\\", "/")
    tail = path.removeprefix("./").strip("/")
    start, found, end = text.rpartition(tail)
    folders = [""] if path.startswith("/") else [*folders_above(file), "", *folders_above(old)]
    base = next((f for f in folders if posixpath.normpath(posixpath.join(f, tail)) == old), None)
    # A drawn path, or one in braces, is not written in one piece.
    if (
        base is None
        or not found
        or reference.setting == "tree"
        or reference.written not in reference.text
    ):
        return ""
    spelling = posixpath.relpath(f"/{new}", f"/{base}")
    if spelling.startswith("../") and base == posixpath.dirname(file):
        start = start.removesuffix("./")
    elif spelling.startswith("../"):  # nothing tells a reader which folder it starts from
        spelling = "" if start or reference.setting == "link" else new.rstrip("/")
    if not _NEEDS_NO_QUOTING.fullmatch(spelling):
        return ""
    text = start + spelling + end
    return text.replace("/", "\\") if "\\" in reference.text else text
