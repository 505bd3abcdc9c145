"""Names that were defined when they were written, and are gone from the code or their class."""

import re
from collections.abc import Sequence
from functools import cached_property

from stilltrue.languages import language_of
from stilltrue.languages.reading import declared_names
from stilltrue.notes.origins import Origin
from stilltrue.notes.references import Reference
from stilltrue.notes.rules.definitions import PastDefinitions, Site, sites_in
from stilltrue.notes.rules.rule import FRESH, Mention, Rule, Verdict

_SHORTEST_NAME = 4
_MOST_BASES = 20


class NameRule(Rule):
    """Reports a name only if no code holds it any more, or if its class has lost it."""

    _files: dict[str, list[str]]
    _past: PastDefinitions

    def in_doubt(self, mentions: Sequence[Mention]) -> list[Mention]:
        words = {part for mention in mentions for part in mention.reference.parts}
        self._files = self.present.files_with(words)
        self._classes: dict[str, list[Site]] = {}
        self._declared: dict[str, set[str]] = {}
        sought: set[str] = set()
        doubted = []
        for mention in mentions:
            reference = mention.reference
            if missing := self._missing(reference):
                sought.update(missing)
                doubted.append(mention)
            elif self._lacks_member(reference):
                sought.add(reference.parts[-2])
                doubted.append(mention)
        self._past = PastDefinitions(self.present, self.history, sought)
        return doubted

    def is_missing(self, mention: Mention) -> bool:
        return super().is_missing(mention) and bool(self._missing(mention.reference))

    def judge(self, mention: Mention, origin: Origin) -> Verdict | None:
        reference = mention.reference
        missing = self._missing(reference)
        if not missing:
            return self._judge_member(reference, origin)
        for word in missing:
            sites = self._past.sites(origin.commit, word, word)
            if not sites:
                continue
            if self._is_sparse:
                reason = "is not in this sparse checkout. Run `git sparse-checkout disable`"
                return Verdict("unverified", f"`{reference.text}` {reason}")
            position = reference.parts.index(word)
            owner = reference.parts[position - 1] if position else ""
            owned = [site for site in sites if _is_owned_by(site, owner)]
            site = (owned or sites)[0]
            self.present.watch(site.path)
            # An example's bare name may be its own, or a library's.
            is_certain = reference.setting != "example" or bool(owned)
            shown = reference.text if word == reference.parts[-1] else word
            fate = self._past.fate(site, origin.commit, word)
            return Verdict("stale" if is_certain else "suspect", f"`{shown}` {fate}")
        return None

    def _judge_member(self, reference: Reference, origin: Origin) -> Verdict | None:
        *_, owner, member = reference.parts
        sites = self._past.sites(origin.commit, f"{owner}.{member}", owner)
        if not sites:
            return None
        if self._is_sparse or self._may_inherit(owner, member):
            return FRESH
        has_bases = any(site.definition.heritage for site in self._class(owner))
        fate = self._past.fate(sites[0], origin.commit, owner)
        return Verdict("suspect" if has_bases else "stale", f"`{reference.text}` {fate}")

    def _missing(self, reference: Reference) -> list[str]:
        """Return the parts of a name that no code holds."""
        for part in reference.parts:
            for path in self._files[part][:1]:
                self.present.watch(path)
        return [p for p in reference.parts if len(p) >= _SHORTEST_NAME and not self._files[p]]

    def _lacks_member(self, reference: Reference) -> bool:
        """Return whether it is `Class.member`, and the class is here without that member."""
        if len(reference.parts) < 2 or not reference.parts[-2][0].isupper():
            return False
        *_, owner, member = reference.parts
        declaring = self._declaring(owner)
        if any(f".{member}" in self._declared[path] for path in declaring):  # without parsing
            return False
        return bool(self._class(owner)) and not self._has_member(owner, member)

    def _declaring(self, name: str) -> list[str]:
        """Return the files that seem to declare a name."""
        if name not in self._files:
            self._files |= self.present.files_with([name])
        paths = [path for path in self._files[name] if language_of(path)]
        for path in paths:
            if path not in self._declared:
                text = self.present.checkout.read_text(path) or ""
                self._declared[path] = declared_names(path, text)
        declaring = [path for path in paths if name in self._declared[path]]
        for path in declaring:
            self.present.watch(path)
        return declaring

    def _class(self, name: str) -> list[Site]:
        if name not in self._classes:
            self._classes[name] = [
                site
                for path in self._declaring(name)
                for site in sites_in(path, self.present.read(path), name)
            ]
        return self._classes[name]

    def _has_member(self, owner: str, member: str) -> bool:
        """Return whether a class defines a member, or seems to have a field of that name."""
        for path in self._declaring(owner):
            if any(sites_in(path, self.present.read(path), f"{owner}.{member}")):
                return True
        field = re.compile(
            rf"^\s*(?:\w+[ .>-]+){{0,4}}[@$:]?{member}\b[?!]?\s*(?:[:=;,]|$|\s[\w*\[])"
        )
        own_lines = (line for site in self._class(owner) for line in _outside_methods(site))
        assigned = re.compile(rf"(?:\.|->|@){member}\s*(?::[^=\n]+)?=(?!=)")
        every_line = (line for site in self._class(owner) for line in site.definition.lines)
        return any(map(field.match, own_lines)) or any(map(assigned.search, every_line))

    def _may_inherit(self, owner: str, member: str) -> bool:
        """Return whether a type that the class extends, mixes in or embeds has the member."""
        seen, pending = {owner}, [owner]
        while pending and len(seen) < _MOST_BASES:
            for site in self._class(pending.pop()):
                named = set(re.findall(r"\b[A-Z]\w+", "\n".join(_outside_methods(site)))) - seen
                self._files |= self.present.files_with(named - self._files.keys())
                if any(self._has_member(name, member) for name in named):
                    return True
                bases = named.intersection(site.definition.outline.tokens(site.definition.heritage))
                seen |= bases
                pending += sorted(bases)
        return False

    @cached_property
    def _is_sparse(self) -> bool:
        answer = self.history.ask("config", "--type=bool", "core.sparseCheckout")
        return answer == "true\n"


def _outside_methods(site: Site) -> list[str]:
    """Return the lines of a class that are in none of its methods, without comments."""
    definition = site.definition
    methods = (member for member in definition.members if member.kind == "function")
    inside = {n for each in methods for first, last in each.spans for n in range(first, last + 1)}
    numbers = (n for first, last in definition.spans for n in range(first, last + 1))
    lines = (definition.outline.lines[number - 1] for number in numbers if number not in inside)
    return [line for line in lines if not line.lstrip().startswith(("/", "*", "# "))]


def _is_owned_by(site: Site, owner: str) -> bool:
    """Return whether `owner` names a definition's class, its file or its folder."""
    *folders, file = site.path.split("/")
    return bool(owner) and owner in (site.definition.owner, file.partition(".")[0], *folders[-1:])
