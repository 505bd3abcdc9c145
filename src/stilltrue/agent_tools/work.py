"""What an agent and its subagents have done, for the note before the agent stops.

It is kept apart from what they were told, which is lost when a context is compacted. A turn runs
from a prompt to the stop, so what the user edits between turns is not taken for the agent's work.
"""

import marshal
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.agent_tools.ledger import Ledger

if TYPE_CHECKING:
    from stilltrue.checkout.baseline import Baseline

_LEAST_STEPS, _LEAST_FILES_READ = 8, 3


class Work:
    def __init__(self, root: Path, session: str) -> None:
        self._ledger = Ledger(root, f"work of {session}")
        if self._ledger.get("start") is None:
            self._ledger.put("start", str(time.time()))

    @property
    def started_at(self) -> float:
        return float(self._ledger.get("start") or time.time())

    def begin_turn(self, root: Path) -> None:
        """Record the checkout, unless the last turn was interrupted and so goes on."""
        self._ledger.remove("held up")
        if not self._ledger.items("written"):
            self._ledger.put("turn", str(time.time()))
            self._take_baseline(root, time.time())

    def end_turn(self) -> None:
        """Let go of the turn's changes, so that none is raised twice."""
        roots = self.written_checkouts()
        self._ledger.remove("written")
        self._ledger.remove("tested")
        self._ledger.put("turn", str(time.time()))
        for root in roots:
            self._ledger.remove(f"touched {root}")
            self._take_baseline(root, time.time())

    def go_on_next_turn(self, is_unfinished: bool) -> bool:
        """Return whether the turn's changes are kept for the next turn's stop to check.

        They are kept for one more turn only, or changes too large to check would pile up.
        """
        was_kept = self._ledger.remove("kept")
        return is_unfinished and not was_kept and self._claim("kept")

    def was_kept(self) -> bool:
        return self._ledger.get("kept") is not None

    def note_read(self, file: Path) -> None:
        self._ledger.add("reads", str(file))

    def note_command(self) -> None:
        self._ledger.add("commands", "")

    def note_write(self, root: Path) -> None:
        """Note that the agent may have changed a checkout, or is about to."""
        if str(root) not in self._ledger.items("written"):
            self._ledger.add("written", str(root))
            if self.baseline(root) is None:
                began = float(self._ledger.get("turn") or self.started_at)
                self._take_baseline(root, began, is_late=True)

    def note_touched(self, root: Path, remark: str) -> None:
        """Note an edit's remark on a finding, for the stop to see whether it has been settled."""
        self._ledger.add(f"touched {root}", remark)

    def noted_touched(self, root: Path) -> list[str]:
        return self._ledger.items(f"touched {root}")

    def note_named(self, root: Path, keys: Iterable[str]) -> None:
        """Note the findings that a stop has named, so that no later stop does."""
        for key in keys:
            self._ledger.add(f"named {root}", key)

    def named_at_stop(self, root: Path) -> set[str]:
        return set(self._ledger.items(f"named {root}"))

    def note_tests_run(self) -> None:
        self._ledger.put("tested", str(time.time()))

    def note_code_edit(self) -> None:
        self._ledger.remove("tested")

    @property
    def tested_at(self) -> float | None:
        """When this turn's tests were last run, unless an edit tool has changed code since."""
        moment = self._ledger.get("tested")
        return float(moment) if moment else None

    def note_lint_too_slow(self) -> None:
        self._ledger.put("lint too slow", "")

    def was_lint_too_slow(self) -> bool:
        return self._ledger.get("lint too slow") is not None

    def written_checkouts(self) -> list[Path]:
        """List the checkouts that this turn may have changed, less any that has been removed."""
        roots = map(Path, dict.fromkeys(self._ledger.items("written")))
        return [root for root in roots if root.is_dir()]

    def baseline(self, root: Path) -> "Baseline | None":
        from stilltrue.checkout.baseline import Baseline

        saved = self._ledger.get_bytes(f"baseline {root}")
        return Baseline(*marshal.loads(saved)) if saved else None

    def has_investigated(self) -> bool:
        """Return whether the agent has read and run enough that it may have learned something."""
        reads = self._ledger.items("reads")
        steps = len(reads) + len(self._ledger.items("commands"))
        return steps >= _LEAST_STEPS and len(set(reads)) >= _LEAST_FILES_READ

    def claim_question(self) -> bool:
        """Return True once: the agent is asked only once what is worth keeping."""
        return self._claim("asked")

    def claim_stop(self) -> bool:
        """Return True if the agent may be held up now, which `was_held_up` then remembers."""
        return self._claim("held up")

    def was_held_up(self) -> bool:
        """Return whether the stop before this one was held up, and forget that it was."""
        return self._ledger.remove("held up")

    def _claim(self, key: str) -> bool:
        """A claim that cannot be recorded is refused, or the agent could be held up for ever."""
        return self._ledger.claim(key) and self._ledger.get(key) is not None

    def _take_baseline(self, root: Path, moment: float, *, is_late: bool = False) -> None:
        from stilltrue.checkout.baseline import take_baseline

        self._ledger.remove(f"baseline {root}")
        with deadline.attempt("record the work tree, so shell edits may go unnoticed", share=0.5):
            if baseline := take_baseline(root, moment, is_late=is_late):
                self._ledger.put(f"baseline {root}", marshal.dumps(tuple(baseline)))
