import random

import pytest

from stilltrue.web.drawing import MAX_ROWS, side


def test_a_few_files_each_get_a_row():
    files = ["a/b/c.py", "a/b/d.py", "a/e.py", "f.py"]
    assert [row.path for row in side(files, "", {}).rows] == files


def test_a_hub_is_drawn_by_folder_with_doubts_first():
    files = [f"{folder}/{number}.py" for folder in ("src/core", "tests") for number in range(40)]
    statuses = {"tests/7.py": {"a": "stale", "b": "fresh"}}
    rows = side(files, "", statuses).rows
    assert [(row.path, row.status) for row in rows] == [("tests", "stale"), ("src/core", "")]
    opened = side(files, "tests", statuses)
    assert (opened.rows[0].path, len(opened.rest.files)) == ("tests/7.py", 40 - MAX_ROWS + 1)


@pytest.mark.parametrize("seed", range(20))
def test_every_file_is_in_exactly_one_row(seed):
    rng = random.Random(seed)
    folders = [
        "".join(f"d{rng.randrange(20)}/" for _ in range(rng.randrange(4))) for _ in range(30)
    ]
    files = sorted({f"{rng.choice(folders)}{rng.randrange(9)}.py" for _ in range(seed * seed)})
    drawn = side(files, "", {})
    rows = [*drawn.rows, *([drawn.rest] if drawn.rest else [])]
    assert len(rows) <= MAX_ROWS
    assert sorted(file for row in rows for file in row.files) == files
