"""A deleted folder can stay on disk for the sake of its ignored files."""

import pytest

from stilltrue.errors import InvalidInputError


@pytest.mark.parametrize(
    ("leftover", "is_committed"),
    [("__pycache__/a.pyc", False), ("__pycache__/a.pyc", True), ("debug.log", True)],
)
def test_a_folder_with_only_leftovers_is_gone(memory, repo, status, leftover, is_committed):
    repo.write({".gitignore": "__pycache__\n*.log\n", "jobs/a.py": "", f"jobs/{leftover}": "x"})
    if is_committed:
        repo.commit()
    id = memory.store("These run at night.", file_path="jobs")
    assert status(id) == "fresh"
    repo.delete("jobs/a.py")
    assert status(id) == "stale: the folder jobs is gone"
    with pytest.raises(InvalidInputError, match="jobs is gone"):
        memory.confirm(id)


@pytest.mark.parametrize("folder", ["dist", "logs"])
def test_a_folder_that_is_meant_for_ignored_files_is_there(memory, repo, status, folder):
    repo.write({".gitignore": "dist/\n*.log\n", "dist/app.js": "", "logs/debug.log": ""})
    repo.commit()
    assert status(memory.store("This is written by the build.", file_path=folder)) == "fresh"
