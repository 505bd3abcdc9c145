"""How two findings' sets of anchors compare."""

from collections.abc import Sequence

from stilltrue.freshness.stored.anchor import AnchorSet, anchors_of


def code_differs(old_sets: Sequence[AnchorSet], new_sets: Sequence[AnchorSet]) -> bool:
    """Return whether code that two findings both rest on changed between the older and the newer.

    It is False if they have no code in common, or if the newer finding was ever anchored to
    the code as the older one last saw it.
    """
    if not old_sets:
        return False
    old = _State(max(old_sets, key=lambda each: each["at"]))
    comparisons = [old.differences(_State(each)) for each in new_sets]
    overlapping = [differences for differences in comparisons if differences]
    return bool(overlapping) and all(map(any, overlapping))


class _State:
    """What one set of anchors records of the code."""

    def __init__(self, stored: AnchorSet) -> None:
        self.digests: dict[str, str] = {}
        self.fingerprints: dict[tuple[str, str, str], str] = {}
        """By path, symbol and, for a class or file, scheme: its use has another kind of hash."""
        self.surroundings: dict[tuple[str, str, int | None], object] = {}
        """By path and symbol: its class's bases and, by resolver, where its names come from."""
        for anchor in anchors_of(stored):
            if not anchor.fingerprint:
                continue
            self.digests |= anchor.digests
            for use in anchor.uses.values():
                if use.fingerprint:
                    self.fingerprints[use.path, use.symbol, ""] = use.fingerprint
            scheme = anchor.scheme if anchor.is_container else ""
            self.fingerprints[anchor.path, anchor.symbol, scheme] = anchor.fingerprint
            origins = {use.location for use in anchor.uses.values() if not use.is_guessed}
            self.surroundings[anchor.path, anchor.symbol, None] = anchor.bases
            self.surroundings[anchor.path, anchor.symbol, anchor.resolver] = origins

    def differences(self, newer: "_State") -> list[bool]:
        """For each piece of code that `newer` also records, say whether it differs there."""
        differences = [
            self.surroundings[key] != newer.surroundings[key]
            for key in self.surroundings.keys() & newer.surroundings.keys()
        ]
        for key, fingerprint in self.fingerprints.items():
            path, _, _ = key
            if key in newer.fingerprints:
                differences.append(fingerprint != newer.fingerprints[key])
            elif path in self.digests and path in newer.digests:  # only its file can tell
                differences.append(self.digests[path] != newer.digests[path])
        return differences
