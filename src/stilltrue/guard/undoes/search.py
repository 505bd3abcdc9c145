"""Going through a change's files, and saying which fixes it takes back."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain

from stilltrue import deadline
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.objects import Objects
from stilltrue.guard.change import Change
from stilltrue.guard.remark import Remark, remark
from stilltrue.guard.undoes.edit import Arrivals, FileEdit
from stilltrue.history.changes import is_product_code


def undone_fixes(change: Change) -> Iterator[Remark]:
    """Yield one remark for each fix that a change takes back.

    git is asked only about lines that were deleted or edited, so a change that adds costs nothing.
    """
    top, edits = work_tree(change.root), _edits_that_remove(change)
    if not (change.base and top and (first := next(edits, None))):
        return
    from stilltrue.guard.undoes.finder import FixFinder

    said: set[str] = set()
    with closing(Objects(top)) as objects:
        finder = FixFinder(change, objects)
        for edit in chain([first], edits):
            for fix, lines in finder.fixes_behind(edit).items():
                if fix.id not in said and fix.is_taken_back(edit, lines):
                    said.add(fix.id)
                    line, message = edit.place_of(lines[0]), f"This takes back {fix.summary}"
                    yield remark("undoes", edit.file.new, line, message, commit=fix.id)


def _edits_that_remove(change: Change) -> Iterator[FileEdit]:
    arrivals = Arrivals(change)
    for file in change.files:
        deadline.check()
        if file.old and is_product_code(file.new):
            edit = FileEdit(change, file, arrivals)
            if edit.removed_lines:
                yield edit
