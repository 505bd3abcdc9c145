"""Patterns that matched files when they were written, and match none now."""

import fnmatch
import re
from collections.abc import Sequence

from stilltrue.checkout.path_index import PathIndex
from stilltrue.notes.origins import Origin
from stilltrue.notes.rules.paths import PathRule, places_of
from stilltrue.notes.rules.rule import FRESH, FileCitation, Ruling


class GlobRule(PathRule):
    """Judges a pattern whose folder remains. The folder is a reference of its own."""

    def in_doubt(self, mentions: Sequence[FileCitation]) -> list[FileCitation]:
        return [mention for mention in mentions if not self._matches_now(mention)]

    def is_missing(self, mention: FileCitation) -> bool:
        return False  # without history, it is as likely to be about build output

    def judge(self, mention: FileCitation, origin: Origin) -> Ruling | None:
        reference = mention.reference
        for pattern in places_of(reference, origin.file):
            if matched := _matching(pattern, self.history.index(origin.commit)):
                folder = pattern.partition("*")[0].rpartition("/")[0]
                if folder not in self.present.index or self._is_there(matched[0]):
                    return FRESH
                fate = self._moves.fate(matched[0], origin.commit)
                reason = f"`{reference.text}` matches nothing now: `{matched[0]}` {fate}"
                return Ruling("suspect", reason, fate.commit) if fate else FRESH
        return None

    def judge_unknown(self, mention: FileCitation) -> Ruling | None:
        return None

    def _matches_now(self, mention: FileCitation) -> bool:
        patterns = places_of(mention.reference, mention.file)
        matched = (path for each in patterns for path in _matching(each, self.present.index))
        return any(map(self.present.is_on_disk, matched))


def _matching(pattern: str, tree: PathIndex) -> list[str]:
    """Return what a pattern matches. People use `*` loosely, so it crosses folders too."""
    if pattern.partition("*")[0].rpartition("/")[0] not in tree.folders:
        return []
    loose = re.compile(fnmatch.translate(pattern.replace("**/", "*").replace("[", "[[]")))
    return sorted(filter(loose.match, tree.files)) or sorted(filter(loose.match, tree.folders))
