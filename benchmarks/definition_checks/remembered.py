"""An oracle's answers, kept with the corpora because they are slow to get."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import corpora


def remembered(name: str, questions: dict[str, object], ask: Callable[[list], list]) -> dict:
    """The answers by key. `ask` gets those of the questions that no earlier run has put."""
    file = corpora.cached(name, _empty_folder) / "answers.json"
    answers = json.loads(file.read_bytes()) if file.exists() else {}
    if new := [key for key in questions if key not in answers]:
        answers |= zip(new, ask([questions[key] for key in new]), strict=True)
        # Renamed into place, since another run may be reading the file.
        draft = file.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(answers))
        draft.replace(file)
    return answers


def _empty_folder(scratch: Path) -> Path:
    (folder := scratch / "empty").mkdir()
    return folder
