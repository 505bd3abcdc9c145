"""Callers, tests and speed of the import graph in the languages that the engine's queries read.

    uv run benchmarks/impact_languages.py [LANGUAGE ...] [--only callers,tests,speed]

A language is an entry in `SUBJECTS`. PHP needs `phpunit` and Xdebug, Ruby needs
test-unit, and C and C++ need gcc, CMake, GoogleTest and GoogleMock.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import corpora
from graph_checks import c_oracle, php_oracle, ruby_oracle
from graph_checks.spelled_calls import Call, spelled_calls

from stilltrue import ImportGraph, StilltrueError


class Subject(NamedTuple):
    repository: str
    commit: str
    suffixes: tuple[str, ...]
    grammar: str
    """An expression for its tree-sitter grammar, which starts with the module's name."""
    own_name: str
    """A word that each copy of the project changes, so that the copies' namespaces differ."""
    calls: Callable[[Path, list[str]], set[Call]] = spelled_calls
    """The oracle. It is given a copy of the repository, and its source files."""
    breakages: Callable[[Path, random.Random], Iterator[tuple[str, set[str]]]] | None = None
    """Break one file after another, and yield each with the test files that then fail."""
    included: Callable[[Path], set[tuple[str, str]]] | None = None
    """List each source with each file that the compiler reads for it."""


SUBJECTS = {
    "php": Subject(
        "twigphp/Twig",
        "9d15f0ac07f44dc4217883ec6ae02fd555c6f71d",
        (".php",),
        "tree_sitter_php.language_php()",
        "Twig",
        php_oracle.traced_calls,
        php_oracle.breakages,
    ),
    "csharp": Subject(
        "serilog/serilog",
        "60935b4d7abad71cf6157b45a10f5c3c65ead527",
        (".cs",),
        "tree_sitter_c_sharp.language()",
        "Serilog",
    ),
    "swift": Subject(
        "apple/swift-argument-parser",
        "2f77f2fccb6e84fecff338c37b199e33e7dfd119",
        (".swift",),
        "tree_sitter_swift.language()",
        "ArgumentParser",
    ),
    "ruby": Subject(
        "ruby/rake",
        "474500ab2eec41ef28068e18e30f84fa412a098f",
        (".rb",),
        "tree_sitter_ruby.language()",
        "Rake",
        ruby_oracle.traced_calls,
        ruby_oracle.breakages,
    ),
    "c": Subject(
        "fragglet/c-algorithms",
        "23d453792ed89a28ed7d2c8d4311a4d9f7822edd",
        (".c", ".h"),
        "tree_sitter_c.language()",
        "list",
        c_oracle.linked_calls,
        included=c_oracle.included,
    ),
    "cpp": Subject(
        "google/leveldb",
        "78a352f47ed6c1e9d750545e9b242289185b87e1",
        (".c", ".cc", ".h"),
        "tree_sitter_cpp.language()",
        "leveldb",
        c_oracle.linked_calls,
        included=c_oracle.included,
    ),
}
_TEST_AFFIX = re.compile(r"^(?:test_rake|test|spec)[_-]|(?:Tests?|_test|_spec|_unittest)$")
_BUILD = "from stilltrue import ImportGraph", "ImportGraph.from_directory(root).stats()"
_PARSE = """
parser = Parser(Language({grammar}))
for folder, folders, names in os.walk(root):
    folders[:] = [name for name in folders if name != ".git"]
    for name in names:
        if name.endswith({suffixes}):
            parser.parse(pathlib.Path(folder, name).read_bytes())
"""
_TIMED = """
import os, pathlib, sys, time
{}
root, start = pathlib.Path(sys.argv[1]), time.process_time()
{}
print(time.process_time() - start + os.times().children_user + os.times().children_system)
"""


def callers(subject: Subject, root: Path, options: argparse.Namespace) -> str:
    """Count the calls from other files that spell the name, and those that `uses` lists."""
    graph, calls = ImportGraph.from_directory(root), subject.calls(root, _sources(subject, root))
    definitions = sorted({call[:2] for call in calls})
    counts: Counter[str] = Counter()
    for home, symbol in random.Random(1).sample(definitions, min(options.sample, len(definitions))):
        try:
            uses = graph.uses(home, symbol)
        except StilltrueError:  # a definition that was not found has no listed callers
            uses = []
        for call in sorted(call for call in calls if call[:2] == (home, symbol)):
            found = [use for use in uses if use.path == call.caller and use.kind != "import"]
            counts.update(all=1, listed=bool(found), certain=any(use.certain for use in found))
            if not found and options.failures:
                print("  missed:", *call)
    return f"{_share(counts['listed'], counts['all'])} listed, {counts['certain']} as certain"


def tests(subject: Subject, root: Path, options: argparse.Namespace) -> str:
    """Count the files whose own test, which is the one named after them, is in the first three."""
    graph, files = ImportGraph.from_directory(root), _sources(subject, root)
    own: dict[str, set[str]] = {}
    for file in files:
        if _TEST_AFFIX.search(stem := Path(file).stem):
            own.setdefault(_TEST_AFFIX.sub("", stem), set()).add(file)
    tested = [file for file in files if Path(file).stem in own]
    missed = [f for f in tested if own[Path(f).stem].isdisjoint(graph.select_tests([f]).tests[:3])]
    if options.failures and missed:
        print("  missed:", *missed)
    return _share(len(tested) - len(missed), len(tested))


def breakages(subject: Subject, root: Path, options: argparse.Namespace) -> str:
    """Count the failing test files that the list leaves out, under 20 breakages."""
    if subject.breakages is None:
        return "no suite is run"
    graph, counts = ImportGraph.from_directory(root), Counter[str]()
    for _, (file, failing) in zip(
        range(20), subject.breakages(root, random.Random(1)), strict=False
    ):
        chosen = graph.select_tests([file]).tests
        counts.update(runs=1, failing=len(failing), chosen=len(chosen))
        if left_out := failing.difference(chosen):
            counts["left out"] += len(left_out)
            print("  left out for", file, *sorted(left_out))
    return (
        f"{counts['left out']} of {counts['failing']} failing files left out in {counts['runs']} "
        f"breakages; on average {counts['chosen'] / counts['runs']:.0f} of "
        f"{graph.stats()['tests']} test files chosen"
    )


def includes(subject: Subject, root: Path, options: argparse.Namespace) -> str:
    """Count the files that the compiler reads for a source, and that the graph leads to from it."""
    if subject.included is None:
        return "no compiler is asked"
    graph, pairs = ImportGraph.from_directory(root), subject.included(root)
    missed = [pair for pair in pairs if not (graph.contains(pair[1]) and graph.why(*pair))]
    if options.failures and missed:
        print("  missed:", *missed)
    return _share(len(pairs) - len(missed), len(pairs))


def speed(subject: Subject, root: Path, options: argparse.Namespace) -> str:
    """Compare a cold build's CPU time with only parsing, at one and at ten times the size."""
    imports = f"from tree_sitter import Language, Parser; import {subject.grammar.split('.')[0]}"
    parse = imports, _PARSE.format(grammar=subject.grammar, suffixes=subject.suffixes)
    figures, builds = [], []
    with TemporaryDirectory() as large:
        for number in range(10):
            _copy_renamed(subject, root, Path(large), number)
        for folder in (root, Path(large)):
            for command in ("init", "add ."):  # as projects are. Elsewhere, listing files is slower
                subprocess.run(
                    ["git", *command.split()], cwd=folder, capture_output=True, check=True
                )
            runs = [
                (_seconds(_BUILD, folder), _seconds(parse, folder)) for _ in range(options.runs)
            ]
            build, parsing = map(min, zip(*runs, strict=True))
            builds.append(build)
            size = len(_sources(subject, folder))
            figures.append(f"{size} files {build:.2f} s, {build / parsing:.2f}x parsing")
    return f"{'; '.join(figures)}; grows {builds[1] / builds[0]:.1f}x"


def _copy_renamed(subject: Subject, root: Path, target: Path, number: int) -> None:
    old, new = subject.own_name, f"{subject.own_name}{number}"
    for path in filter(Path.is_file, root.rglob("*")):
        copy = target / f"copy{number}" / str(path.relative_to(root)).replace(old, new)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def _seconds(code: tuple[str, str], root: Path) -> float:
    with TemporaryDirectory() as cache:
        command = [sys.executable, "-c", _TIMED.format(*code), str(root)]
        return float(subprocess.check_output(command, env=os.environ | {"STILLTRUE_CACHE": cache}))


def _sources(subject: Subject, root: Path) -> list[str]:
    paths = (path for path in root.rglob("*") if path.suffix in subject.suffixes)
    return sorted(path.relative_to(root).as_posix() for path in paths)


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / max(whole, 1):.1%})"


def main() -> None:
    checks = {check.__name__: check for check in (callers, tests, breakages, includes, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(SUBJECTS))
    parser.add_argument("--only", default=",".join(checks))
    parser.add_argument("--checkouts", type=Path, help="a folder of clones, by repository name")
    parser.add_argument("--sample", type=int, default=150, help="how many definitions to ask about")
    parser.add_argument("--runs", type=int, default=3, help="how often to time each side")
    parser.add_argument("--failures", action="store_true", help="print each miss")
    options = parser.parse_args()
    for language in options.languages:
        subject = SUBJECTS[language]
        if options.checkouts:
            clone = options.checkouts / Path(subject.repository).name
        else:
            clone = corpora.git_clone(f"https://github.com/{subject.repository}", subject.commit)
        with TemporaryDirectory() as scratch:
            os.environ["STILLTRUE_CACHE"] = f"{scratch}/cache"
            root = Path(scratch).resolve() / "project"
            shutil.copytree(clone, root, ignore=shutil.ignore_patterns(".git"))
            for name in options.only.split(","):
                print(f"{language} {name}: {checks[name](subject, root, options)}", flush=True)


if __name__ == "__main__":
    main()
