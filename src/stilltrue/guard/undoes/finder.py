"""The fixes behind the lines that an edit removes, as `git blame` tells them."""

from stilltrue.checkout.clone import is_partial, lacks_parents
from stilltrue.checkout.objects import Objects
from stilltrue.checkout.patches import Patch
from stilltrue.errors import warn
from stilltrue.guard.change import Change
from stilltrue.guard.undoes.edit import FileEdit
from stilltrue.guard.undoes.fix import Fix
from stilltrue.guard.undoes.hunks import kept_lines, squeezed_lines
from stilltrue.history.origins import OriginFinder, as_spans

_LOSS = "so a change that takes back an earlier fix may go unnoticed"


class FixFinder:
    """Finds the fixes for one change, and reads each once however many files it wrote.

    Args:
        objects: Read at the top of the repository.
    """

    def __init__(self, change: Change, objects: Objects) -> None:
        self._base, self._objects = change.base, objects
        self._folder = change.root.relative_to(objects.folder)
        self._origins = OriginFinder(change.root)
        self._fixes: dict[str, Fix] = {}
        self._has_warned = False

    def fixes_behind(self, edit: FileEdit) -> dict[Fix, list[int]]:
        """Return the fixes that wrote lines which an edit removes, each with those lines."""
        found: dict[Fix, list[int]] = {}
        for line, patch in sorted(self._commits_behind(edit).items()):
            if patch.id not in self._fixes:
                self._fixes[patch.id] = Fix(patch, self._objects)
            if (fix := self._fixes[patch.id]).is_fix:
                found.setdefault(fix, []).append(line)
        return found

    def _commits_behind(self, edit: FileEdit) -> dict[int, Patch]:
        path, commits = edit.file.old, dict[int, Patch]()
        # Earlier edits may not be committed, and blame counts the lines of a commit.
        committed = self._objects.text_at(self._base, (self._folder / path).as_posix()) or ""
        in_commit = kept_lines(edit.old, squeezed_lines(committed))
        reordered = set(edit.reordered_lines())
        for lines, find in (
            (set(edit.removed_lines) - reordered, self._origins.of),
            (reordered, self._origins.last_to_place),
        ):
            if asked := {in_commit[line]: line for line in lines if line in in_commit}:
                blamed = find(path, as_spans(sorted(asked)), revision=self._base)
                commits |= {asked[number]: patch for number, patch in blamed.items()}
                self._warn_if_hidden(blamed)
        return commits

    def _warn_if_hidden(self, blamed: dict[int, Patch]) -> None:
        """Say so, once, if the clone lacks the commits behind some lines."""
        top = self._objects.folder
        unread = {each.id for each in blamed.values() if each.files is None}
        if self._has_warned or (blamed and not unread):
            return
        if any(lacks_parents(top, id) for id in unread):
            warn(f"This clone is shallow, {_LOSS}. Run `git fetch --unshallow`.")
        elif is_partial(top):
            warn(f"This clone is partial, {_LOSS}. Clone without `--filter`.")
        else:
            return
        self._has_warned = True
