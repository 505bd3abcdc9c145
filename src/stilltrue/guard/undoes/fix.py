"""An earlier commit that mended something: what it did to the code, why, and its tests."""

from collections.abc import Iterator
from functools import cached_property

from stilltrue import deadline
from stilltrue.checkout.objects import Objects
from stilltrue.checkout.patches import FilePatch, Patch
from stilltrue.checkout.text import one_line
from stilltrue.guard.undoes.difference import Difference, Repair, outermost
from stilltrue.history.changes import is_product_code
from stilltrue.history.messages import describe, is_fix, reason
from stilltrue.languages.cases import Case
from stilltrue.languages.outline import Outline
from stilltrue.languages.reading import outline_of
from stilltrue.languages.registry import language_of
from stilltrue.redaction import redact

_MOST_ADDED_LINES, _MOST_FILES = 300, 12
_MOST_TEST_FILES, _MOST_TESTS_NAMED = 10, 3


class Fix:
    """A commit that may be a fix. Its files are parsed only when they are asked about.

    Args:
        objects: Read at the top of the repository, where the commit's paths start.
    """

    def __init__(self, patch: Patch, objects: Objects) -> None:
        self.id, self._files, self._objects = patch.id, patch.files or [], objects
        self._description = describe(patch.message)
        self._code = [file for file in self._files if is_product_code(file.path)]
        added = sum(len(file.added) for file in self._code)
        is_small = added <= _MOST_ADDED_LINES and len(self._code) <= _MOST_FILES
        self.is_fix = is_small and is_fix(self._description)

    @cached_property
    def repairs(self) -> list[Repair]:
        """What it did to each file that was there before."""
        outlines = map(self._outlines, self._code)
        found = [each for old, new in outlines if old and new and (each := _repair(old, new))]
        return [each for each in found if each.is_in_definitions] or found

    @cached_property
    def summary(self) -> str:
        """Its hash, subject, tests and reason. The reason is last, so it cannot pass for ours."""
        subject = self._description.subject.replace('"', "'")
        said = f'{self.id:.7} "{subject}"'
        if tests := [f"`{each}`" for each in self._added_tests()]:
            if rest := len(tests[_MOST_TESTS_NAMED:]):
                tests[_MOST_TESTS_NAMED:] = [f"and {rest} more"]
            said += f", which added the test{'s' * (len(tests) > 1)} {', '.join(tests)}"
        why = reason(self._description.body)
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


def _repair(old: Outline, new: Outline) -> Repair | None:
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
