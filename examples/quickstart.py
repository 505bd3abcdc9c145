"""The three tools, called as a model would call them, and `guard`, on a copy of this source.

Needs git, and no key. The first run downloads the embedding model (23 MB).
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from stilltrue import CodebaseMemory, ImportGraph
from stilltrue.integrations.claude_tools import make_claude_tools

PROJECT = Path(__file__).resolve().parent.parent
PATHS = "src/stilltrue/checkout/paths.py"

with TemporaryDirectory() as scratch:
    root = Path(scratch, "stilltrue")
    for folder in ("src", "tests"):
        shutil.copytree(PROJECT / folder, root / folder, ignore=shutil.ignore_patterns("*.pyc"))
    author = ["-c", "user.name=Quickstart", "-c", "user.email=quickstart@example.com"]
    git = ["git", *author, "-c", "commit.gpgsign=false", "-c", f"core.hooksPath={scratch}"]
    for command in (["init"], ["add", "."], ["commit", "--message=Copy the source"]):
        subprocess.run([*git, *command], cwd=root, check=True, capture_output=True)

    database = Path(scratch, "findings.db")
    with CodebaseMemory(root=root, database=database) as memory:
        graph = ImportGraph.from_directory(root)
        _, dispatch = make_claude_tools(memory, graph)

        def call(why: str, tool: str, **arguments: str) -> None:
            print(f">>> {tool}  # {why}\n{dispatch(tool, arguments)}")

        call("what would an edit break?", "impact_analysis", file_path=PATHS, symbol="shared_start")
        note = "`shared_start` stops at the shortest path, since it passes strict=False to zip."
        call("an agent notes what it learned", "store_finding", content=note, file_path=PATHS)
        question = "what if one of the zipped paths is shorter?"
        call(question, "recall_findings", query=question)

    source = (root / PATHS).read_text("utf-8").replace("strict=False", "strict=True")
    source = source.replace("def shared_start(", "def shared_start(top: str, ")
    (root / PATHS).write_text(source, "utf-8")
    print("$ stilltrue guard  # after adding a parameter and making zip strict", flush=True)
    guard = [sys.executable, "-m", "stilltrue", "guard", "--database", database, "--root", root]
    subprocess.run(guard, check=True)
