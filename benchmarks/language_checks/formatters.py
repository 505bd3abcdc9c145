"""Each language's usual formatter, set to another width than projects use."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import corpora


class Formatter(NamedTuple):
    label: str
    program: str
    """What must be on PATH."""
    rewrite: Callable[[Path, list[str]], None]
    """Formats the given files of a folder in place."""


def _rustfmt(root: Path, paths: list[str]) -> None:
    # Given a path, rustfmt would look for the test modules, which are not copied.
    command = ["rustfmt", "--edition=2024", "--config=max_width=60"]
    for path in paths:
        source = (root / path).read_bytes()
        done = subprocess.run(command, cwd=root, input=source, stdout=subprocess.PIPE, check=True)
        (root / path).write_bytes(done.stdout)


def _clang_format(root: Path, paths: list[str]) -> None:
    style = "--style={BasedOnStyle: LLVM, ColumnLimit: 60}"
    subprocess.run(["clang-format", "-i", style, *paths], cwd=root, check=True)


def _prettier(plugin: str, version: str) -> Callable[[Path, list[str]], None]:
    def rewrite(root: Path, paths: list[str]) -> None:
        tools = corpora.npm_tools("prettier@3", f"{plugin}@{version}")
        program = tools / "node_modules/prettier/bin/prettier.cjs"
        options = [f"--plugin={plugin}", "--no-config", "--print-width=60", "--log-level=warn"]
        files = [root / path for path in paths]
        subprocess.run(["node", program, "--write", *options, *files], cwd=tools, check=True)

    return rewrite


def _ktfmt(root: Path, paths: list[str]) -> None:
    command = ["ktfmt", "--kotlinlang-style", *paths]
    subprocess.run(command, cwd=root, capture_output=True, check=True)


def _csharpier(root: Path, paths: list[str]) -> None:
    (root / ".csharpierrc").write_text('{"printWidth": 60}')
    command = ["dotnet-csharpier", "format", "--no-cache", "--skip-validation", "."]
    subprocess.run(command, cwd=root, stdout=subprocess.DEVNULL, check=True)


def _rubocop(root: Path, paths: list[str]) -> None:
    settings = "AllCops: {TargetRubyVersion: 3.1, NewCops: disable}\nLayout/LineLength: {Max: 60}\n"
    (root / ".rubocop.yml").write_text(settings)
    command = ["rubocop", "--fix-layout", "--cache=false", "--fail-level=fatal", *paths]
    subprocess.run(command, cwd=root, stdout=subprocess.DEVNULL, check=True)


RUSTFMT = Formatter("rustfmt at 60", "rustfmt", _rustfmt)
CLANG_FORMAT = Formatter("clang-format at 60", "clang-format", _clang_format)
PRETTIER_JAVA = Formatter("prettier-java at 60", "npm", _prettier("prettier-plugin-java", "2.11.0"))
PRETTIER_PHP = Formatter("prettier-php at 60", "npm", _prettier("@prettier/plugin-php", "0.26.0"))
KTFMT = Formatter("ktfmt at 100", "ktfmt", _ktfmt)
CSHARPIER = Formatter("CSharpier at 60", "dotnet-csharpier", _csharpier)
RUBOCOP = Formatter("RuboCop layout at 60", "rubocop", _rubocop)
