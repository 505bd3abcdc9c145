"""The Markdown that an instruction file brings in with `@docs/rules.md`."""

import posixpath
import re

_CODE = re.compile(r"^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)|`[^`\n]+`", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s\0])+\.md)\b")


def imported_by(path: str, text: str) -> list[str]:
    """Return the paths that a file imports, which may not exist. An `@` in code imports nothing."""
    names = _IMPORT.findall(_CODE.sub(" ", text)) if "@" in text else []
    folder = posixpath.dirname(path)
    paths = (posixpath.normpath(posixpath.join(folder, n.replace("\\ ", " "))) for n in names)
    return [each for each in paths if not each.startswith(("/", "../"))]
