"""What one definition uses. `uses.py` asks the opposite question of the same resolver.

search = DependencySearch(SymbolIndex(SymbolCache(tree)))
for used in search.of("shop/cart.py", definition).found: ...
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from stilltrue import deadline
from stilltrue.languages.imports import shared_depth
from stilltrue.languages.outline import Binding, Chain, Definition, Outline
from stilltrue.languages.registry import language_of
from stilltrue.languages.usage import INSTANCE, Mention, Trail, Usage, trail_of
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.index import SymbolIndex
from stilltrue.symbols.indexed_sources import IndexedSources
from stilltrue.symbols.subtypes import Subtypes
from stilltrue.symbols.values import UNKNOWN, Evaluator, Value, Values, declared

_MAX_NAMESAKES = 6
"""A name that more files define says little, so only the nearest of them count."""


class Dependency(NamedTuple):
    """Something that one name in a definition stands for."""

    path: str
    """"" for something outside the repository."""
    symbol: str
    """Its dotted name. It may be a field or an interface's method, which no outline lists."""
    line: int
    """The line that names it, in the definition that uses it."""
    certain: bool
    """False where only its name matches, or where it overrides what the name resolves to."""
    is_called: bool
    name: str = ""
    """The name as the code spells it; "" where the language implies it."""
    via: str = ""
    """The import that the name came by, as written."""


class Dependencies(NamedTuple):
    """All that one definition uses."""

    found: list[Dependency]
    """In the order of the code, once for each mention. The definition's own members are too."""
    unresolved: list[Mention]
    """The names that lead nowhere, and are not known to come from outside. The few definitions
    that have such a name are in `found`, as uncertain."""


class DependencySearch:
    """Follows names to their definitions. It keeps its answers, and so sees no later edit."""

    def __init__(self, index: SymbolIndex, *, guesses: bool = True) -> None:
        """Without `guesses`, `of` leaves out namesakes and overrides, and parses far less."""
        self._wants_guesses = guesses
        self.sources = IndexedSources(index)
        self._index = index
        self._evaluators: dict[type[Usage], Evaluator] = {}
        # Each mention of a constant asks this, and the answer takes a walk of the whole constant.
        self._wrapped = cache(lambda constant: tuple(self._wrapped_by(constant)))
        self._may_override = cache(self._methods_below)
        self._namesakes: dict[tuple[str, str, bool], list[Value]] = {}

    def evaluator(self, path: str) -> Evaluator:
        """Return what follows trails in a file's language."""
        language = self.sources.answers(path).language
        if language not in self._evaluators:
            self._evaluators[language] = Evaluator(self.sources, language)
        return self._evaluators[language]

    def of(self, path: str, definition: Definition) -> Dependencies:
        """Return what a definition uses. That of a class or a file includes its members'."""
        is_code = language_of(path) is not None
        mentions = definition.outline.usage.mentions_in(definition) if is_code else ()
        return self.of_mentions(path, mentions)

    def of_mentions(self, path: str, mentions: Iterable[Mention]) -> Dependencies:
        """Return what the names in some code stand for."""
        result = Dependencies([], [])
        for mention in mentions:
            deadline.check()
            if mention.role != "member" and mention.line:
                self._add(result, path, mention, self._wants_guesses)
        return result

    def of_mention(self, path: str, mention: Mention) -> list[Dependency]:
        """Return what one name in a file stands for."""
        result = Dependencies([], [])
        self._add(result, path, mention)
        return result.found

    def of_names(self, path: str, names: Iterable[Chain]) -> Dependencies:
        """Return what dotted names stand for at the top level of a file."""
        result = Dependencies([], [])
        for chain in names:
            self._add(result, path, Mention(0, 0, [trail_of(chain)], name=chain[-1]))
        return result

    def meanings(self, path: str, name: str) -> Values:
        """Return what a dotted name means at the top level of a file."""
        return self.evaluator(path).follow(path, trail_of(tuple(name.split("."))))

    def definition_meant(self, path: str, name: str) -> tuple[str, Definition] | None:
        """Return the file and definition that a dotted name, or else the most of it, leads to."""
        parts, found = name.split("."), None
        for length in range(1, len(parts) + 1):
            for each in self.meanings(path, ".".join(parts[:length])):
                outline = self.sources.usage(each.path).outline if each.form == "declared" else None
                if outline and (definition := outline.definitions.get(each.key)):
                    found = each.path, definition
                    break
            if found and found[1].kind != "class" and not found[1].members:
                break
        return found

    def is_module_or_outside(self, path: str, name: str) -> bool:
        """Return whether a file imports a dotted name as a module, or from outside the project."""
        head = name.partition(".")[0]
        if any(not each.path for each in self.of_names(path, [(head,)]).found):
            return True
        return any(each.form == "module" for each in self.meanings(path, name))

    def lineage(self, path: str, name: str) -> list[Value]:
        """Return a class and its bases. One that does not resolve counts by its name."""
        line = [declared(path, name)]
        for each in line:
            trails = self.sources.answers(each.path).bases(each.key)
            names = ((it.start, *it.steps) for it in trails if isinstance(it.start, str))
            named = self.of_names(each.path, names)
            guessed = [declared(it.path, it.symbol) for it in named.found if not it.certain]
            for base in (*self.evaluator(each.path).ancestors(each), *guessed):
                if base.form == "declared" and base not in line:
                    line.append(base)
        return line

    def is_made_from_fields(self, path: str, name: str) -> bool:
        """Return whether this is a class that neither has nor inherits a constructor."""
        file = self.sources.answers(path)
        constructor, _ = file.to(_construction)
        if file.defined.get(name) != "class" or not constructor:
            return False
        return self.evaluator(path).step(declared(path, name), constructor) == (UNKNOWN,)

    def _add(self, result: Dependencies, path: str, mention: Mention, guess: bool = True) -> None:
        evaluator = self.evaluator(path)
        values = evaluator.follow_all(path, mention.trails)
        via = " ".join(each.spelled for each in self._imports(path, mention))

        def add(home: str, symbol: str, certain: bool) -> None:
            found = Dependency(
                home, symbol, mention.line, certain, mention.is_called, mention.name, via
            )
            result.found.append(found)

        certain = dict.fromkeys(it for each in values for it in self._reached(path, each, mention))
        for each in certain:
            add(each.path, each.key, not mention.is_by_convention)
        for symbol in self._outside(path, mention, values) if via and not certain else ():
            add("", symbol, True)
        if not guess:
            return
        lost = [trail for trail in mention.trails if self._is_lost(path, trail, mention.name)]
        if lost and not (certain and not self.sources.answers(path).language.is_exact):
            result.unresolved.append(mention)
            guesses = self._guesses(path, mention, lost)
        else:
            guesses = self._overrides(path, mention.name, self._receiver_types(path, mention))
        wrapped = (it for each in certain for it in self._wrapped(each))
        for each in dict.fromkeys((*guesses, *wrapped)):
            if each not in certain:
                add(each.path, each.key, False)

    def _reached(self, path: str, value: Value, mention: Mention) -> Iterator[Value]:
        """Yield the definitions that naming a value rests on: it, and what it stands for."""
        evaluator = self.evaluator(path)
        for each in dict.fromkeys((value, *evaluator.opened(value))):
            if each.form == "declared" and not each.nesting and not each.key.startswith("@"):
                yield each
                yield from self._other_declarations(each)
                yield from self._initialisers(each)
            is_class = each.form == "declared" and evaluator.kind(each) == "class"
            if mention.is_called and not each.nesting and (is_class or each.form == "super"):
                yield from self._constructors(each)

    def _other_declarations(self, value: Value) -> Iterator[Value]:
        """Yield the same definition in other files: a header's body, or another platform's."""
        for file in self.sources.neighbours(value.path, value.key.partition(".")[0]):
            if value.key in self.sources.answers(file).defined:
                yield declared(file, value.key)

    def _initialisers(self, value: Value) -> Iterator[Value]:
        """Yield the function that runs when a variable's file is loaded, if it names that."""
        file = self.sources.answers(value.path)
        name, tokens = file.to(_initialiser)
        if value.key in tokens and file.kind(value.key) == "constant":
            yield declared(value.path, name)

    def _wrapped_by(self, constant: Value) -> Iterator[Value]:
        """Yield the function that a constant such as `memo(Button)` or `partial(load)` may run."""
        evaluator, file = self.evaluator(constant.path), self.sources.answers(constant.path)
        if file.defined.get(constant.key) == "constant" and UNKNOWN in evaluator.opened(constant):
            passed = (each for each in file.to(_mentions_in, constant.key) if not each.is_called)
            for each in evaluator.follow_all(
                constant.path, (t for it in passed for t in it.trails)
            ):
                if each.form == "declared" and evaluator.kind(each) == "function":
                    yield from [each] if not each.key.startswith("@") else ()

    def _constructors(self, made: Value) -> Iterator[Value]:
        """Yield what calling a class runs, and its bases if their fields are its parameters."""
        evaluator = self.evaluator(made.path)
        constructor, hooks = self.sources.answers(made.path).to(_construction)
        for name in (constructor or made.key.rpartition(".")[2], *hooks):
            found = [each for each in evaluator.step(made, name) if each.form == "declared"]
            for each in found:
                yield from (each, *self._other_declarations(each))
            if name == constructor and not found:
                bases = evaluator.ancestors(declared(made.path, made.key))[1:]
                yield from (each for each in bases if each.form == "declared")

    def _imports(self, path: str, mention: Mention) -> list[Binding]:
        """Return the imports that bind a name, or the module that it is a member of."""
        file, found = self.sources.answers(path), []
        for trail in mention.trails:
            if isinstance(trail.start, Binding):
                found.append(trail.start)
            elif isinstance(trail.start, str):
                found += file.imported(trail.start)
        return list(dict.fromkeys(found))

    def _outside(self, path: str, mention: Mention, values: Values) -> Iterator[str]:
        """Yield the names of what an imported name is outside the repository."""
        if any(trail.steps for trail in mention.trails):
            return
        for binding in self._imports(path, mention):
            module = binding.module
            if module and not self.sources.module_files(path, module):
                yield from [binding.spelled] if not module.startswith(".") else ()
                continue
            for each in values:  # a module of the project passes it on
                if each.form == "outside" and each.path:
                    yield f"{each.path}.{each.key}"
                elif each.form == "module" and not self.sources.module_files(each.path, each.key):
                    yield each.key

    def _receivers(self, path: str, trail: Trail) -> list[Value]:
        evaluator = self.evaluator(path)
        named = evaluator.follow(path, trail._replace(steps=trail.steps[:-1]))
        return [held for each in named for held in evaluator.opened(each) if not held.nesting]

    def _is_lost(self, path: str, trail: Trail, name: str) -> bool:
        """Return whether a name, and no variable, leads nowhere though it may be the project's."""
        if (trail.steps[-1] if trail.steps else trail.start) != name:
            return False
        if UNKNOWN not in self.evaluator(path).follow(path, trail):
            return False
        return not trail.steps or any(it.form != "foreign" for it in self._receivers(path, trail))

    def _guesses(self, path: str, mention: Mention, lost: list[Trail]) -> Iterator[Value]:
        """Yield the few definitions that have a name that does not resolve."""
        is_exact = self.sources.answers(path).language.is_exact
        for trail in lost:
            receivers = self._receivers(path, trail) if trail.steps else []
            is_member = any(each.form != "module" for each in receivers)
            kinds = [is_member] if is_exact else [is_member, not is_member]
            named = (self._named(path, mention.name, each) for each in kinds)
            in_types = self._in_namesakes(path, trail)
            for each in in_types or next(filter(None, named), []):
                yield from self._reached(path, each, mention)
            if INSTANCE in trail.steps:
                owners = [declared(it.path, it.key.rpartition(".")[0]) for it in in_types]
                yield from self._overrides(path, mention.name, [it for it in owners if it.key])

    def _in_namesakes(self, path: str, trail: Trail) -> list[Value]:
        """Return what `Limits.MAX` is in the types named `Limits`, if that does not resolve."""
        evaluator, start = self.evaluator(path), trail.start
        name = (start.names or ("",))[-1] if isinstance(start, Binding) else start
        if not trail.steps or not isinstance(name, str):
            return []
        if UNKNOWN not in evaluator.follow(path, Trail(start)):
            return []
        values = self._named(path, name, False)
        for step in trail.steps:  # a name before the type's may be a namespace
            inner = [it for each in values for it in evaluator.step(each, step) if it != UNKNOWN]
            values = inner or (self._named(path, step, False) if step != trail.steps[-1] else [])
        return [each for each in values if each.form == "declared"]

    def _receiver_types(self, path: str, mention: Mention) -> list[Value]:
        """List the types of which a member's receiver may be a subtype."""
        return [
            declared(receiver.path, receiver.key)
            for trail in mention.trails
            if trail.steps[-1:] == (mention.name,)
            for receiver in self._receivers(path, trail)
            if receiver.form == "instance"
        ]

    def _overrides(self, path: str, name: str, types: list[Value]) -> Iterator[Value]:
        """Yield the methods that a subclass or an implementation runs in place of these types'."""
        evaluator = self.evaluator(path)
        for method in self._may_override(path, name, tuple(types)) if types else ():
            owner = method.key.rpartition(".")[0]
            for each in self.meanings(method.path, owner):
                if each.form != "declared":
                    continue
                bases = evaluator.ancestors(each)[1:]
                # A base that does not resolve may be the receiver's class.
                if UNKNOWN in bases or any(it in bases or evaluator.fits(each, it) for it in types):
                    yield method

    def _methods_below(self, path: str, name: str, types: Values) -> list[Value]:
        """List the methods of a name that may be in subtypes, however many files have one."""
        files = sorted(self._index.catalogue.with_method(family_of(path), name))
        if all(self.sources.answers(it.path).required_members(it.key) is None for it in types):
            names = {each.key.rpartition(".")[2] for each in types}
            files = Subtypes(self._index, family_of(path)).files_among(files, names)
        return list(dict.fromkeys((*self._members(path, name), *self._in(files, name, True))))

    def _named(self, path: str, name: str, is_member: bool) -> list[Value]:
        if not is_member:
            files = self._index.catalogue.declaring(family_of(path), name)
            return self._definitions(path, name, False, files)
        found = self._members(path, name)
        common = self.sources.answers(path).language.common_members
        if name in common:  # mostly a list's or a string's
            return [each for each in found if each.path in self._near(path)]
        # The receiver may be a module too, which was passed around or made by hand.
        return found or [it for it in self._named(path, name, False) if it.path in self._near(path)]

    def _members(self, path: str, name: str) -> list[Value]:
        files = self._index.catalogue.with_method(family_of(path), name)
        return self._definitions(path, name, True, files)

    def _definitions(self, path: str, name: str, is_member: bool, files: set[str]) -> list[Value]:
        key = path, name, is_member
        if key not in self._namesakes:
            self._namesakes[key] = self._in(self._likeliest(path, {path, *files}), name, is_member)
        return self._namesakes[key]

    def _in(self, files: list[str], name: str, is_member: bool) -> list[Value]:
        return [
            declared(file, each)
            for file in files
            for each in self.sources.answers(file).defined
            if each.rpartition(".")[2] == name and (each != name) == is_member
        ]

    def _likeliest(self, path: str, files: Iterable[str]) -> list[str]:
        files = sorted(files, key=lambda file: (file != path, -shared_depth(file, path), file))
        if len(files) > _MAX_NAMESAKES:
            near = self._near(path)
            files = [file for file in files if file in near]
        return files[:_MAX_NAMESAKES]

    def _near(self, path: str) -> set[str]:
        """Return a file, and the files that it imports."""
        imports = self.sources.answers(path).to(lambda it: it.imports)
        modules = {each.module for bindings in imports.values() for each in bindings} - {""}
        return {path, *(file for each in modules for file in self.sources.module_files(path, each))}


def _mentions_in(outline: Outline, name: str) -> list[Mention]:
    return list(outline.usage.mentions_in(outline.definitions[name]))


def _initialiser(outline: Outline) -> tuple[str, set[str]]:
    """Return the name and the tokens of the function that runs when a file is loaded."""
    found = outline.definitions.get(outline.semantics.initialiser)
    return (found.name, set(found.tokens)) if found else ("", set())


def _construction(outline: Outline) -> tuple[str, tuple[str, ...]]:
    return outline.constructor, outline.semantics.construction_hooks
