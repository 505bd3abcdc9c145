"""A real git repository for tests to edit."""

import subprocess
from pathlib import Path
from tempfile import mkdtemp
from textwrap import dedent


class Repository:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root):
        Path(root).mkdir(parents=True)
        repository = cls(root)
        repository.git("init", "--initial-branch=main")
        return repository

    def write(self, files):
        """Write `{path: text or bytes}`. Text is dedented."""
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())

    def read(self, path):
        return (self.root / path).read_text("utf-8")

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text
        (self.root / path).write_bytes(text.replace(old, new).encode())

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.root / old).rename(self.root / new)

    def delete(self, path):
        (self.root / path).unlink()

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change")

    def add_submodule(self, path, files):
        """Commit a new submodule that holds `files`, and return its checkout."""
        origin = Repository.create(Path(mkdtemp(dir=self.root.parent)) / "origin")
        origin.write(files)
        origin.commit()
        self.git("-c", "protocol.file.allow=always", "submodule", "add", origin.root, path)
        self.commit()
        return Repository(self.root / path)

    def git(self, *arguments):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *author, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=True)
        return done.stdout.strip()
