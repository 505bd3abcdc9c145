"""Runs mypy or tsc, and reads its errors."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from corpora import npm_tools

_MYPY = re.compile(r"(?m)^(.+?):(\d+): error: (.*)  \[([\w-]+)\]$")
_TSC = re.compile(r"(?m)^(.+?)\((\d+),\d+\): error (?=TS\d+: (.*))TS(\d+)")
_TSC_OPTIONS = """--noEmit --strict --skipLibCheck --allowImportingTsExtensions --pretty false
--target es2022 --jsx preserve --module preserve --lib esnext,dom,dom.iterable"""

WRONG_ARGUMENTS = {"call-arg", "2554", "2555", "2556", "2575"}
"""The codes of errors in the number or the names of arguments."""
WRONG_CALL = {"call-overload", "arg-type", "misc", "2345", "2769"}
"""Those that reject a call in other ways, such as for an argument that has moved up a place."""
MISSING_NAME = {"attr-defined", "union-attr", "name-defined", "2304", "2305", "2339", "2459",
                "2551", "2552", "2614", "2662", "2663", "2724", "18004"}  # fmt: skip
WRONG_OVERRIDE = {"override", "2416", "4113", "4117"}
OF_AN_IMPORT = re.compile(r"^Module |has no exported member")


class Fault(NamedTuple):
    """One error."""

    path: str
    line: int
    message: str
    code: str


def mypy(root: Path, folders: list[str]) -> set[Fault]:
    options = ["--check-untyped-defs", "--ignore-missing-imports", "--no-warn-unreachable"]
    options += ["--config-file=", "--explicit-package-bases", f"--cache-dir={root.parent / 'mypy'}"]
    return _faults(_MYPY, root, [sys.executable, "-m", "mypy", *options, *folders])


def tsc(root: Path, folders: list[str]) -> set[Fault]:
    # Later versions let a class with a computed method, such as rxjs's, have any member at all.
    program = npm_tools("typescript@5.6.3") / "node_modules/typescript/bin/tsc"
    found = (it for each in folders for it in (root / each).rglob("*"))
    files = [str(it.relative_to(root)) for it in found if it.suffix in (".ts", ".tsx")]
    return _faults(_TSC, root, ["node", str(program), *_TSC_OPTIONS.split(), *files])


def _faults(pattern: re.Pattern[str], root: Path, command: list[str]) -> set[Fault]:
    environment = os.environ | {"MYPYPATH": "src"}
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    faults = {Fault(path, int(line), *rest) for path, line, *rest in pattern.findall(done.stdout)}
    if (done.returncode and not faults) or any(it.code in ("syntax", "1005") for it in faults):
        raise RuntimeError(f"The checker did not finish: {done.stdout[-500:]}{done.stderr}")
    return faults
