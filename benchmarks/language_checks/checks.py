"""The four measurements, made through the library's public calls."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from random import Random

from language_checks import edits
from language_checks.edits import Edit
from language_checks.functions import File, Function
from language_checks.subjects import Sources, write
from stilltrue import CodebaseMemory, Finding
from stilltrue.errors import InvalidInputError

Findings = dict[Function, str]
"""The id of the finding that is anchored to each function, and to nothing else."""

_IS_SET = r"(\w+)(?:\[.*?\])* *(?:(?:[-+*/|&^%?]*|<<|>>)=(?![=>])|\+\+|--)"
_SETS_A_FIELD = re.compile(rf"(?:\b(?:self|this)(?:\.|->)|@){_IS_SET}")
# A local's declaration has a word in front of its name, and so does not match.
_SETS_A_BARE_NAME = re.compile(rf"(?:^|[;{{)])\s*{_IS_SET}")
_HAVE_BARE_FIELDS = (".java", ".kt", ".cs", ".swift", ".cc", ".cpp", ".h", ".hpp")
_CALLED_UNNAMED = ("init", "deinit", "initialize", "subscript", "__construct", "invoke")


@dataclass
class Score:
    target: float
    total: int = 0
    failures: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if not self.total:
            return "not measured"
        passed = self.total - len(self.failures)
        figure = f"{passed}/{self.total} ({passed * 1000 // self.total / 10}%)"
        return figure if self.is_met else f"**{figure}**"

    @property
    def is_met(self) -> bool:
        return self.total > 0 and 1 - len(self.failures) / self.total >= self.target

    def count(self, passed: bool, failure: str) -> None:
        self.total += 1
        if not passed:
            self.failures.append(failure)


def anchor_all(memory: CodebaseMemory, functions: list[Function]) -> tuple[Score, Findings]:
    score, findings = Score(0.97), {}
    by_name: dict[tuple[str, str], Finding | str] = {}

    def store(path: str, symbol: str) -> Finding | str:
        """The finding on a symbol, or the reason that it was refused."""
        if (path, symbol) not in by_name:
            try:
                note = f"Note {len(by_name)}."
                stored = memory.store(note, file_path=path, symbols=[symbol])
                by_name[path, symbol] = memory.get(stored)
            except InvalidInputError as error:
                by_name[path, symbol] = str(error)[:160]
        return by_name[path, symbol]

    for function in functions:
        path, answers = function.file.path, []
        for spelling in _spellings(function):
            found = store(path, spelling)
            places = {} if isinstance(found, str) else _places(found, path)
            if symbol := _symbol_at(function, places):
                score.count(True, "")
                own = found if len(places) == 1 else store(path, symbol)
                if not isinstance(own, str) and len(_places(own, path)) == 1:
                    findings[function] = own["id"]
                break
            spans = (f"{name} is at {lines[0]}-{lines[-1]}" for name, lines in places.items())
            answers.append(found if isinstance(found, str) else ", ".join(spans))
        else:
            is_inner = any(each.holds(function) for each in function.file.functions)
            extent = f"{'inner, ' if is_inner else ''}ends at {function.end_line}"
            score.count(False, f"{function} ({extent}): {answers[0]}")
    return score, findings


def _spellings(function: Function) -> list[str]:
    """Its bare name, then with its type, for a method that has the name of a free function."""
    name = re.sub(r"^operator (?=\W)", "operator", function.name)  # ctags writes `operator ==`
    owner = re.split(r"[.:\\]", function.scope)[-1]
    return [name, *(owner + separator + name for separator in (".", "::", "#") if owner)]


def _places(finding: Finding, path: str) -> dict[str, range]:
    """Its lines in one file. A header or an extension may hold another part of a function."""
    return {
        place["symbol"]: range(place["line"], place["end_line"] + 1)
        for place in finding["anchors"]
        if place["path"] == path and place["line"] and place["end_line"]
    }


def _symbol_at(function: Function, places: dict[str, range]) -> str | None:
    """The anchor at the function's lines, else the one at an overload's."""
    overloads = [each for each in function.namesakes if each.scope == function.scope]
    for candidate in (function, *overloads):
        fitting = [symbol for symbol, lines in places.items() if _fits(candidate, lines)]
        if fitting:
            return min(fitting, key=lambda symbol: len(places[symbol]))
    return None


def _fits(function: Function, lines: range) -> bool:
    """Whether `lines` cover the function, and begin and end with it or with its namesakes."""
    if function.line not in lines or (function.end_line or function.line) not in lines:
        return False
    covered = [each for each in function.file.functions if each.line in lines]
    first = min(each.line for each in covered)
    namesakes = [each for each in covered if each.name == function.name]
    begins_well = any(each.line == first for each in namesakes)
    return begins_well and any(each.end_line in (None, lines[-1]) for each in namesakes)


def edit_meaning(memory: CodebaseMemory, findings: Findings, count: int, seed: int) -> Score:
    score = Score(1)
    for function, edit in islice(_edits_of(list(findings), Random(seed)), count):
        with _edited(memory, function.file, edit):
            status = memory.get(findings[function])["status"]
        score.count(
            status in ("stale", "suspect"), f"{function} is {status}{_show(function, edit)}"
        )
    return score


def edit_siblings(
    memory: CodebaseMemory, findings: Findings, functions: list[Function], count: int, seed: int
) -> Score:
    score, random = Score(1), Random(seed)
    for sibling, edit in _edits_of(functions, random):
        if score.total >= count:
            break
        others = _unrelated(sibling, edit, findings)
        if not others:
            continue
        # A wrong extent shows first in the nearest function.
        nearest = min(others, key=lambda each: abs(each.line - sibling.line))
        function = random.choice([nearest, random.choice(others)])
        with _edited(memory, sibling.file, edit):
            finding = memory.get(findings[function])
        verdict = f"{function} is {finding['status']}: {finding['reason']}"
        score.count(finding["status"] == "fresh", verdict + _show(sibling, edit))
    return score


def reformat(memory: CodebaseMemory, findings: Findings, rewritten: Sources) -> Score:
    score = Score(0.995)
    write(memory.root, rewritten)
    judged = {finding["id"]: finding for finding in memory.list_all()}
    for function, finding_id in findings.items():
        if function.file.path in rewritten:
            finding = judged[finding_id]
            verdict = f"{function} is {finding['status']}: {finding['reason']}\n{finding['diff']}"
            score.count(finding["status"] == "fresh", verdict)
    return score


def _edits_of(functions: list[Function], random: Random) -> Iterator[tuple[Function, Edit]]:
    """Edits of each kind in turn, with at most one of a kind for a function."""

    def of_kind(kind):
        for function in random.sample(functions, len(functions)):
            if possible := list(kind(function)):
                yield function, random.choice(possible)

    return filter(None, chain.from_iterable(zip_longest(*map(of_kind, edits.KINDS))))


def _unrelated(sibling: Function, edit: Edit, findings: Findings) -> list[Function]:
    """The anchored functions of its file that name neither it nor a function around or in it.

    Nor do they name a field that the edited line sets.
    """
    file = sibling.file
    edited = [
        each
        for each in file.functions
        if each is sibling or each.holds(sibling) or sibling.holds(each)
    ]
    names = {each.name.rstrip("?!=") for each in edited}
    if not all(name.isidentifier() and name not in _CALLED_UNNAMED for name in names):
        return []
    line = file.text.split("\n")[file.line_at(edit.start) - 1]
    names.update(_SETS_A_FIELD.findall(line))
    if file.path.endswith(_HAVE_BARE_FIELDS):
        names.update(_SETS_A_BARE_NAME.findall(line))
    return [each for each in file.functions if each in findings and not _names_any(each, names)]


def _names_any(function: Function, names: set[str]) -> bool:
    file = function.file
    for overload in function.namesakes:
        # Where the end is not known, it is before the next function.
        later = (each.line for each in file.functions if each.line > overload.line)
        last = overload.end_line or min(later, default=len(file.line_starts) - 1)
        text = file.text[file.line_starts[overload.line - 1] : file.line_starts[last]]
        if names & set(re.findall(r"\w+", text)):
            return True
    return False


@contextmanager
def _edited(memory: CodebaseMemory, file: File, edit: Edit) -> Iterator[None]:
    original = (memory.root / file.path).read_bytes()
    write(memory.root, {file.path: edit.applied_to(file.text)})
    try:
        yield
    finally:
        (memory.root / file.path).write_bytes(original)


def _show(function: Function, edit: Edit) -> str:
    file = function.file
    line = file.line_at(edit.start)
    before = file.text.split("\n")[line - 1].strip()
    after = edit.applied_to(file.text).split("\n")[line - 1].strip()
    return f"\n    line {line}, in {function.name}\n    - {before}\n    + {after}"
