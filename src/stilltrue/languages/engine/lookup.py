"""What a name inside a type can mean: one of its members, an inherited one, or an outer name."""

from collections import defaultdict
from collections.abc import Iterator

from stilltrue.languages.engine.grammar import Grammar
from stilltrue.languages.outline import Chain, Outline, Scope, names_a_class

ENCLOSING = ""
"""The variable that stands for the type around a definition. No code can spell it."""
_MAX_ANCESTORS = 40


class NameLookup:
    """Looks names up among the definitions of one file."""

    def __init__(self, outline: Outline, grammar: Grammar, opened_types: list[Chain]) -> None:
        self._outline = outline
        self._grammar = grammar
        self._opened_types = opened_types
        self.mixins: dict[str, list[Chain]] = defaultdict(list)
        self.bare_names: dict[str, Chain] = {}
        """Members that code may name without their type: enumerators and extension functions."""

    def qualify_types(self) -> None:
        """Spell the types that definitions name as this outline does."""
        for definition in self._outline.definitions.values():
            around = tuple(definition.owner.split(".")) if definition.owner else ()
            for chains in (definition.bases, definition.stands_for):
                chains[:] = [self.qualified(chain, around) for chain in chains]
            if mixins := self.mixins.get(definition.name):
                mixins[:] = [self.qualified(chain, around) for chain in mixins]

    def meanings(self, chain: Chain, scope: Scope) -> Iterator[Chain]:
        """Yield what a name in `scope` can mean outside it: `Cart.total`, for `total`."""
        head, rest = chain[0], chain[1:]
        owner = scope.variables.get(ENCLOSING, [()])[0]
        if owner and head in self._grammar.receivers:
            yield from self._member_meanings(self._receiver(owner, rest[0]), rest) if rest else ()
        elif owner and head in self._grammar.base_receivers:
            for base in self._parents(".".join(owner)):
                yield (*base, *(rest or (self._outline.constructor or base[-1],)))
        elif head not in scope.variables or head in scope.also_outer:
            yield from self._outer_meanings(chain, owner)
        for instance_of in scope.variables.get(head, ()) if rest else ():
            yield from self._member_meanings(instance_of, rest)

    def _receiver(self, owner: Chain, member: str) -> Chain:
        """For a local function, `this` is the object that it is in, or else the type around it."""
        while owner[1:] and not self._holder(owner, member):
            around = self._outline.definitions.get(".".join(owner))
            if not around or around.kind == "class":
                break
            owner = owner[:-1]
        return owner

    def _outer_meanings(self, chain: Chain, owner: Chain) -> Iterator[Chain]:
        head = chain[0]
        for length in range(len(owner), 0, -1) if self._grammar.has_implicit_receiver else ():
            is_own_type = head == owner[length - 1]  # and not its constructor
            if not is_own_type and self._holder(owner[:length], head):
                yield from self._member_meanings(owner[:length], chain)
                return
        chain = self.qualified(chain, ())
        if chain[0] in self._outline.definitions or chain[0] in self._outline.imports:
            yield from self._member_meanings(chain[:1], chain[1:]) if chain[1:] else (chain,)
            return
        yield chain
        if len(chain) == 1 and head in self.bare_names:
            yield self.bare_names[head]
        if not names_a_class(head) or head.isupper():  # it may be a member from another file
            yield from ((*opened, *chain) for opened in self._opened_types)
            if self._grammar.has_implicit_receiver and self._parents(".".join(owner)):
                yield (*owner, *chain)

    def _member_meanings(self, owner: Chain, rest: Chain) -> Iterator[Chain]:
        holder = self._holder(owner, rest[0])
        yield (*(holder or owner), *rest)
        if not holder:
            yield from ((*mixin, *rest) for mixin in self.mixins.get(".".join(owner), ()))

    def _holder(self, owner: Chain, member: str) -> Chain:
        """Return the type in this file from which `owner` has `member`, or nothing."""
        ancestors = [owner]
        for ancestor in ancestors:
            name = ".".join(ancestor)
            if f"{name}.{member}" in self._outline.definitions:
                return ancestor
            parents = [each for each in self._parents(name) if each not in ancestors]
            ancestors += parents[: _MAX_ANCESTORS - len(ancestors)]
        return ()

    def _parents(self, name: str) -> list[Chain]:
        definition = self._outline.definitions.get(name)
        return [*(definition.bases if definition else ()), *self.mixins.get(name, ())]

    def qualified(self, chain: Chain, around: Chain) -> Chain:
        """Return a name that is written inside the type `around` as this outline spells it."""
        if around and chain[0] in self._grammar.receivers:
            return (*around, *chain[1:])
        for length in range(len(around), 0, -1):
            inner = self._outline.definitions.get(".".join((*around[:length], chain[0])))
            if inner and inner.kind == "class":
                return (*around[:length], *chain)
        while chain[1:] and chain[0] in self._outline.namespaces:
            if ".".join(chain[:2]) in self._outline.definitions:
                break
            chain = chain[1:]
        return chain
