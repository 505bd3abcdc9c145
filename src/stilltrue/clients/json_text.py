"""Changing the values in a JSON text, with comments or without, and leaving the rest as it is."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from stilltrue.checkout.jsonc import COMMENT, STRING, STRING_OR_COMMENT, plain_json

_GAP = re.compile(rf"(?:\s++|{COMMENT})*+")
_SCALAR = re.compile(rf"{STRING}|[^\s,\]}}/]++")
_REST_OF_LINE = re.compile(rf"(?:[ \t]++|{COMMENT})*+(?=\r?\n)")
_INDENTED_KEY = re.compile(r'^[ \t]+(?=")', re.MULTILINE)


def parse(text: str) -> Any:
    """Return the value. A text with nothing but comments is an empty object.

    Raises:
        ValueError: The text is not JSON, even allowing for comments and trailing commas.
    """
    return json.loads(plain_json(text), object_pairs_hook=_without_repeats)


def edit(text: str, wanted: dict[str, Any], newline: str) -> str:
    """Return `text` changed to hold `wanted`, or "" if neither a value nor a comment is left."""
    if _skip_gap(text, 0) == len(text):
        text += newline if text.strip() and not text.endswith("\n") else ""
        text += "{}" + newline
    indent = _INDENTED_KEY.search(text)
    editor = _Editor(text, newline, indent[0] if indent else "  ")
    editor.change(_skip_gap(text, 0), parse(text), wanted)
    return "" if "".join(editor.text.split()) == "{}" else editor.text


def has_comment_in(text: str, keys: tuple[str, ...]) -> bool:
    """Whether there is a comment inside the value at these keys, which must exist."""
    start, value = _skip_gap(text, 0), parse(text)
    for key in keys:
        start, value = _scan(text, start).members[list(value).index(key)].value_start, value[key]
    return any(_comments(text[start : _scan(text, start).end]))


class _Member(NamedTuple):
    """Where a list's item is in the text, or an object's key with its value."""

    start: int
    value_start: int
    end: int
    comma: int | None


@dataclass
class _JsonValue:
    start: int
    end: int
    members: list[_Member] = field(default_factory=list)


@dataclass
class _Editor:
    """Taking a member out undoes exactly what adding it did, comma and white space included."""

    text: str
    newline: str
    indent: str

    def change(self, start: int, old: Any, new: Any) -> None:
        """Make the value at `start` equal to `new`."""
        if _canonical(old) == _canonical(new):
            return
        if type(old) is not type(new) or not isinstance(old, dict | list):
            self._replace(start, _scan(self.text, start).end, json.dumps(new, ensure_ascii=False))
        elif isinstance(old, dict):
            self._change_object(start, old, new)
        else:
            self._change_list(start, old, new)

    def _change_object(self, start: int, old: dict[str, Any], new: dict[str, Any]) -> None:
        for key in new:
            if key not in old:
                self._append(start, f"{json.dumps(key, ensure_ascii=False)}: ", new[key])
        members = _scan(self.text, start).members
        for index, key in reversed(list(enumerate(old))):  # so that earlier places stay valid
            if key in new:
                self.change(members[index].value_start, old[key], new[key])
            else:
                self._remove(start, index)

    def _change_list(self, start: int, old: list[Any], new: list[Any]) -> None:
        dropped = set(_dropped(old, new))
        kept = [item for index, item in enumerate(old) if index not in dropped]
        for index in sorted(dropped, reverse=True):
            self._remove(start, index)
        for index, item in enumerate(new):
            if index < len(kept):
                self.change(_scan(self.text, start).members[index].start, kept[index], item)
            else:
                self._append(start, "", item)

    def _append(self, start: int, label: str, value: Any) -> None:
        container = _scan(self.text, start)
        if not container.members:
            self._fill(container, label, value)
            return
        last = container.members[-1]
        place = last.end if last.comma is None else last.comma + 1
        margin = self._line_before(last.start)
        if margin.strip():  # the members share a line
            member = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            member = self._on_new_lines(margin, label, value)
            if remark := _REST_OF_LINE.match(self.text, place):
                place = remark.end()
        if last.comma is None:
            self._replace(place, place, member)
            self._replace(last.end, last.end, ",")
        else:
            self._replace(place, place, f"{member},")

    def _fill(self, container: _JsonValue, label: str, value: Any) -> None:
        """Give an empty container its first member, after any comments in it."""
        line = self._line_before(container.start)
        margin = line[: len(line) - len(line.lstrip())]
        member = self._on_new_lines(margin + self.indent, label, value)
        inside = self.text[container.start + 1 : container.end - 1]
        if inside.strip():
            place = container.start + 1 + len(inside.rstrip())
            self._replace(place, place, member)
        else:
            self._replace(container.start + 1, container.end - 1, member + self.newline + margin)

    def _remove(self, start: int, index: int) -> None:
        members = _scan(self.text, start).members
        member = members[index]
        if member.comma is not None:
            self._replace(member.comma, member.comma + 1, "")
        before = self.text[: member.start].rstrip(" \t")
        if before.endswith("\n"):
            above = before.removesuffix("\n").removesuffix("\r")
            if _REST_OF_LINE.match(self.text, member.end) or not _ends_in_line_comment(above):
                before = above
        after = self.text[member.end :]
        self.text = before + (after.lstrip(" ") if len(before) == start + 1 else after)
        if member.comma is None and index and (comma := members[index - 1].comma):
            self._replace(comma, comma + 1, "")

    def _on_new_lines(self, margin: str, label: str, value: Any) -> str:
        lines = json.dumps(value, indent=self.indent, ensure_ascii=False)
        return f"\n{label}{lines}".replace("\n", self.newline + margin)

    def _line_before(self, place: int) -> str:
        return self.text[self.text.rfind("\n", 0, place) + 1 : place]

    def _replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _scan(text: str, start: int) -> _JsonValue:
    """Find the end and the members of the value at `start`, in a text that `parse` accepts."""
    if scalar := text[start] not in "[{" and _SCALAR.match(text, start):
        return _JsonValue(start, scalar.end())
    members = []
    place = _skip_gap(text, start + 1)
    while text[place] not in "]}":
        value_start = place
        if text[start] == "{":
            colon = _skip_gap(text, _scan(text, place).end)
            value_start = _skip_gap(text, colon + 1)
        end = _scan(text, value_start).end
        following = _skip_gap(text, end)
        comma = following if text[following] == "," else None
        members.append(_Member(place, value_start, end, comma))
        place = following if comma is None else _skip_gap(text, comma + 1)
    return _JsonValue(start, place + 1, members)


def _skip_gap(text: str, place: int) -> int:
    gap = _GAP.match(text, place)
    return gap.end() if gap else place


def _comments(text: str) -> Iterator[re.Match[str]]:
    return (match for match in STRING_OR_COMMENT.finditer(text) if not match[1])


def _ends_in_line_comment(text: str) -> bool:
    return any(each.end() == len(text) and each[0].startswith("//") for each in _comments(text))


def _dropped(old: list[Any], new: list[Any]) -> Iterator[int]:
    """Yield the places of the items that have gone, as opposed to those that have changed."""
    matcher = SequenceMatcher(None, [*map(_canonical, old)], [*map(_canonical, new)], False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield from range(old_start + new_end - new_start, old_end)


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):  # programs differ in which of the two they take
        raise ValueError("a key is there twice")
    return table
