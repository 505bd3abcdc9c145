"""Workflow commands, which GitHub Actions shows beside the lines of a pull request."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from stilltrue.checkout.git import work_tree
from stilltrue.checkout.text import printable
from stilltrue.errors import InvalidInputError

Format = Annotated[
    Literal["text", "github"],
    Option("--format", help="With `github`, print annotations for GitHub Actions."),
]

_LEVELS = {"contradicted": "error", "stale": "error"}
_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})


def refuse_two_formats(output_format: str, as_json: bool) -> None:
    if as_json and output_format != "text":
        raise InvalidInputError(f"Give either --json or --format {output_format}, not both.")


def annotate(
    status: str,
    title: str,
    message: str,
    root: Path,
    path: str | None = None,
    lines: tuple[int, int] | None = None,
) -> None:
    """Print one annotation. It is one line, so no text in it can start a command of its own."""
    properties = {}
    if path:  # GitHub reads it from the repository's top, which may be above the root
        properties["file"] = (root / path).relative_to(work_tree(root) or root).as_posix()
    if path and lines:
        properties["line"], properties["endLine"] = map(str, lines)
    properties["title"] = title
    listed = ",".join(
        f"{name}={printable(value).translate(_IN_PROPERTIES)}" for name, value in properties.items()
    )
    level = _LEVELS.get(status, "warning")
    print(f"::{level} {listed}::{printable(message).translate(_IN_MESSAGES)}")
