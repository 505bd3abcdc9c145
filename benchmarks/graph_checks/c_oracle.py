"""What a C or C++ project's compiler includes, and which functions its objects take from others."""

import json
import re
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from graph_checks.spelled_calls import Call

_FUNCTION = re.compile(r"([\w:]+)(?:\[abi:\w+\])?(?:\(.*)?")


def linked_calls(root: Path, files: list[str]) -> set[Call]:
    """Return the functions that one object defines and another needs, whose source spells them."""
    homes, callers = defaultdict(set), defaultdict(set)
    for source, command in _compilations(root):
        built = root.parent / "object.o"
        if _output([*command, "-w", "-O0", "-c", "-o", str(built)]) is None:
            print("  did not compile:", source)
            continue
        symbols = _output(["nm", "--demangle", "--extern-only", str(built)]) or ""
        for kind, symbol in re.findall(r" ([TU]) (.*)", symbols):
            (homes if kind == "T" else callers)[symbol].add(source)
    calls = set()
    for symbol in homes.keys() & callers.keys():
        if function := _FUNCTION.fullmatch(symbol):
            *owners, name = function[1].split("::")
            dotted = ".".join([*(each for each in owners if each[0].isupper()), name])
            for caller in callers[symbol]:
                if re.search(rf"\b{name}\b", (root / caller).read_text("utf-8")):
                    calls.update(Call(home, dotted, caller) for home in homes[symbol])
    return calls


def included(root: Path) -> set[tuple[str, str]]:
    """Return each source with each file of the project that `gcc -MM` lists for it."""
    return {
        (source, path.relative_to(root).as_posix())
        for source, command in _compilations(root)
        for word in (_output([*command, "-MM"]) or "").split()
        if (path := Path(word).resolve()).is_relative_to(root) and path.is_file()
        if path != root / source
    }


def _compilations(root: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield each source that is built, with its command but for the output."""
    if not (root / "CMakeLists.txt").exists():  # c-algorithms needs no more than these options
        for file in sorted(root.rglob("*.c")):
            command = ["gcc", f"-I{root}/src", f"-I{root}/test", "-DALLOC_TESTING", str(file)]
            yield file.relative_to(root).as_posix(), command
        return
    build = root.parent / "build"
    if (root / "third_party/googletest").is_dir():  # LevelDB's submodule is the system's instead
        (root / "third_party/googletest/CMakeLists.txt").write_text(
            "".join(f"add_library({it} INTERFACE)\n" for it in ("gtest", "gmock", "gtest_main"))
        )
    options = (
        "-DLEVELDB_BUILD_BENCHMARKS=OFF",
        "-DCMAKE_CXX_STANDARD=17",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
    )
    subprocess.run(["cmake", "-S", root, "-B", build, *options], check=True, capture_output=True)
    entries = json.loads((build / "compile_commands.json").read_bytes())
    for file, command in {entry["file"]: entry["command"] for entry in entries}.items():
        words = shlex.split(command)
        yield Path(file).relative_to(root).as_posix(), [*words[: words.index("-o")], file]


def _output(command: list[str]) -> str | None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return None if done.returncode else done.stdout
