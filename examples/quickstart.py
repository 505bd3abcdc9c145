"""The three tools, called as a model would call them, on a copy of stilltrue's own source.

Needs no key. The first run downloads the embedding model (23 MB).
"""

import shutil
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

    with CodebaseMemory(root=root, database=Path(scratch, "findings.db")) as memory:
        _, dispatch = make_claude_tools(memory, ImportGraph.from_directory(root))

        def call(why: str, tool: str, **arguments: str) -> None:
            print(f">>> {tool}  # {why}\n{dispatch(tool, arguments)}")

        note = "`shared_start` stops at the shortest path, since it passes strict=False to zip."
        call("an agent notes what it learned", "store_finding", content=note, file_path=PATHS)
        question = "what if one of the zipped paths is shorter?"
        call(question, "recall_findings", query=question)
        call("what would an edit break?", "impact_analysis", file_path=PATHS, symbol="shared_start")

        file = root / PATHS
        file.write_text(file.read_text("utf-8").replace("strict=False", "strict=True"), "utf-8")
        call("the same question, after an edit", "recall_findings", query=question)
