"""One thing that a change puts at risk."""

from typing import Literal, TypedDict, get_args

RemarkKind = Literal["broken", "undoes", "contradicts", "touches", "calls", "instruction"]
KINDS: tuple[RemarkKind, ...] = get_args(RemarkKind)
"""The kinds of remark, most urgent first."""


class Remark(TypedDict):
    """What is at risk, and the line to look at."""

    kind: RemarkKind
    path: str
    line: int
    message: str
    finding: str
    """The id of the finding that it is about, or ""."""
    commit: str
    """The whole hash of the commit that it is about, or ""."""


def remark(
    kind: RemarkKind, path: str, line: int, message: str, *, finding: str = "", commit: str = ""
) -> Remark:
    """Make a remark, which need not be about any finding or commit."""
    return Remark(kind=kind, path=path, line=line, message=message, finding=finding, commit=commit)
