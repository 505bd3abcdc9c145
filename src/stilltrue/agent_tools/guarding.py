"""What `guard` tells an agent: the remarks on each edit, and what is left of them at the stop."""

import json
from functools import partial

from stilltrue import deadline
from stilltrue.agent_tools import guidance
from stilltrue.agent_tools.checkouts import OpenCheckout
from stilltrue.agent_tools.edited_files import text_before_edit
from stilltrue.agent_tools.graphs import current
from stilltrue.agent_tools.ledger import Ledger
from stilltrue.agent_tools.remark_lines import format_remarks
from stilltrue.agent_tools.room import Room
from stilltrue.agent_tools.testing import tests_to_run
from stilltrue.agent_tools.work import Work
from stilltrue.checkout.text import one_line
from stilltrue.codebase_memory.rendering import grounds
from stilltrue.guard.broken import BrokenSearch
from stilltrue.guard.change import Change, change_after, change_of_file
from stilltrue.guard.engine import remarks_on
from stilltrue.guard.remark import KINDS, Remark
from stilltrue.languages.registry import language_of

_TO_SETTLE = ("contradicts", "touches")
_MOST_COUNTED = 5
_ROOM_AROUND_REMARKS = 1000  # for the heading, the counts and the advice
_MOST_EXPLAINED = 3  # evidence is long, and slow to gather


class Guarding:
    """Runs `guard` on one checkout for one agent, and remembers what it has said."""

    def __init__(
        self, checkout: OpenCheckout, told: Ledger, work: Work, room: Room, can_store: bool
    ) -> None:
        self._memory, self._graph = checkout
        self._root = self._memory.root
        self._told, self._work, self._can_store = told, work, can_store
        self._room = room
        self._failures: list[str] = []
        self._other_uses: dict[tuple[str, str], int] = {}

    def after_edit(self, path: str) -> str:
        """Give the remarks on the latest edit of a file that the agent has not had yet."""
        remarks: list[Remark] = []
        with deadline.attempt(f"check the edit of {path} (`stilltrue guard` does)"):
            deadline.check()
            with deadline.needing(path), text_before_edit(self._told, self._root, path) as earlier:
                change = change_of_file(self._memory.checkout, path, earlier.text)
                remarks = self._remarks_on(change)
                if _has_new_syntax_error(change, path):
                    earlier.keep()  # half done, so the edit that mends it is judged with it
                    remarks = [each for each in remarks if each["kind"] != "broken"]
                    self._other_uses = {}
        for each in remarks:
            if each["kind"] in _TO_SETTLE:
                self._work.note_touched(self._root, json.dumps(each))
        said = set(self._told.items(f"remarks {self._root}"))
        news: dict[str, Remark] = {}
        for key, each in self._keys(remarks):
            if key not in said:
                news.setdefault(key, each)
        text, shown = self._format(list(news.values()))
        for key in _keys_of(shown, news):
            self._told.add(f"remarks {self._root}", key)
        can_settle = self._can_store and any(each["kind"] in _TO_SETTLE for each in shown)
        text = _lines(
            text and "Your edit puts these at risk:",
            text,
            self._counts_of_uses(any(each["kind"] == "broken" for each in remarks)),
            guidance.RECHECK if can_settle else "",
            *self._failures,
        )
        return self._room.take(text)

    def before_stop(self) -> str:
        """Name what the turn has left broken, undone or unsettled, and the tests to run first."""
        change, remarks, tests = None, [], ""
        with deadline.attempt("check this turn's changes (`stilltrue guard` does)", share=0.75):
            if baseline := self._work.baseline(self._root):
                change = change_after(self._root, baseline)
                remarks = self._remarks_on(change)
        text = ""
        with deadline.attempt("see which findings are still unsettled", share=0.5):
            text = self._still_open(remarks)
        with deadline.attempt("choose the tests to run (`stilltrue tests --first 10` does)"):
            if change and self._graph is not None:
                tests = tests_to_run(change, self._graph, self._work.tested_at)
        return self._room.take("\n\n".join(filter(None, [_lines(text, *self._failures), tests])))

    def _format(
        self, remarks: list[Remark], evidence: dict[str, list[str]] | None = None
    ) -> tuple[str, list[Remark]]:
        """Return the lines that fit in the reply, and the remarks that they show."""
        text, shown = format_remarks(remarks, evidence, self._room.left - _ROOM_AROUND_REMARKS)
        if remarks and not shown:
            self._room.cuts += 1
        return text if shown else "", shown

    def _remarks_on(self, change: Change) -> list[Remark]:
        graph = None if self._graph is None else partial(current, self._graph)
        broken = BrokenSearch(change, graph)
        self._other_uses = broken.other_callers
        return remarks_on(change, self._memory, self._note_failure, broken, follows_calls=False)

    def _counts_of_uses(self, has_broken: bool) -> str:
        """Count the uses of each new signature that are not surely broken, once for each."""
        if self._room.left < _ROOM_AROUND_REMARKS:
            return ""
        counts = [
            f"`{one_line(name)}` has {count:,} {'other ' * has_broken}use{'s' * (count > 1)}"
            for (path, name), count in list(self._other_uses.items())[:_MOST_COUNTED]
            if self._told.claim(f"counted {self._root / path} {name}")
        ]
        advice = ", which may or may not fit its new signature (impact_analysis lists them)."
        return "; ".join(counts) + advice if counts else ""

    def _note_failure(self, task: str, error: Exception) -> None:
        from stilltrue.redaction import redact

        if self._told.claim(f"failed to {task}"):
            self._failures.append(
                one_line(f"stilltrue failed to {task}: {redact(str(error))[:200]}")
            )

    def _still_open(self, remarks: list[Remark]) -> str:
        # Git cannot tell what became of a file that it ignores, but the edit's hook could.
        noted: list[Remark] = [*map(json.loads, reversed(self._work.noted_touched(self._root)))]
        touched = [each for each in [*remarks, *noted] if each["kind"] in _TO_SETTLE]
        left = [each for each in remarks if each["kind"] in ("broken", "undoes", "instruction")]
        unsettled: dict[str, Remark] = {}
        evidence: dict[str, list[str]] = {}
        if touched and self._can_store:
            survey = self._memory.survey()
            findings = survey.findings({each["finding"] for each in touched})
            stale = {each["id"]: each for each in findings if each["status"] == "stale"}
            named, firsts = self._work.named_at_stop(self._root), dict[str, Remark]()
            for each in touched:
                if each["finding"] in stale:
                    firsts.setdefault(each["finding"], each)
            keyed = self._keys(list(firsts.values()))
            unsettled = {key: each for key, each in keyed if key not in named}
            first = [stale[each["finding"]] for each in [*unsettled.values()][:_MOST_EXPLAINED]]
            with deadline.attempt("say what changed under each stale finding"):
                evidence = {each["id"]: grounds(each) for each in survey.with_evidence(first)}
        left = sorted([*left, *unsettled.values()], key=lambda each: KINDS.index(each["kind"]))
        text, shown = self._format(left, evidence)
        self._work.note_named(self._root, _keys_of(shown, unsettled))
        return _lines(
            text and "This conversation's changes have left these open:",
            text,
            guidance.SETTLE if unsettled else "",
        )

    def _keys(self, remarks: list[Remark]) -> list[tuple[str, Remark]]:
        """Pair each remark with what makes another a repeat. Confirming a finding makes it news."""
        ids = {each["finding"] for each in remarks} - {""}
        anchored_at = self._memory.survey().anchored_at(ids) if ids else {}

        def key(each: Remark) -> str:
            if each["finding"]:
                return f"{each['kind']} {each['finding']} {anchored_at.get(each['finding'])}"
            return each["commit"] or f"{each['path']}:{each['line']} {each['message']}"

        return [(key(each), each) for each in remarks]


def _keys_of(shown: list[Remark], by_key: dict[str, Remark]) -> list[str]:
    identities = set(map(id, shown))
    return [key for key, each in by_key.items() if id(each) in identities]


def _has_new_syntax_error(change: Change, path: str) -> bool:
    if not change.paths or not language_of(path):
        return False
    then, now = change.index_before.outline(path), change.index_after.outline(path)
    return bool(now and now.has_errors and then and not then.has_errors)


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
