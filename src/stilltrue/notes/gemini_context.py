"""The names of Gemini CLI's instruction files, which its settings can change."""

import os
from contextlib import suppress
from pathlib import Path

from stilltrue.checkout.jsonc import parse_json

_SETTINGS = ".gemini/settings.json"


def settings_files(root: Path) -> list[Path]:
    """Return the project's settings and the user's, of which the first takes precedence."""
    home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    return [root / _SETTINGS, Path(home, _SETTINGS)]


def context_file_names(root: Path) -> list[str]:
    """Return the names in `context.fileName`, which is one name or a list of them."""
    for file in settings_files(root):
        with suppress(OSError, ValueError, LookupError, TypeError):  # then it sets none
            setting = parse_json(file.read_text("utf-8-sig"))["context"]["fileName"]
            listed = setting if isinstance(setting, list) else [setting]
            if names := [name.strip() for name in listed if isinstance(name, str) and name.strip()]:
                return names
    return ["GEMINI.md"]
