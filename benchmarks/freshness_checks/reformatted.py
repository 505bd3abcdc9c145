"""Findings on every definition and file, after a formatter with other settings."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import corpora

from freshness_checks.workspace import memory_of, tally
from stilltrue.languages.reading import outline_of


def run() -> None:
    for name, version in (("flask", "3.1.2"), ("requests", "2.32.3"), ("pytest", "8.4.2")):
        check(f"{name} {version}, ruff", corpora.sdist(name, version), "*.py", ruff)
    check("rxjs 7.8.2, prettier", corpora.npm_package("rxjs", "7.8.2") / "src", "*.ts", prettier)


def ruff(root: Path) -> None:
    style = ("--isolated", "--line-length=60", "--config", "format.quote-style='single'")
    subprocess.run([sys.executable, "-m", "ruff", "format", "-q", *style], cwd=root, check=True)


def prettier(root: Path) -> None:
    program = corpora.npm_tools("prettier@3") / "node_modules/prettier/bin/prettier.cjs"
    style = ("--no-config", "--print-width=60", "--no-semi", "--arrow-parens=avoid")
    command = ["node", program, "--write", "--log-level=warn", *style, "**/*.ts"]
    subprocess.run(command, cwd=root, check=True)


def check(label: str, project: Path, pattern: str, reformat: Callable[[Path], None]) -> None:
    with memory_of(project) as memory:
        before = {file: file.read_text("utf-8") for file in memory.root.rglob(pattern)}
        memory.store_many(
            {"content": f"Note {number}.", "file_path": file, "symbols": [name] if name else []}
            for file, text in before.items()
            for number, name in enumerate(["", *outline_of(file.name, text).definitions])
        )
        reformat(memory.root)
        rewritten = sum(file.read_text("utf-8") != text for file, text in before.items())
        findings = memory.list_all()
    print(f"{label}: {rewritten} of {len(before)} files rewritten; {tally(findings)}")
    for finding in [each for each in findings if each["status"] != "fresh"][:20]:
        print(f"    {finding['file_path']}: {finding['reason']}")
