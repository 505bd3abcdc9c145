"""The graph's edges against each language's own tools."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora

from stilltrue import ImportGraph
from stilltrue.checkout import Checkout, decode
from stilltrue.languages.imports import LAZY, MENTIONED, TYPE_ONLY
from stilltrue.languages.python.scanner import scan
from stilltrue.languages.registry import language_of

HERE = Path(__file__).parent
EXCALIDRAW = "https://github.com/excalidraw/excalidraw", "4872083c044491b6d5c96ae134a75464f96d6831"
FLASK_EXAMPLES = ["examples/tutorial", "examples/javascript", "examples/celery/src"]
PYTHON_CORPORA = [
    # How to fetch it, its name and version, and the `sys.path` that its own test runs set up.
    # An entry after a colon is only for the files in the folder before it.
    (corpora.sdist, "django", "5.2.7", [".", "tests:tests"]),
    (corpora.sdist, "sympy", "1.14.0", ["."]),
    (corpora.sdist, "flask", "3.1.2", ["src", "tests:tests/test_apps", *FLASK_EXAMPLES]),
    (corpora.sdist, "pytest", "8.4.2", ["src"]),
    (corpora.wheel, "homeassistant", "2026.12.2", ["."]),
]


def node_tools() -> Path:
    return corpora.npm_tools("typescript@5.9.3", "dependency-cruiser@17.3.1") / "node_modules"


def rxjs() -> Path:
    return corpora.npm_package("rxjs", "7.8.2") / "src"


def python() -> None:
    # homeassistant is written in syntax that only the newest `ast` reads.
    interpreter = ["uv", "run", "--quiet", "--no-project", "--python=3.14", "python", "-I"]
    for fetch, name, version, sys_path in PYTHON_CORPORA:
        root = fetch(name, version)
        with TemporaryDirectory() as copy:  # without the files that .gitignore leaves out
            for path in Checkout(root).files():
                if path.endswith((".py", ".pyi")):
                    Path(copy, path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(root / path, Path(copy, path))
            oracle = json.loads(_output([*interpreter, HERE / "python_oracle.py", copy, *sys_path]))
        _compare(f"{name} {version}", root, {path: its["imports"] for path, its in oracle.items()})
        differing = [p for p, its in oracle.items() if _scanned(root, p) != its["statements"]]
        print(f"    scanner and ast differ on {len(differing)} files", *differing)


def _scanned(root: Path, path: str) -> list:
    return [
        [module, list(names), line, bool(flags & TYPE_ONLY), bool(flags & LAZY)]
        for module, names, line, flags in scan(path, decode((root / path).read_bytes()))
        if not flags & MENTIONED
    ]


def typescript() -> None:
    for name, root in (("rxjs 7.8.2", rxjs()), ("excalidraw", corpora.git_clone(*EXCALIDRAW))):
        compare_with_typescript(name, root)


def compare_with_typescript(name: str, root: Path) -> None:
    files = Checkout(root).files()
    sources = [path for path in files if language_of(path) == language_of("a.ts")]
    command = ["node", HERE / "typescript_oracle.cjs", node_tools() / "typescript", root]
    oracle = json.loads(_output(command, input=json.dumps(sources)))
    # TypeScript resolves no style sheets or images, so edges to those are not compared.
    _compare(name, root, oracle, {*sources, *(path for path in files if path.endswith(".json"))})


def go() -> None:
    """On the go command's own module, which comes with it and needs no download."""
    root = Path(_output(["go", "env", "GOROOT"]).strip(), "src", "cmd").resolve()
    fields = "Dir,ImportPath,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles"
    fields += ",Imports,TestImports,XTestImports"
    environment = {**os.environ, "GOTOOLCHAIN": "local", "GOPROXY": "off"}
    command = ["go", "list", "-e", "-deps", "-pgo=off", f"-json={fields}", "./..."]
    listing = _output(command, cwd=root, env=environment)
    packages = json.loads("[" + listing.replace("}\n{", "},{") + "]")
    packages = [found for found in packages if Path(found["Dir"]).resolve().is_relative_to(root)]

    def files(package: dict, *kinds: str) -> list[str]:
        folder = Path(package["Dir"]).resolve().relative_to(root)
        return [(folder / name).as_posix() for kind in kinds for name in package.get(kind, [])]

    # `go list` gives the imports of a package's files together, and for this platform alone.
    code = {package["ImportPath"]: files(package, "GoFiles", "CgoFiles") for package in packages}
    groups = {"Imports": ("GoFiles", "CgoFiles"), "TestImports": ("TestGoFiles",)}
    groups["XTestImports"] = ("XTestGoFiles",)
    compiled = {file for members in code.values() for file in members}
    graph, expected, actual = ImportGraph.from_directory(root), set(), set()
    for package in packages:
        for imports, kinds in groups.items():
            key = f"{package['ImportPath']} {imports}"
            for name in package.get(imports, []):
                members = code.get(name) or code.get(f"cmd/vendor/{name}", [])
                expected |= {(key, file) for file in members}
            found = {f for member in files(package, *kinds) for f in graph.dependencies(member)}
            actual |= {(key, file) for file in found & compiled}
    version = re.search(r"go[\d.]+", _output(["go", "version"]))[0]
    _report(f"{version} cmd", len(compiled), expected, actual)


def _compare(name: str, root: Path, oracle: dict[str, list[str]], among: set | None = None) -> None:
    graph = ImportGraph.from_directory(root)
    expected = {(path, file) for path, files in oracle.items() for file in files if file != path}
    actual = {(path, file) for path in oracle for file in graph.dependencies(path)}
    if among is not None:
        expected, actual = ({e for e in edges if e[1] in among} for edges in (expected, actual))
    _report(name, len(oracle), expected, actual)


def _report(name: str, files: int, expected: set, actual: set) -> None:
    right = len(expected & actual)
    print(
        f"{name}: {files:,} files, {len(expected):,} edges, "
        f"precision {right / len(actual):.4f}, recall {right / len(expected):.4f}"
    )
    for label, edges in (("extra", actual - expected), ("missed", expected - actual)):
        for importer, imported in sorted(edges):
            print(f"    {label}: {importer} -> {imported}")


def _output(command: list, **options) -> str:
    program = shutil.which(command[0])
    if program is None:
        raise SystemExit(f"This check needs {command[0]} on the PATH.")
    return subprocess.check_output([program, *command[1:]], encoding="utf-8", **options)
