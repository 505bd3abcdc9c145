"""Breaks a crate's functions one at a time, to see whether every failing test was selected."""

import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora
import tomlkit

SEMVER = "https://github.com/dtolnay/semver", "8591f2344b52b31d85b538de58b76a676fe9ff90"
FUNCTIONS = 20
FUNCTION = re.compile(r"^ *(?:pub\S* )?(?:unsafe )?fn [^{;]+\{\n", re.MULTILINE)
FAILED_TARGET = re.compile(r"error: (?:doc)?test failed, to rerun pass `(.+)`")


def semver() -> None:
    with TemporaryDirectory() as scratch:
        root = Path(scratch, "semver")
        shutil.copytree(corpora.git_clone(*SEMVER), root)
        _drop_dependencies(root / "Cargo.toml")
        if _failing(root, []):
            raise SystemExit("The crate's tests fail before any change.")
        every = _selected(root, "src")
        functions = [
            (file, found.end())
            for file in sorted(root.glob("src/**/*.rs"))
            for found in FUNCTION.finditer(file.read_text("utf-8"))
        ]
        random.Random(0).shuffle(functions)
        tried = failures = missed = selections = 0
        while tried < FUNCTIONS:
            file, body = functions.pop()
            original = file.read_text("utf-8")
            file.write_text(f"{original[:body]}if true {{ panic!() }}\n{original[body:]}", "utf-8")
            selected = _selected(root, str(file))
            failing = _failing(root, [])
            if failing:  # a function that no test reaches proves nothing
                caught = {target for line in selected for target in _failing(root, line)}
                tried, failures = tried + 1, failures + len(failing)
                missed += len(failing - caught)
                selections += len(selected)
            file.write_text(original, "utf-8")
        print(
            f"semver: {tried} functions broken, {failures} test targets failed, {missed} did not "
            f"fail in the printed runs; {selections / tried:.1f} of {len(every)} runs on average"
        )


def _drop_dependencies(manifest: Path) -> None:
    """They are optional or for benchmarks, and without them nothing is downloaded."""
    document = tomlkit.parse(manifest.read_text("utf-8"))
    del document["dependencies"], document["target"]
    document["features"]["serde"] = []
    manifest.write_text(tomlkit.dumps(document), "utf-8")


def _selected(root: Path, path: str) -> list[list[str]]:
    command = [sys.executable, "-m", "stilltrue", "tests", path, "--language", "rust"]
    printed = subprocess.check_output(command, cwd=root, text=True)
    return [shlex.split(line) for line in printed.splitlines()]


def _failing(root: Path, arguments: list[str]) -> set[str]:
    command = ["cargo", "test", "--offline", "--no-fail-fast", "--jobs=1", *arguments]
    environment = {**os.environ, "CARGO_PROFILE_DEV_DEBUG": "false", "RUST_BACKTRACE": "0"}
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    failing = set(FAILED_TARGET.findall(done.stderr))
    if done.returncode and not failing:
        raise SystemExit(done.stderr)
    return failing
