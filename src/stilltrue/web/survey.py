"""Every finding with its verdict, kept between pages where judging them all takes a while."""

import threading
import time

from stilltrue.codebase_memory import CodebaseMemory, Finding

MOST_JUDGED_FOR_EACH_PAGE = 200
_SECONDS_KEPT = 60


class Survey:
    def __init__(self, memory: CodebaseMemory) -> None:
        self._memory = memory
        self._lock = threading.Lock()
        self._by_id: dict[str, Finding] = {}
        self._taken_at = 0.0
        self.is_kept = False

    @property
    def age(self) -> float:
        """In seconds."""
        return time.time() - self._taken_at

    def findings(self, *, any_age: bool = False) -> list[Finding]:
        with self._lock:
            if not self.is_kept or not (any_age or self.age < _SECONDS_KEPT):
                self._by_id = {
                    finding["id"]: finding for finding in self._memory.list_all(evidence=False)
                }
                self._taken_at = time.time()
                self.is_kept = len(self._by_id) > MOST_JUDGED_FOR_EACH_PAGE
            return list(self._by_id.values())

    def note(self, finding: Finding) -> Finding:
        """Take in a verdict that was just given, so that no list contradicts it."""
        with self._lock:
            if finding["replaced_by"]:
                self._by_id.pop(finding["id"], None)
            else:
                self._by_id[finding["id"]] = finding
        return finding

    def drop(self, id: str) -> None:
        with self._lock:
            self._by_id.pop(id, None)
