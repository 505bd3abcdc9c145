"""How release d468662 made the files beside this one, which are never regenerated.

PYTHONPATH=<d468662>/src:. python make.py <URL of an empty PostgreSQL database>
"""

import sys
import tempfile
from pathlib import Path

from stilltrue import CodebaseMemory
from tests.codebase_memory.format_1_corrections.make import dump

FOLDER = Path(__file__).parent
CODEBASE = "languages"
ANSWERS = {
    "how long does a login last": "A session expires after thirty minutes.",
    "соединение падает по таймауту": "После трёх попыток возникает таймаут соединения",
    "समय सीमा": "तीन प्रयासों के बाद कनेक्शन की समय सीमा समाप्त होती है",
}

if __name__ == "__main__":
    for database in (FOLDER / "findings.db", sys.argv[1]):
        with (
            tempfile.TemporaryDirectory() as root,
            CodebaseMemory(CODEBASE, root=root, database=database) as memory,
        ):
            memory.store_many({"content": text} for text in ANSWERS.values())
    (FOLDER / "findings.sql").write_text(dump(sys.argv[1]), "utf-8")
