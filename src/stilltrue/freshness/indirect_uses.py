"""What a definition uses without naming it plainly, such as the `__exit__` that a `with` runs.

Anchors keep these apart from `uses`, so that one made without them is not taken to have gained any.
"""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename

from stilltrue.freshness.anchor import RecordedUse
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.uses import depended_on, is_part
from stilltrue.languages.outline import Binding, Chain, Definition
from stilltrue.languages.registry import language_of
from stilltrue.symbols.resolution import Meaning, NameResolver


def indirect_uses_of(
    snapshot: Snapshot, path: str, definition: Definition
) -> dict[str, RecordedUse]:
    """Return each by the dotted name that leads to it, with a number after a second dot."""
    finder, uses = _Finder(snapshot, path), {}
    for chain, meanings in finder.meanings(definition):
        for number, found in enumerate(meanings):
            used = found.definition if found else None
            if not found or not used or (found.path == path and is_part(used, definition)):
                continue
            if fingerprint := depended_on(finder.resolver, found):
                key = f"{'.'.join(chain)}..{number}"
                uses[key] = RecordedUse(found.path, used.name, fingerprint, "")
    return uses


class _Finder:
    """Follows the names of one file further than `uses_of` does."""

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.resolver = NameResolver(snapshot)
        self._snapshot = snapshot
        self._path = path

    def meanings(self, definition: Definition) -> Iterator[tuple[Chain, list[Meaning | None]]]:
        outline = definition.outline
        for chain, bindings in definition.uses.items():
            found = self.resolver.resolve(self._path, chain, bindings)
            if found and found.definition:
                rivals = self._other_definitions(found, chain, bindings)
                yield chain, [*rivals, *self._behind(found)]
            elif not found and not bindings and len(chain) > 1:
                yield chain, [self._by_declared_module_name(definition, chain)]
        for chain in outline.semantics.indirect_chains(definition):
            if chain not in definition.uses:
                yield chain, [self.resolver.resolve(self._path, chain)]
        if prototypes := list(self._prototypes(definition)):
            yield (definition.name,), [*prototypes]

    def _other_definitions(
        self, found: Meaning, chain: Chain, bindings: Sequence[Binding]
    ) -> Iterator[Meaning]:
        """Yield what else the name may mean, by `try: import` or by build constraints."""
        assert found.definition
        name = found.definition.name
        for other in self.resolver.every_meaning(self._path, chain, bindings):
            if other.definition and (other.path, other.definition.name) != (found.path, name):
                yield other
        language = language_of(found.path)
        if language and language.shares_folder and not language.open_types:
            for file in self.resolver.siblings(found.path, name.partition(".")[0]):
                if namesake := self._snapshot.definition(file, name):
                    yield Meaning(file, namesake, rest=found.rest)

    def _behind(self, found: Meaning) -> Iterator[Meaning | None]:
        """Yield the code that takes part in a use of `found`, though it is no part of it."""
        used = found.definition
        assert used
        outline, semantics = used.outline, used.outline.semantics
        if used.kind == "class" and found.rest == (outline.constructor,):
            for hook in semantics.construction_hooks:
                yield self.resolver.resolve(found.path, (*used.name.split("."), hook))
            yield from self._bases(found) if semantics.construction_hooks else ()
        elif used.kind == "constant":
            if found.rest and (alias := semantics.property_alias(used, found.rest[0])):
                yield self.resolver.resolve(found.path, (*alias, *found.rest[1:]))
            for chain in semantics.indirect_chains(used):  # `const {a} = lib`
                if chain[-1] == used.name:
                    yield self.resolver.resolve(found.path, (*chain, *found.rest))
            initialiser = outline.definitions.get(semantics.initialiser)
            if initialiser and used.name in initialiser.tokens:
                yield Meaning(found.path, initialiser)

    def _bases(self, found: Meaning) -> Iterator[Meaning]:
        """Yield a class's ancestors, whose fields a generated constructor takes too."""
        pending, seen = [found], set()
        while pending:
            child = pending.pop()
            for chain in child.definition.bases if child.definition else ():
                base = self.resolver.resolve(child.path, chain)
                if base and base.definition and (base.path, base.definition.name) not in seen:
                    seen.add((base.path, base.definition.name))
                    pending.append(base)
                    yield base._replace(rest=found.rest)

    def _by_declared_module_name(self, user: Definition, chain: Chain) -> Meaning | None:
        """Resolve a name that an import binds without spelling it, as a Go package's may be."""
        outline = user.outline
        if not outline.semantics.module_name(outline):
            return None
        for name, bindings in outline.imports.items():
            if name in outline.whole.tokens:  # the file uses it, so it is the right name
                continue
            for file in self._snapshot.module_files(self._path, bindings[0].module)[:1]:
                imported = self._snapshot.outline(file)
                if imported and outline.semantics.module_name(imported) == chain[0]:
                    return self.resolver.resolve(self._path, chain, bindings)
        return None

    def _prototypes(self, definition: Definition) -> Iterator[Meaning]:
        """Yield a function's declarations in the files it includes, which hold its defaults."""
        language = language_of(self._path)
        is_free_function = definition.kind == "function" and not definition.owner
        if not language or not language.has_headers or not is_free_function:
            return
        includes = [line for line in definition.outline.lines if "include" in line]
        for file in sorted(self._snapshot.catalogue.declaring(language.family, definition.name)):
            name = re.escape(basename(file))
            if any(re.search(rf'["</]{name}[">]', line) for line in includes):
                yield Meaning(file, self._snapshot.definition(file, definition.name))
