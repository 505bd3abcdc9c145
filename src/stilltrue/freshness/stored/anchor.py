"""Anchors as they are stored, and verdicts on them."""

# ruff: noqa: RUF012 (an anchor is never changed, so its empty defaults can be shared)

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from hashlib import blake2b
from itertools import chain
from json import dumps, loads
from typing import Any, Literal, NamedTuple, TypedDict, TypeGuard, cast, get_args

from stilltrue.freshness.stored.packing import unpacked
from stilltrue.freshness.stored.schemes import format_1_scheme, is_known
from stilltrue.freshness.stored.withheld import has_placeholder, is_copy_of

SET_VERSION = 2
"""The layout of a set. A new language, key or way of hashing needs no new version."""
READABLE_VERSIONS = (1, SET_VERSION)
"""Version 1 has no schemes."""

RESOLVER_VERSION = 1
"""Raise it in a release that finds other uses in the same code. Formats 1 and 2 have none."""
GUESSED = "?"
"""The `via` of a use that only matches a name, or that may run in place of what was named."""

_MAX_SETS = 16
_MAX_SETS_CHARACTERS = 1_000_000

Status = Literal["fresh", "suspect", "stale", "unverified"]
Kind = Literal["function", "constant", "class", "file", "folder", "path", "unreadable"]
_KINDS = get_args(Kind)
_STORED_KEYS = {"identical_siblings": "twins"}
"""The fields of an anchor that are stored under another name."""
_FIELD_NAMES = {key: name for name, key in _STORED_KEYS.items()}
_USE_KEYS = ("uses", "indirect_uses")
REFINING_KEYS = ("surroundings", "indirect_uses", "siblings")
"""The keys that only sharpen a verdict. Version 1 holds them beside its anchors, in `refining`."""


class RecordedUse(NamedTuple):
    """What a name in the anchored code stood for."""

    path: str
    """"" for something outside the repository."""
    symbol: str
    fingerprint: str
    via: str
    """The import that brought it in, as written."""

    @property
    def location(self) -> tuple[str, str]:
        return self.path, self.symbol

    @property
    def is_guessed(self) -> bool:
        return self.via == GUESSED


class Anchor(NamedTuple):
    path: str
    kind: Kind
    symbol: str = ""
    fingerprint: str = ""
    lines: tuple[int, int] | None = None
    source: str = ""
    """Redacted. Of a long class or file, only the lines with identifiers that the finding names."""
    is_excerpt: bool = False
    named: dict[str, str] = {}
    """Of a class or file: for each identifier in the finding, a hash of the lines that hold it."""
    members: dict[str, str] = {}
    """Of a class or file: a short hash of each definition in it, to tell which one changed."""
    bases: str = ""
    """Of a method: the fingerprint of its class's bases."""
    uses: dict[str, RecordedUse] = {}
    digests: dict[str, str] = {}
    """Of every file that was read for this anchor. While they hold, nothing needs parsing."""
    lookalikes: list[str] = []
    """Files that already resembled this code, and so cannot be where it moved."""
    is_common: bool = False
    """Too many files define this name for it to show where the code moved."""
    identical_siblings: list[str] = []
    """Definitions beside it that were the same but for their name, and so are no rename."""
    spelled: str = ""
    """How the finding's text spells the path, if it does."""
    scheme: str = ""
    """The rules that made its hashes, and that judge it."""
    words: dict[str, str] = {}
    """Of a file's first key: for each word in the finding, a hash of which keys have that word."""
    denied: list[str] = []
    """Those of `words` that the finding may say are not there."""
    is_loosely_named: bool = False
    """Of a key: the finding needs it to be there, and may hold whatever its value."""
    has_file_fingerprint: bool = False
    """Of a key: the fingerprint is the whole file's, as its own would let a secret be guessed."""
    surroundings: dict[str, str] = {}
    """Hashes of what else bears on its code. Empty if they were not recorded."""
    indirect_uses: dict[str, RecordedUse] = {}
    """More uses, which format 2 kept apart."""
    siblings: dict[str, bool] = {}
    """Of a finding that lists definitions or denies one: whether each name stood beside it."""
    resolver: int = 0
    """The `RESOLVER_VERSION` that found its uses."""

    @property
    def recorded_uses(self) -> dict[str, RecordedUse]:
        return self.uses | self.indirect_uses

    @property
    def is_container(self) -> bool:
        """Whether it is on a class or a file, of which a finding concerns only a part."""
        return self.kind in ("class", "file")

    def to_json(self) -> dict[str, Any]:
        """Its fields as JSON would give them back, without those that have their default."""
        fields = self._asdict()
        fields["lines"] = self.lines and list(self.lines)
        for key in _USE_KEYS:
            fields[key] = {name: list(use) for name, use in fields[key].items()}
        return {
            _STORED_KEYS.get(name, name): value
            for name, value in fields.items()
            if value != self._field_defaults.get(name, ...)
        }


class AnchorSet(TypedDict):
    """The code of one finding at one time. Plain JSON, so that later versions pass through."""

    version: int
    at: str
    anchors: list[dict[str, Any]]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def anchor_set(anchors: Iterable[Anchor]) -> AnchorSet:
    return {"version": SET_VERSION, "at": now(), "anchors": [each.to_json() for each in anchors]}


def is_set(given: object) -> TypeGuard[AnchorSet]:
    return (
        isinstance(given, dict)
        and isinstance(given.get("version"), int)
        and isinstance(given.get("at"), str)
        and _is_list(given.get("anchors"), dict)
    )


def parse_sets(text: str, at: str) -> list[AnchorSet]:
    """Parse stored sets. What is no set is kept as one damaged anchor, dated `at`."""
    try:
        sets = loads(text)
    except (ValueError, RecursionError):
        sets = None
    return [
        each if is_set(each) else {"version": SET_VERSION, "at": at, "anchors": [{"damaged": each}]}
        for each in (sets if isinstance(sets, list) else [text])
    ]


class Unusable(NamedTuple):
    """A stored anchor that this release cannot judge."""

    path: str
    symbol: str
    reason: str
    is_damaged: bool
    """False if it was made by a later release."""


def read_anchors(stored: AnchorSet) -> list[Anchor | Unusable]:
    """Return each anchor of a set, without the keys that this release does not know."""
    if stored["version"] not in READABLE_VERSIONS:
        return []
    return [_read(fields) for fields in in_full(stored)["anchors"]]


def anchors_of(stored: AnchorSet) -> list[Anchor]:
    """Return the anchors of a set that this release can judge."""
    return [each for each in read_anchors(stored) if isinstance(each, Anchor)]


def is_damaged(stored: AnchorSet) -> bool:
    return any(isinstance(each, Unusable) and each.is_damaged for each in read_anchors(stored))


def in_full(stored: AnchorSet) -> AnchorSet:
    """Return the set in today's version, unpacked and with every scheme stated."""
    if stored["version"] not in READABLE_VERSIONS:
        return stored
    full: Any = dict(stored)
    refining = full.pop("refining", None)
    if not _is_list(refining, dict, len(stored["anchors"])):
        refining = [{}] * len(stored["anchors"])
    anchors = []
    for fields, more in zip(stored["anchors"], refining, strict=True):
        if isinstance(fields, dict):
            fields = unpacked(fields) | {key: more[key] for key in REFINING_KEYS if key in more}
            if stored["version"] == 1 and "scheme" not in fields:
                fields = {**fields, "scheme": format_1_scheme(str(fields.get("path")))}
        anchors.append(fields)
    return cast(AnchorSet, {**full, "version": SET_VERSION, "anchors": anchors})


def _read(fields: object) -> Anchor | Unusable:
    fields = fields if isinstance(fields, dict) else {}
    path, symbol = (fields[key] if _is_name(fields.get(key)) else "" for key in ("path", "symbol"))
    subject = f"its anchor on {symbol or path}" if path else "one of its anchors"
    scheme, kind = fields.get("scheme"), fields.get("kind")
    unknown = ""
    if isinstance(scheme, str) and not is_known(scheme):
        unknown = f"scheme {scheme}"
    elif isinstance(kind, str) and kind not in _KINDS:
        unknown = f"kind {kind}"
    if unknown:
        reason = f"{subject} has the {unknown}, which is unknown here: upgrade stilltrue"
        return Unusable(path, symbol, reason, is_damaged=False)
    known = {key: value for key, value in fields.items() if key in _IS_VALID}
    is_whole = path and scheme and kind and "packed" not in fields
    if is_whole and all(_IS_VALID[key](value) for key, value in known.items()):
        return _from_json(known)
    reason = f"{subject} is damaged: confirm the finding to anchor it again"
    return Unusable(path, symbol, reason, is_damaged=True)


def _from_json(stored: dict[str, Any]) -> Anchor:
    fields = {_FIELD_NAMES.get(key, key): value for key, value in stored.items()}
    for key in _USE_KEYS:
        fields[key] = {name: RecordedUse._make(use) for name, use in stored.get(key, {}).items()}
    return Anchor(**fields)


def _is_name(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_list(value: object, of: type = str, length: int | None = None) -> bool:
    if not isinstance(value, list) or length not in (None, len(value)):
        return False
    return set(map(type, value)) <= {of}


def _is_hashes(value: object) -> bool:
    return isinstance(value, dict) and set(map(type, value.values())) <= {str}


def _is_uses(value: object) -> bool:
    if not isinstance(value, dict) or not _is_list(uses := list(value.values()), list):
        return False
    return set(map(len, uses)) <= {len(RecordedUse._fields)} and _is_list(list(chain(*uses)))


# Checked here and not by pydantic, which takes longer to import than a hook takes to run.
_IS_VALID: dict[str, Callable[[object], bool]] = {
    **dict.fromkeys(("path", "kind", "symbol", "scheme", "fingerprint", "bases"), _is_name),
    **dict.fromkeys(("source", "spelled"), lambda value: isinstance(value, str)),
    **dict.fromkeys(("is_excerpt", "is_common"), lambda value: isinstance(value, bool)),
    **dict.fromkeys(("named", "members", "digests", "words"), _is_hashes),
    **dict.fromkeys(("lookalikes", "twins", "denied"), _is_list),
    "lines": lambda value: value is None or _is_list(value, int, 2),
    **dict.fromkeys(("is_loosely_named", "has_file_fingerprint"), lambda it: isinstance(it, bool)),
    **dict.fromkeys(_USE_KEYS, _is_uses),
    "surroundings": _is_hashes,
    "resolver": lambda value: isinstance(value, int),
    "siblings": lambda value: isinstance(value, dict) and _is_list(list(value.values()), bool),
}


def without_refinements(fields: dict[str, Any]) -> dict[str, Any]:
    """Return an anchor without `REFINING_KEYS`, which some stored copies of it lack."""
    return {key: value for key, value in fields.items() if key not in REFINING_KEYS}


def set_key(stored: AnchorSet) -> str:
    """Hash a set so that its copies agree, whatever their time, source or spelling."""
    full = in_full(stored)
    anchors = [
        {**without_refinements(fields), "source": ""} if isinstance(fields, dict) else fields
        for fields in full["anchors"]
    ]
    text = dumps({**full, "at": "", "anchors": anchors}, sort_keys=True)
    return blake2b(text.encode(), digest_size=6).hexdigest()


def is_copy(copy: AnchorSet, original: AnchorSet) -> bool:
    """Return whether a set is the same as another, but for hashes that were kept out of git."""
    return is_copy_of(_compared(copy), _compared(original))


def _compared(stored: AnchorSet) -> list[dict[str, Any]]:
    """Return the anchors without the fields in which two copies of a set may differ."""
    return [
        {key: value for key, value in without_refinements(fields).items() if key != "twins"}
        for fields in in_full(stored)["anchors"]
    ]


def merged(*groups: Iterable[AnchorSet]) -> list[AnchorSet]:
    """Return the distinct sets, oldest first. Past the limits, the oldest are dropped.

    Of several copies of a set, the first that is most complete is kept, with the latest time.
    """
    copies: dict[str, list[AnchorSet]] = {}
    for each in chain(*groups):
        if each["anchors"]:
            copies.setdefault(set_key(each), []).append(each)
    distinct: list[AnchorSet] = [
        {**max(same, key=_completeness), "at": max(each["at"] for each in same)}
        for _, same in sorted(copies.items())
    ]
    kept = sorted(_without_lesser_copies(distinct), key=lambda each: each["at"])[-_MAX_SETS:]
    while len(kept) > 1 and len(dumps(kept)) > _MAX_SETS_CHARACTERS:
        del kept[0]
    return kept


def _without_lesser_copies(sets: list[AnchorSet]) -> list[AnchorSet]:
    """Drop each set that is only what was shared of another, which can tell more."""
    if len(sets) < 2:
        return sets
    kept = list(sets)
    for copy in (each for each in sets if has_placeholder(_compared(each))):
        others = [each for each in kept if each is not copy]
        if any(each["at"] >= copy["at"] and is_copy(copy, each) for each in others):
            kept = others
    return kept


def _completeness(stored: AnchorSet) -> tuple[int, ...]:
    anchors = [each for each in in_full(stored)["anchors"] if isinstance(each, dict)]
    counts = (sum(bool(each.get(key)) for each in anchors) for key in (*REFINING_KEYS, "source"))
    return (*counts, not has_placeholder(anchors))


class Place(TypedDict):
    """Where a piece of code that a finding is about stands now."""

    path: str
    symbol: str
    """A qualified name, or "" for the whole file or folder."""
    line: int | None
    """None for a whole file or folder, and for code that is gone."""
    end_line: int | None


def place(path: str, symbol: str = "", lines: tuple[int, int] | None = None) -> Place:
    first, last = lines if lines and symbol else (None, None)
    return {"path": path, "symbol": symbol, "line": first, "end_line": last}


class Verdict(NamedTuple):
    status: Status
    reason: str
    places: list[Place]
    """One for each anchor, those in the finding's own file first."""
    diff: str = ""
    parts: "tuple[tuple[Anchor, Verdict], ...]" = ()
    """Of a finding's verdict: each anchor of the set that decided it, with its own verdict."""
