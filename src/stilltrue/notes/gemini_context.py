"""The names of Gemini CLI's instruction files, which its settings can change."""

import json
import os
from pathlib import Path

from stilltrue.checkout import decode
from stilltrue.checkout.jsonc import plain_json
from stilltrue.errors import warn

_SETTINGS = ".gemini/settings.json"


def settings_files(root: Path) -> list[Path]:
    """Return the project's settings and the user's, of which the first takes precedence."""
    home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    return [root / _SETTINGS, Path(home, _SETTINGS)]


def context_file_names(root: Path) -> list[str]:
    """Return the names in `context.fileName`, which is one name or a list of them."""
    for file in settings_files(root):
        try:
            setting = json.loads(plain_json(decode(file.read_bytes())))["context"]["fileName"]
        except (FileNotFoundError, NotADirectoryError, LookupError, TypeError):  # it sets none
            continue
        except (OSError, ValueError, RecursionError) as error:
            warn(
                f"{file} cannot be read ({error}), so any `context.fileName` in it is not checked."
            )
            continue
        listed = setting if isinstance(setting, list) else [setting]
        if names := [name.strip() for name in listed if isinstance(name, str) and name.strip()]:
            return names
    return ["GEMINI.md"]
