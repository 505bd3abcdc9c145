"""What `lint` reports about one statement."""

from typing import Literal, TypedDict

from stilltrue.checkout.text import one_line

Status = Literal["stale", "suspect", "unverified"]
WORST_FIRST: tuple[Status, ...] = ("stale", "suspect", "unverified")


class Alarm(TypedDict):
    """A statement that is outdated, may be, or could not be judged."""

    file: str
    line: int
    end_line: int
    text: str
    """The statement's lines, as the file has them, but for any secret."""
    reference: str
    """The path, name, task or version at fault. Of several, it is the first of the worst."""
    status: Status
    reason: str
    """What became of each reference at fault, and in which commit."""


def worst_first(alarms: list[Alarm]) -> list[Alarm]:
    """Sort alarms by status, and keep their order within each."""
    return sorted(alarms, key=lambda alarm: WORST_FIRST.index(alarm["status"]))


def format_alarm(alarm: Alarm) -> str:
    """Return an alarm as one line that is safe to print: `FILE:LINE STATUS: REASON`."""
    return one_line(f"{alarm['file']}:{alarm['line']} {alarm['status']}: {alarm['reason']}")
