"""The findings that exist now, each with its verdict as soon as there is one.

Which findings exist is read for every page. A verdict is kept until its finding or a file behind
it changes. When many are wanted at once, a thread works them out while pages show its progress.
"""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from stilltrue.codebase_memory.listing import Judged, Listed, Summary
from stilltrue.codebase_memory.review import Review
from stilltrue.errors import collect_warnings

MOST_JUDGED_FOR_EACH_PAGE = 200
SECONDS_KEPT = 60
"""A verdict can also turn on a file that it has never read, such as one that its code moved to."""
_BATCH = 20


class PageContents(NamedTuple):
    """What one page is made from."""

    findings: list[Summary]
    waiting: int
    """How many are still to be judged, for the first time or again."""
    is_kept: bool
    """Whether verdicts are reused from earlier pages."""


class BackgroundSurvey:
    def __init__(self) -> None:
        self._state = threading.Condition()
        self._kept: dict[str, Judged] = {}
        self._expired: set[str] = set()
        self._renewed_at = 0.0
        self._waiting: list[Listed] = []
        self._review: Review | None = None
        self._requests = 0
        self._is_working = False
        self._failure: Exception | None = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Hold the thread back while a page is made, since the two would share one processor."""
        with self._state:
            self._requests += 1
        try:
            yield
        finally:
            with self._state:
                self._requests -= 1
                self._state.notify_all()

    def listing(self, review: Review, at_once: Collection[str] = ()) -> PageContents:
        """List the findings. Those whose ids are in `at_once` are judged before it returns."""
        with self._state:
            failure, self._failure = self._failure, None
        if failure:
            raise failure
        listed = review.listed()
        is_kept = len(listed) > MOST_JUDGED_FOR_EACH_PAGE
        with self._state:
            earlier = self._kept if is_kept else {}
            kept = self._kept = {
                each.id: known
                for each in listed
                if (known := earlier.get(each.id)) and review.is_current(known, each)
            }
            if time.monotonic() - self._renewed_at > SECONDS_KEPT:
                self.expire()
            current = self._kept.keys() - self._expired
        due = [each for each in listed if each.id not in current]
        due.sort(key=lambda each: (each.id in kept, each.file_path))
        is_few = len(due) <= MOST_JUDGED_FOR_EACH_PAGE
        self._judge(review, due if is_few else [e for e in listed if e.id in at_once])
        waiting = [] if is_few else [each for each in due if each.id not in at_once]
        self._hand_over(review, waiting)
        findings = [
            kept[each.id].summary if each.id in kept else each.unchecked() for each in listed
        ]
        return PageContents(findings, len(waiting), is_kept)

    def hurry(self, ids: Collection[str]) -> None:
        """Judge these findings before the others that are waiting."""
        with self._state:
            self._waiting.sort(key=lambda each: each.id not in ids)

    def expire(self) -> None:
        """Have every finding judged again. Its verdict is shown until then."""
        with self._state:
            self._expired, self._renewed_at = set(self._kept), time.monotonic()

    def _judge(self, review: Review, listed: list[Listed]) -> None:
        judged = review.judge(listed)
        with self._state:
            self._kept.update((each.summary.id, each) for each in judged)
            self._expired.difference_update(each.summary.id for each in judged)

    def _hand_over(self, review: Review, waiting: list[Listed]) -> None:
        with self._state:
            self._review, self._waiting = review, waiting
            if waiting and not self._is_working:
                self._is_working = True
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        try:
            with collect_warnings():  # each page gives its own
                while batch := self._next_batch():
                    self._judge(*batch)
        except Exception as error:  # the next page reports it, as if it had done the judging
            with self._state:
                self._failure, self._is_working = error, False

    def _next_batch(self) -> tuple[Review, list[Listed]] | None:
        with self._state:
            self._state.wait_for(lambda: not self._requests)
            batch, self._waiting = self._waiting[:_BATCH], self._waiting[_BATCH:]
            self._is_working = bool(batch)
            self._renewed_at = time.monotonic()  # from the end of a pass, so that a long one ends
            return (self._review, batch) if self._review and batch else None
