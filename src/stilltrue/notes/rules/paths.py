"""Paths that existed when they were written, and have been moved or deleted."""

import os
import posixpath
from collections.abc import Sequence
from functools import cached_property

from stilltrue.checkout.git import has_text, ignoring_rule
from stilltrue.checkout.history import Ancestry
from stilltrue.checkout.moves import Moves
from stilltrue.checkout.path_index import PathIndex
from stilltrue.checkout.paths import folders_above
from stilltrue.checkout.submodules import SUBMODULE_MODE
from stilltrue.notes.discovery import is_sample
from stilltrue.notes.origins import Origin
from stilltrue.notes.present import Present
from stilltrue.notes.references import COMMON_EXTENSIONS, Citation
from stilltrue.notes.rules.respelling import is_certain_move, respelled
from stilltrue.notes.rules.rule import FRESH, FileCitation, Rule, Ruling


class PathRule(Rule):
    """Reads a path against its file's folders and the root, and else as the end of a path."""

    def __init__(self, present: Present, history: Ancestry, base: str | None) -> None:
        super().__init__(present, history, base)
        self._moves = Moves(history, present.checkout, present.index)
        self._real_drawings: dict[tuple[frozenset[str], Origin], bool] = {}

    def in_doubt(self, mentions: Sequence[FileCitation]) -> list[FileCitation]:
        doubted = [mention for mention in mentions if not self._holds(mention)]
        self._moves.expect(
            place for file, reference in doubted for place in places_of(reference, file)
        )
        return doubted

    def is_missing(self, mention: FileCitation) -> bool:
        reference = mention.reference
        if not super().is_missing(mention) or self._found_by_suffix(reference):
            return False
        if " " in reference.parts[0] and reference.setting == "marked":
            return False  # it is more likely a command, such as `python run.py`
        # Without history, `owner/repo` and `/api/users` must be told from paths by their looks.
        stem, _, extension = reference.parts[0].rpartition("/")[2].rpartition(".")
        top, slash, _ = posixpath.normpath(reference.parts[0]).partition("/")
        is_in_a_folder = bool(slash) and top in self.present.index.folders
        return is_in_a_folder or (bool(stem) and extension in self._extensions)

    def judge(self, mention: FileCitation, origin: Origin) -> Ruling | None:
        reference = mention.reference
        then = self.history.index(origin.commit)
        if reference.drawing and not self._draws_the_project(reference, origin):
            return None
        exact = [place for place in places_of(reference, origin.file) if place in then]
        meant = exact[:1] or _loosely_meant(reference, then)
        if not meant:
            return None
        if any(self._is_there(path) for path in meant):
            return FRESH
        fate = self._moves.fate(meant[0], origin.commit)
        if fate is None:
            return FRESH
        namesakes = self._found_by_suffix(reference)
        if namesakes and not exact and (fate.path in namesakes or not fate.path):
            return FRESH
        is_unambiguous = bool(exact) or (len(meant) == 1 and not namesakes)
        # A lone name may be that of a file which the product reads in its users' projects.
        is_located = bool(exact) and (
            "/" in reference.text or reference.setting in ("link", "tree")
        )
        is_certain = (
            reference.setting != "example"
            and is_unambiguous
            and (is_located or not self._is_in_code(reference))
        )
        reason = f"`{reference.text}` {fate}"
        spelling = respelled(mention, meant[0], fate.path) if is_certain and fate.path else ""
        if spelling and not is_certain_move(self.present, self.history, meant[0], fate):
            spelling = ""
        return Ruling("stale" if is_certain else "suspect", reason, fate.commit, spelling)

    def judge_unknown(self, mention: FileCitation) -> Ruling | None:
        file, reference = mention
        has_parts = "/" in reference.parts[0].strip("./")
        is_example = reference.setting == "example" or reference.is_illustration
        if not has_parts or is_example or self._found_by_suffix(reference):
            return None
        for place in places_of(reference, file):
            is_whole = place.endswith(posixpath.normpath(reference.parts[0]).lstrip("./"))
            if is_whole and self._moves.was_deleted(place) and not self._is_there(place):
                fate = self._moves.fate(place)
                # `project/src/a.py` may only start with the name of the project's own folder.
                if fate and not (fate.path and place.endswith(f"/{fate.path.rstrip('/')}")):
                    return Ruling("suspect", f"`{reference.text}` {fate}")
        return None

    def _draws_the_project(self, reference: Citation, origin: Origin) -> bool:
        """Return whether half of a drawing existed. Else it is a template, or another diagram."""
        key = reference.drawing, origin
        if key not in self._real_drawings:
            then = self.history.index(origin.commit)
            entries = [reference._replace(parts=(path,)) for path in reference.drawing]
            real = sum(
                any(place in then for place in places_of(entry, origin.file))
                or bool(_loosely_meant(entry, then))
                for entry in entries
            )
            self._real_drawings[key] = 2 * real >= len(entries)
        return self._real_drawings[key]

    def _holds(self, mention: FileCitation) -> bool:
        file, reference = mention
        path = reference.parts[0]
        is_dotted = (
            "/" not in path and "." in path[1:] and reference.setting not in ("link", "tree")
        )
        if is_dotted and path.rpartition(".")[2] not in self._extensions:
            return True  # `cart.total` is no file
        places = places_of(reference, file)
        for place in places:
            if place in self.present.index and self.present.is_on_disk(place):
                return True
        # A lone name does not say where the file is, so it holds while any file has that name.
        is_lone_name = "/" not in path.rstrip("/") and reference.setting != "link"
        return not places or (is_lone_name and bool(self._found_by_suffix(reference)))

    def _found_by_suffix(self, reference: Citation) -> list[str]:
        index = self.present.index
        found = [path for suffix in _suffixes(reference) for path in index.ending_in(suffix)]
        return found if found and self.present.is_on_disk(found[0]) else []

    def _is_there(self, path: str) -> bool:
        """Return whether a path is there, or is absent for a reason other than being gone."""
        present = self.present
        is_on_disk = present.is_on_disk(path)
        if path in present.index or present.checkout.why_hidden(path):
            return True
        assert self.history.head
        committed = self.history.entries(self.history.head)
        for place in (path, *folders_above(path)):
            if place in present.index.files:  # a link has taken a folder's place
                return is_on_disk
            if place in committed and committed[place].mode == SUBMODULE_MODE:
                return is_on_disk
        # What git now ignores is generated or personal, and an instruction may still name it.
        root = self.history.root
        return any(ignoring_rule(root, each, even_if_tracked=True) for each in (path, f"{path}/"))

    def _is_in_code(self, reference: Citation) -> bool:
        """Return whether the code has a file's name in a string, as for one that it writes."""
        name = reference.parts[0].rstrip("/").rpartition("/")[2]
        return has_text(self.history.root, [f'{name}"', f"{name}'"], leaving_out="*.md")

    @cached_property
    def _extensions(self) -> set[str]:
        return COMMON_EXTENSIONS.union(path.rpartition(".")[2] for path in self.present.files)


def places_of(reference: Citation, file: str) -> list[str]:
    """Return the paths from the root that a reference in `file` could mean, likeliest first."""
    path = reference.parts[0]
    spellings = [path]
    if reference.setting == "tree" and "/" in path.rstrip("/"):
        spellings.append(path.partition("/")[2])  # a drawing's top is often the project's name
    folders = [""] if path.startswith("/") or os.path.isabs(file) else [*folders_above(file), ""]
    joined = (
        posixpath.normpath(posixpath.join(folder, spelling.lstrip("/")))
        for spelling in spellings
        for folder in folders
    )
    return [place for place in dict.fromkeys(joined) if place.partition("/")[0] not in (".", "..")]


def _suffixes(reference: Citation) -> list[str]:
    path = posixpath.normpath(reference.parts[0])
    is_exact = reference.setting in ("link", "example") or path.startswith(("..", "/"))
    return [] if is_exact else [path]


def _loosely_meant(reference: Citation, tree: PathIndex) -> list[str]:
    """Return the paths that end in a reference. An example of a file's name means none of them."""
    written = reference.parts[0]
    if reference.is_illustration and "/" not in written.rstrip("/"):
        return []
    return [
        path
        for suffix in _suffixes(reference)
        for path in tree.ending_in(suffix)
        if not is_sample(path) and (path in tree.folders or not written.endswith("/"))
    ]
