"""The public surface, and what importing it costs."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from importlib.metadata import packages_distributions
from pathlib import Path

import stilltrue

PUBLIC = [
    "CodebaseMemory",
    "Edge",
    "Finding",
    "History",
    "ImportGraph",
    "PathError",
    "StilltrueError",
    "StilltrueWarning",
    "Tool",
    "ToolResult",
    "Toolkit",
    "UnknownFindingError",
    "User",
    "define_tool",
    "make_tools",
    "to_anthropic",
    "to_gemini",
    "to_openai",
    "to_openai_responses",
]
HEAVY = (
    "numpy",
    "onnx",
    "onnxruntime",
    "pydantic",
    "tree_sitter",
    "anthropic",
    "mcp",
    "psycopg",
    "typer",
)


def loaded_by(program, folder):
    report = "import sys; print(*sys.modules)"
    command = [sys.executable, "-c", f"{program}\n{report}"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return set(done.stdout.split()).intersection(HEAVY)


def test_the_public_names_are_these():
    assert stilltrue.__all__ == PUBLIC
    assert [getattr(stilltrue, name).__name__ for name in PUBLIC] == PUBLIC


def test_the_version_is_that_of_the_project():
    manifest = Path(__file__).parents[1] / "pyproject.toml"
    assert stilltrue.__version__ == tomllib.loads(manifest.read_text("utf-8"))["project"]["version"]


def test_the_specs_load_no_grammar_and_no_scanner(tmp_path):
    program = "import sys, stilltrue.languages.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert "stilltrue.languages.go" in loaded.split()
    assert not re.findall(r"stilltrue\.languages\.\w+\.\w+|tree_sitter|importlib\.metadata", loaded)


def test_reading_findings_on_unchanged_code_loads_nothing_heavy(memory, repo):
    repo.write({"a.py": "def load_user():\n    pass\n"})
    memory.store("load_user is slow.", file_path="a.py")
    opened = "from stilltrue import CodebaseMemory, ImportGraph; memory = CodebaseMemory()\n"
    assert loaded_by(f"{opened}assert memory.anchored_in('a.py')", repo.root) == set()
    assert {"onnx", "onnxruntime"} & set(loaded_by(f"{opened}memory.recall('slow')", repo.root))


def test_no_two_classes_have_the_same_name():
    package, homes = Path(stilltrue.__file__).parent, defaultdict(list)
    for file in package.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(file.relative_to(package).as_posix())
    assert homes["CodebaseMemory"] == ["codebase_memory/memory.py"]
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def imported_packages(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_package_that_is_imported_is_declared():
    def normalised(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    manifest = Path(__file__).parents[1] / "pyproject.toml"
    project = tomllib.loads(manifest.read_text("utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    declared = {normalised(each) for group in groups for each in group}
    files, providers = Path(stilltrue.__file__).parent.rglob("*.py"), packages_distributions()
    imported = {name for file in files for name in imported_packages(file)}
    assert "tomlkit" in imported
    assert [
        name
        for name in sorted(imported - sys.stdlib_module_names)
        if declared.isdisjoint(map(normalised, providers.get(name, [name])))
    ] == []
