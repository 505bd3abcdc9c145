"""Names that were defined when they were written, and are gone from the code or their owner."""

import re
from collections.abc import Sequence
from functools import cached_property

from stilltrue.checkout.clone import is_sparse
from stilltrue.checkout.commits import when
from stilltrue.languages.reading import declared_names
from stilltrue.notes.origins import Origin
from stilltrue.notes.references import Citation
from stilltrue.notes.rules.current_code import CurrentCode
from stilltrue.notes.rules.past_code import PastCode, Removal
from stilltrue.notes.rules.rule import FRESH, FileCitation, Rule, Ruling
from stilltrue.notes.rules.sites import CodeLocation, parameters_of, sites_in
from stilltrue.prose import looks_like_code

_SHORTEST_NAME = 4


class NameRule(Rule):
    """Reports a name that no code holds, a member that its class lost, or a lost parameter."""

    _now: CurrentCode
    _past: PastCode

    def in_doubt(self, mentions: Sequence[FileCitation]) -> list[FileCitation]:
        words = {part for mention in mentions for part in mention.reference.parts}
        self._now = CurrentCode(self.present, words)
        sought = {mention: self._words_to_seek(mention.reference) for mention in mentions}
        self._past = PastCode(self.present, self.history, set().union(*sought.values()))
        return [mention for mention in mentions if sought[mention]]

    def is_missing(self, mention: FileCitation) -> bool:
        reference = mention.reference
        lost = (word for word in self._lost_words(reference) if not self._now.has_word(word))
        is_lost = any(map(looks_like_code, lost))
        return super().is_missing(mention) and (is_lost or self._lacks_member(reference))

    def judge(self, mention: FileCitation, origin: Origin) -> Ruling | None:
        reference = mention.reference
        if self._lost_words(reference):
            verdict = self._judge_words(mention, origin.commit)
        elif self._lacks_member(reference):
            verdict = self._judge_member(reference, origin.commit)
        else:
            verdict = self._judge_parameters(reference, origin.commit)
        if verdict and verdict != FRESH and self._is_sparse:
            reason = "is not in this sparse checkout. Run `git sparse-checkout disable`."
            return Ruling("unverified", f"`{reference.text}` {reason}")
        return verdict

    def _words_to_seek(self, reference: Citation) -> list[str]:
        """Return the words by which to find what a reference meant; none if it holds now."""
        if lost := self._lost_words(reference):
            return lost
        if self._lacks_member(reference):
            return [reference.parts[-2]]
        return [reference.parts[-1]] if self._lost_parameters(reference) else []

    def _lost_words(self, reference: Citation) -> list[str]:
        words = [part for part in reference.parts if len(part) >= _SHORTEST_NAME]
        lost = [word for word in words if not self._now.has_word(word)]
        if lost or self._lacks_member(reference):
            return lost
        # Comments often outlast a name.
        return [
            word for word in words if looks_like_code(word) and self._now.is_only_in_comments(word)
        ]

    def _lacks_member(self, reference: Citation) -> bool:
        *owners, member = reference.parts
        is_member = bool(owners) and owners[-1][0].isupper()
        return is_member and self._now.lacks_member(owners[-1], member)

    def _lost_parameters(self, reference: Citation) -> list[str]:
        sites = self._now.sites(reference.parts[-1]) if reference.parameters else []
        # Parameters may have become the keys of an object, so a word anywhere in it will do.
        code = "\n".join(line for site in sites for line in site.definition.lines)
        return [name for name in reference.parameters if sites and name not in code]

    def _judge_words(self, mention: FileCitation, then: str) -> Ruling | None:
        reference = mention.reference
        for word in self._lost_words(reference):
            sites = self._past.sites(then, word, word)
            owners = reference.parts[: reference.parts.index(word)]
            owned = [site for site in sites if owners and _is_owned_by(site, owners[-1])]
            if not sites or (owners and not owned and not looks_like_code(word)):
                continue  # `System.Console` is not the project's `Console`
            site = (owned or sites)[0]
            self.present.watch(site.path)
            is_example = not owned and self._may_be_an_examples_own(mention, word, site)
            is_certain = not is_example and not self._now.has_word(word)
            shown = reference.text if word == reference.parts[-1] else word
            fate = self._past.fate(site, then, word)
            reason = f"`{shown}` {fate.words}"
            spelling = self._respelled(reference, word, fate) if len(owned or sites) == 1 else ""
            return Ruling("stale" if is_certain else "suspect", reason, fate.commit, spelling)
        return None

    def _respelled(self, reference: Citation, word: str, fate: Removal) -> str:
        """Return a reference with a word's new name, if the code has that whole name today."""
        if not fate.new_name:
            return ""
        parts = tuple(fate.new_name if part == word else part for part in reference.parts)
        now = CurrentCode(self.present, parts)
        is_lacking = len(parts) > 1 and now.lacks_member(*parts[-2:])
        if is_lacking or not (now.sites(fate.new_name) and now.has_word(parts[-1])):
            return ""
        return re.sub(rf"\b{word}\b", fate.new_name, reference.text)

    def _may_be_an_examples_own(self, mention: FileCitation, word: str, site: CodeLocation) -> bool:
        file, reference = mention
        if reference.setting == "example" or reference.is_illustration:
            return True
        blocks = self.present.read(file).split("```")[1::2]
        return any(word in declared_names(site.path, block) for block in blocks if word in block)

    def _judge_member(self, reference: Citation, then: str) -> Ruling | None:
        *_, owner, member = reference.parts
        sites = self._past.declared_sites(then, f"{owner}.{member}", owner)
        if not sites:
            return None
        if self._now.may_inherit(owner, member) or self._now.is_in_module(owner, member):
            return FRESH
        # A base that is not in the project may have the member.
        has_bases = any(site.definition.heritage for site in self._now.sites(owner))
        fate = self._past.fate(sites[0], then, owner)
        reason = f"`{reference.text}` {fate.words}"
        spelling = self._respelled(reference, member, fate) if len(sites) == 1 else ""
        return Ruling("suspect" if has_bases else "stale", reason, fate.commit, spelling)

    def _judge_parameters(self, reference: Citation, then: str) -> Ruling | None:
        name = reference.parts[-1]
        for site in self._past.declared_sites(then, name, name):
            had = parameters_of(site.definition)
            if lost := [each for each in self._lost_parameters(reference) if each in had]:
                listed = ", ".join(f"`{each}`" for each in lost)
                phrase = self._when_lost(site, lost[0], then)
                return Ruling("suspect", f"`{reference.text}` stopped taking {listed} {phrase}")
        return None

    def _when_lost(self, site: CodeLocation, parameter: str, then: str) -> str:
        def is_in(text: str) -> bool:
            sites = sites_in(site.path, text, site.name)
            return any(parameter in parameters_of(each.definition) for each in sites)

        assert self.history.head
        if is_in(self.history.read(self.history.head, site.path)):
            return when(None)
        commit = self._past.last_commit_with(site.path, parameter, then, is_in)
        return when(commit) if commit else f"after {then:.7}"

    @cached_property
    def _is_sparse(self) -> bool:
        return is_sparse(self.history.root)


def _is_owned_by(site: CodeLocation, owner: str) -> bool:
    """Return whether `owner` names a definition's class, its file or its folder."""
    *folders, file = site.path.split("/")
    return owner in (*site.name.split(".")[:-1], file.partition(".")[0], *folders[-1:])
