"""One run of `settle`: a few cases at a time to the reader, and its answers to the memory."""

from collections.abc import Callable, Iterable, Iterator

from stilltrue.errors import ReaderError, UnknownFindingError, warn
from stilltrue.redaction import redact
from stilltrue.settling.answers import Answer, answers_in, by_finding
from stilltrue.settling.applying import Outcome, Settler
from stilltrue.settling.cases import FindingCase
from stilltrue.settling.prompt import prompt_for
from stilltrue.settling.waiting import is_flagged, next_case

_SHOWN_OF_A_REPLY = 200
_MOST_CASES = 5
_MOST_CHARACTERS = 26_000
"""Of one prompt's cases. A small local model must be able to hold them."""


def batches(cases: Iterable[FindingCase]) -> list[list[FindingCase]]:
    made: list[list[FindingCase]] = []
    for case in cases:
        joined = [*made[-1], case] if made else []
        if 0 < len(joined) <= _MOST_CASES and sum(len(c.text) for c in joined) <= _MOST_CHARACTERS:
            made[-1] = joined
        else:
            made.append([case])
    return made


def ask(
    settler: Settler, cases: list[FindingCase], read: Callable[[str], str]
) -> Iterator[Outcome]:
    """Yield each finding's outcome once it is stored, so a run may be cut short at any point.

    The run ends with an error if `read` fails at once, or two prompts in a row get no answer.
    """
    is_first, has_failed = True, False
    while cases:
        unsure = []
        for batch in batches(cases):
            prompt = prompt_for(batch)
            try:
                reply, is_first = read(prompt), False
                answers, has_failed = _answers_to(prompt, reply), False
            except ReaderError as error:
                if is_first or has_failed:
                    raise
                warn(str(error))
                answers, has_failed = {}, True
            for case in batch:
                outcome = settler.apply(case.id, answers.get(case.id, []), case)
                if outcome["result"] != "unsure" or settler.tries.are_over(case.id, case.token):
                    yield outcome
                else:
                    unsure.append(case)
        cases = list(_with_more_code(settler, unsure))


def _answers_to(prompt: str, reply: str) -> dict[str, list[Answer]]:
    planted = answers_in(prompt)  # in a finding or its code, for the reader to repeat
    if answers := [each for each in answers_in(reply) if each not in planted]:
        return by_finding(answers)
    said = " ".join(redact(reply).split())[:_SHOWN_OF_A_REPLY]
    raise ReaderError(f"The reader's reply holds no answer: {said or 'it is empty.'}")


def _with_more_code(settler: Settler, cases: list[FindingCase]) -> Iterator[FindingCase]:
    reader = settler.memory.review().reader
    for case in cases:
        try:
            finding = reader.finding(reader.record(case.id))
        except UnknownFindingError:  # it has been forgotten meanwhile
            continue
        if is_flagged(finding):
            yield next_case(reader, finding, settler.tries)
