"""One side of a file's drawing: its neighbours, in few enough rows to read even on a hub."""

from typing import NamedTuple

from stilltrue.web.folders import FolderRow, Statuses, branch, branches, most_doubtful_first

MAX_ROWS = 12


class Side(NamedTuple):
    files: list[FolderRow]
    """Every neighbour in `folder`."""
    folder: str
    """The one that the user has opened, or ""."""
    rows: list[FolderRow]
    rest: FolderRow | None
    """The files that no row has room for."""


def side(neighbours: list[str], folder: str, statuses: Statuses) -> Side:
    inside = [path for path in neighbours if path.startswith(f"{folder}/")] if folder else []
    paths = inside or neighbours
    rows, rest = _opened(branches(paths, statuses), statuses), None
    if len(rows) > MAX_ROWS:
        left_out = [path for row in rows[MAX_ROWS - 1 :] for path in row.files]
        rows, rest = rows[: MAX_ROWS - 1], branch("", left_out, statuses)
    files = [branch(path, [path], statuses) for path in paths]
    return Side(files, folder if inside else "", rows, rest)


def _opened(rows: list[FolderRow], statuses: Statuses) -> list[FolderRow]:
    """Replace folders by their contents, the most doubtful first, for as long as there is room."""
    for row in (row for row in rows if row.is_folder):
        wider = [other for other in rows if other is not row] + branches(row.files, statuses)
        if len(wider) <= MAX_ROWS:
            return _opened(most_doubtful_first(wider), statuses)
    return rows
