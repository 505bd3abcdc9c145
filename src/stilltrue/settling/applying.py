"""Checking a reader's answer about one finding, and acting on it if it passes."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, TypedDict

from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.limits import check_text
from stilltrue.codebase_memory.record import Settling
from stilltrue.codebase_memory.review import RepeatError, Review, token_of
from stilltrue.errors import CodeGoneError, InvalidInputError, UnknownFindingError
from stilltrue.redaction import redact
from stilltrue.settling.answers import Answer
from stilltrue.settling.cases import FindingCase, make_case
from stilltrue.settling.corrections import checked_correction
from stilltrue.settling.tries import Tries
from stilltrue.settling.waiting import is_flagged, nothing_to_settle

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

Result = Literal["confirmed", "corrected", "retired", "unsure", "refused"]

_CHANGED = "The finding or its code is not as it was shown."
_MARGIN = re.compile(r"\s*(?:\d+\s*[:+-]|[-+])\s")
_SHORTEST_QUOTE = 3


class Outcome(TypedDict):
    """What came of the answer about one finding."""

    id: str
    result: Result
    reason: str
    """Why the answer was refused."""
    content: str
    quote: str
    correction: str
    correction_id: str


class Settler:
    """Applies one reader's answers, each in a transaction of its own."""

    def __init__(self, memory: "CodebaseMemory", by: str, *, dry_run: bool = False) -> None:
        self.memory = memory
        self.tries = Tries(memory.checkout, dry_run=dry_run)
        self._by = redact(check_text("--with", by))  # a command line may hold a key
        self._dry_run = dry_run

    def apply(self, id: str, answers: list[Answer], shown: FindingCase | None = None) -> Outcome:
        """Act on what was answered about a finding. `shown` is its case, if this run made that."""
        outcome = Outcome(
            id=id,
            result="refused",
            reason="",
            content="",
            quote="",
            correction="",
            correction_id="",
        )
        review, token = self.memory.review(), ""  # a new one, as the code may have been edited
        try:
            finding = review.reader.finding(review.reader.record(id))
            outcome["id"], outcome["content"] = finding["id"], finding["content"]
            token = token_of(review.reader, finding)
            answer = _the_one(answers)
            if not is_flagged(finding):
                raise InvalidInputError(nothing_to_settle(finding))
            if not (shown or "token" in answer):
                raise InvalidInputError("The answer has no token. Copy it from the case.")
            if answer.get("token", token) != token or (shown and shown.token != token):
                raise InvalidInputError(_CHANGED)
            if answer["verdict"] == "unsure":
                self.tries.note_unsure(finding["id"], token)
                outcome["result"] = "unsure"
            else:
                outcome["quote"] = self._checked_quote(review, finding, token, answer, shown)
                self._act(review, finding, token, answer, outcome)
        except (InvalidInputError, UnknownFindingError) as error:
            reason = error.cause if isinstance(error, CodeGoneError) else str(error)
            outcome["result"], outcome["reason"] = "refused", reason
            if token:
                self.tries.note_refusal(outcome["id"], token)
        return outcome

    def _checked_quote(
        self,
        review: Review,
        finding: Finding,
        token: str,
        answer: Answer,
        shown: FindingCase | None,
    ) -> str:
        quote, holds = answer.get("quote", ""), answer["verdict"] == "holds"
        if len(_unspaced(quote)) < _SHORTEST_QUOTE or not re.search(r"\w", quote):
            raise InvalidInputError("The answer quotes no code.")
        budgets = reversed(self.tries.budgets(finding["id"], token))
        for case in (make_case(review.reader, finding, budget) for budget in budgets):
            # The token covers the anchored code, and a case may show more than that.
            if shown and case.lines != shown.lines:
                raise InvalidInputError(_CHANGED)
            if found := _quoted_from(case.lines_today if holds else case.lines, quote):
                return redact(" ".join(found.split()))
            if _quoted_from(case.lines, quote):
                raise InvalidInputError("The quote is of removed code, which confirms nothing.")
            if shown:
                break
        raise InvalidInputError("The quote is not in the case's code.")

    def _act(
        self, review: Review, finding: Finding, token: str, answer: Answer, outcome: Outcome
    ) -> None:
        id, text = finding["id"], answer.get("correction", "").strip()
        settling = Settling(by=self._by, quote=outcome["quote"])
        if answer["verdict"] == "holds":
            outcome["result"] = "confirmed"
            if not self._dry_run:
                review.confirm(id, token, settling)
            return
        if text:
            draft = checked_correction(review.reader, self.memory.checkout, finding, text)
            draft = draft.with_settling(draft.created_at, settling)
            try:
                if not self._dry_run:
                    outcome["correction_id"] = review.replace(id, token, draft)["id"]
            except RepeatError:
                pass  # another finding says so already, and this one has only to end
            else:
                outcome["result"], outcome["correction"] = "corrected", draft.content
                return
        outcome["result"] = "retired"
        if not self._dry_run:
            review.retire(id, token, settling)


def _the_one(answers: list[Answer]) -> Answer:
    """Return the well-formed answer that a reader gave, without its empty keys."""
    if not answers:
        raise InvalidInputError("The reader gave no answer.")
    answer = {key: value for key, value in answers[-1].items() if value is not None}
    if answer.get("verdict") not in ("holds", "false", "unsure"):
        raise InvalidInputError('The verdict is not "holds", "false" or "unsure".')
    if any(each["verdict"] != answer["verdict"] for each in answers):
        raise InvalidInputError("The reader gave answers that disagree.")
    for key in ("token", "quote", "correction"):
        if not isinstance(answer.get(key, ""), str):
            raise InvalidInputError(f"The {key} is not text.")
    return answer


def _quoted_from(lines: Iterable[str], quote: str) -> str:
    """Return the quote, without a margin that was copied with it, if it is in one of the lines."""
    unspaced, margin = [_unspaced(line) for line in lines], _MARGIN.match(quote)
    for piece in (quote, quote[margin.end() :] if margin else ""):
        wanted = _unspaced(piece)
        if len(wanted) >= _SHORTEST_QUOTE and any(wanted in line for line in unspaced):
            return piece
    return ""


def _unspaced(text: str) -> str:
    return "".join(text.split())
