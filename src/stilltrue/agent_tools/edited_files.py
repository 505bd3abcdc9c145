"""The text that a file had before an agent's edit, kept between the hooks around that edit."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from stilltrue.agent_tools.ledger import Ledger
from stilltrue.checkout import Checkout
from stilltrue.checkout.git import is_ignored
from stilltrue.languages.registry import language_of

_NO_FILE = "\0"  # which no text holds


class EarlierText:
    """What a file held before an edit."""

    def __init__(self, text: str | None) -> None:
        self.text = text
        """None if there was no such file, or if it is not known."""
        self.is_kept = False

    def keep(self) -> None:
        """Have the next edit compared with this text too."""
        self.is_kept = True


def note_text(told: Ledger, root: Path, path: str) -> None:
    """Keep a file's text for its next edit. An ignored file such as `.env` is never copied."""
    is_kept = told.get(_key(root, path, "kept")) is not None
    if not is_kept and (language_of(path) or not is_ignored(root, path)):
        text = Checkout(root).read_text(path)
        told.put(_key(root, path, "text"), _NO_FILE if text is None else text)


@contextmanager
def text_before_edit(told: Ledger, root: Path, path: str) -> Iterator[EarlierText]:
    """Give a file's text as it was last noted, or else committed. Afterwards, note today's."""
    noted = told.get(_key(root, path, "text"))
    earlier = EarlierText(_committed(root, path) if noted is None else noted)
    if noted == _NO_FILE:
        earlier.text = None
    yield earlier
    if earlier.is_kept:
        told.claim(_key(root, path, "kept"))
    else:
        told.remove(_key(root, path, "kept"))
        note_text(told, root, path)  # some hosts have no hook before an edit


def _committed(root: Path, path: str) -> str | None:
    from stilltrue.checkout.clone import MissingHistoryError
    from stilltrue.checkout.history import Ancestry

    with closing(Ancestry(root)) as history, suppress(MissingHistoryError):
        return history.read("HEAD", path) or None
    return None


def _key(root: Path, path: str, kind: str) -> str:
    return f"{kind} {root / path}"
