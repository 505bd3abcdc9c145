"""Workflow commands, which GitHub Actions shows beside the lines of a pull request."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from typer import Option

from stilltrue.checkout.git import work_tree
from stilltrue.checkout.text import one_line, printable
from stilltrue.cli.output import show
from stilltrue.codebase_memory.rendering import shortened
from stilltrue.errors import InvalidInputError

Format = Annotated[
    Literal["text", "github"],
    Option("--format", help="With `github`, print annotations for GitHub Actions."),
]

_MOST_OF_A_LEVEL, _MESSAGE_LIMIT = 10, 4096  # GitHub's limits for one step
_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})


class Annotation(NamedTuple):
    """An error or a warning about some lines, a whole file, or with no path the repository."""

    is_error: bool
    title: str
    message: str
    path: str
    lines: tuple[int, int] | None


def refuse_two_formats(output_format: str, as_json: bool) -> None:
    if as_json and output_format != "text":
        raise InvalidInputError(f"Give either --json or --format {output_format}, not both.")


def annotate(annotations: Iterable[Annotation], root: Path) -> None:
    """Print as many as GitHub shows. It would drop the others, so they become lines of the log."""
    top = work_tree(root) or root  # GitHub reads paths from there, which may be above the root
    counts: Counter[str] = Counter()
    left_out = 0
    for each in annotations:
        level = "error" if each.is_error else "warning"
        counts[level] += 1
        path = (root / each.path).relative_to(top).as_posix() if each.path else ""
        if counts[level] <= _MOST_OF_A_LEVEL:
            print(_command(level, each._replace(path=path)))
        else:
            left_out += 1
            place = f"{path}:{each.lines[0]}" if each.lines else path
            show(one_line(f"{each.title} at {place or 'the repository'}: {each.message}"))
    if left_out:
        print(f"::notice::GitHub has no room for {left_out:,} more. The step's log has them.")


def _command(level: str, annotation: Annotation) -> str:
    """It is one line, so no text in it can start a command of its own."""
    properties = {}
    if annotation.path:
        properties["file"] = annotation.path
    if annotation.path and annotation.lines:
        properties["line"], properties["endLine"] = map(str, annotation.lines)
    properties["title"] = annotation.title
    listed = ",".join(
        f"{name}={printable(value).translate(_IN_PROPERTIES)}" for name, value in properties.items()
    )
    message = shortened(printable(annotation.message), _MESSAGE_LIMIT)
    return f"::{level} {listed}::{message.translate(_IN_MESSAGES)}"
