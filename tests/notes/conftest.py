import pytest

from stilltrue.notes import lint
from tests.repository import Repository


class Project(Repository):
    def save(self, files=None, message="Change"):
        """Write and commit some files, and return how a reason names that commit."""
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", f"--message={message}")
        return f'in {self.git("rev-parse", "HEAD")[:7]} "{message}"'

    def remove(self, *paths, message="Remove"):
        self.git("rm", "-r", "--", *paths)
        return self.save(message=message)

    def alarms(self, *files, **options):
        """The line, status and reference of each alarm."""
        found = lint(self.root, files or None, **options)
        return [(alarm["line"], alarm["status"], alarm["reference"]) for alarm in found]

    def reasons(self, **options):
        return [alarm["reason"] for alarm in lint(self.root, **options)]


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "project")
