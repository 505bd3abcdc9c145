import pytest


@pytest.fixture
def commit(repo):
    """Write some files, commit them with a message, and return the commit's hash."""

    def commit(message, files=None, author="Ann <ann@example.com>"):
        repo.write(files or {})
        repo.git("add", "--all")
        repo.git("commit", "--allow-empty", f"--author={author}", f"--message={message}")
        return repo.git("rev-parse", "HEAD")

    return commit
