"""An earlier commit that mended something: what it did to the code, why, and its tests."""

from collections.abc import Iterator
from functools import cached_property

from stilltrue import deadline
from stilltrue.checkout.objects import Objects
from stilltrue.checkout.patches import FilePatch, Patch
from stilltrue.checkout.text import one_line
from stilltrue.guard.undoes.difference import Difference, Repair, outermost
from stilltrue.guard.undoes.edit import FileEdit
from stilltrue.history.changes import is_product_code
from stilltrue.history.lines import words_in
from stilltrue.history.messages import describe, reason, tells_of_a_fix
from stilltrue.languages.cases import Case
from stilltrue.languages.outline import Outline
from stilltrue.languages.reading import outline_of
from stilltrue.languages.registry import language_of
from stilltrue.redaction import redact

_MOST_ADDED_LINES = 300
_MOST_TEST_FILES, _MOST_TESTS_NAMED = 10, 3


class Fix:
    """A commit that may be a fix. Its files are parsed only when they are asked about.

    Args:
        objects: Read at the top of the repository, where the commit's paths start.
    """

    def __init__(self, patch: Patch, objects: Objects) -> None:
        self.id, self._files, self._objects = patch.id, patch.files or [], objects
        self._message = patch.message
        self._code = [file for file in self._files if is_product_code(file.path)]
        is_small = sum(len(file.added) for file in self._code) <= _MOST_ADDED_LINES
        self.is_fix = is_small and tells_of_a_fix(patch.message)
        self._repairs: dict[str, Repair | None] = {}

    def is_taken_back(self, edit: FileEdit, lines: list[int]) -> bool:
        """Return whether an edit, which removes some of its lines, reverses its work in a file."""
        words = words_in(edit.old_text_of(lines).encode(errors="replace"))
        for file in self._code:
            is_theirs = len(words & words_in(file.hunks)) >= len(words) / 2
            if is_theirs and (repair := self._repair(file)) and edit.takes_back(repair, lines):
                # A helper that it added is rightly removed once nothing needs it.
                others = filter(None, map(self._repair, self._code))
                return repair.is_in_definitions or not any(it.is_in_definitions for it in others)
        return False

    def _repair(self, file: FilePatch) -> Repair | None:
        if file.path not in self._repairs:
            old, new = self._outlines(file)
            self._repairs[file.path] = _repair_between(old, new) if old and new else None
        return self._repairs[file.path]

    @cached_property
    def summary(self) -> str:
        """Its hash, subject, tests and reason. The reason is last, so it cannot pass for ours."""
        description = describe(self._message)
        subject = description.subject.replace('"', "'")
        said = f'{self.id:.7} "{subject}"'
        tests: list[str] = []
        with deadline.attempt(f"find the tests of {self.id:.7}"):
            tests = [f"`{each}`" for each in self._added_tests()]
        if tests:
            if rest := len(tests[_MOST_TESTS_NAMED:]):
                tests[_MOST_TESTS_NAMED:] = [f"and {rest} more"]
            said += f", which is tested by {', '.join(tests)}"
        why = reason(description)
        return one_line(f"{said}. > {why}" if why else f"{said}.")

    def _added_tests(self) -> Iterator[str]:
        """Yield its new test cases, or else the test files that it added to."""
        files = [file for file in self._files if file.added and language_of(file.path)]
        files.sort(key=lambda file: file in self._code)  # in Rust, code holds its own tests
        for file in files[:_MOST_TEST_FILES]:
            old, new = (_cases(file.path, outline) for outline in self._outlines(file))
            known = {case.names for case in old}
            for case in new:
                if case.names and case.names not in known:
                    yield redact(case.id)
            if file not in self._code and any(known) and known.issuperset(c.names for c in new):
                yield file.path

    def _outlines(self, file: FilePatch) -> tuple[Outline | None, Outline | None]:
        return self._outline(f"{self.id}^", file.old_path), self._outline(self.id, file.path)

    def _outline(self, commit: str, path: str) -> Outline | None:
        deadline.check()
        text = self._objects.text_at(commit, path)
        return None if text is None else outline_of(path, text)


def _repair_between(old: Outline, new: Outline) -> Repair | None:
    pairs = [
        (each, now)
        for name, each in old.definitions.items()
        if each.kind != "class" and (now := new.definitions.get(name)) and each.lines != now.lines
    ]
    olds, news = outermost([each for each, _ in pairs]), outermost([each for _, each in pairs])
    difference = Difference.between(olds, news)
    if not (is_in_definitions := bool(difference.size)):
        olds, difference = [old.whole], Difference.between([old.whole], [new.whole])
    earlier = {token for each in olds for token in each.tokens}
    return Repair(difference, is_in_definitions, earlier) if difference.size else None


def _cases(path: str, outline: Outline | None) -> list[Case]:
    language = language_of(path)
    if not (outline and language and language.case_support):
        return []
    return language.case_support().find(path, outline)
