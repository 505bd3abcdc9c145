"""The places that use one definition, among the files that may."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

from stilltrue.languages.registry import language_of
from stilltrue.languages.usage import Mention, Trail, trail_of
from stilltrue.symbols.sources import Sources
from stilltrue.symbols.values import UNKNOWN, Evaluator, Value, Values, declared

UseKind = Literal["reference", "subclass", "override", "overridden", "import"]
_Mentions = Iterator[tuple[str, Mention]]
_Searched = set[tuple[str, str]]
"""Files, each with a name that it has been searched for. "" stands for default imports."""


class Use(NamedTuple):
    """A line that uses a definition, and in what way."""

    path: str
    line: int
    symbol: str
    """The definition that holds the use; "" at top level."""
    certain: bool
    kind: UseKind
    """`overridden` is the method of a base that the definition overrides."""


_Found = Iterator[tuple[Use, Mention]]


class FileReach(Protocol):
    """What the import graph knows of where a file's definitions can get to."""

    def importers(self, path: str) -> Collection[str]:
        """Return the files that import this one."""

    def dependents(self, paths: Collection[str]) -> Collection[str]:
        """Return these files, and all that depend on them at any distance."""

    def loaded_with(self, paths: Collection[str]) -> Collection[str]:
        """Return these files, and all that they depend on at any distance."""


class UseSearch:
    """Finds the uses of one definition. It parses only files that spell one of its names."""

    def __init__(
        self, sources: Sources, reach: FileReach, path: str, symbol: str, *, removed: bool = False
    ) -> None:
        self._sources, self._reach = sources, reach
        self._target = declared(path, symbol)
        self._owner_name, _, self._name = symbol.rpartition(".")
        self._usage = sources.usage(path)
        self._evaluator = Evaluator(sources, type(self._usage), self._target if removed else None)

    def uses(self) -> Iterator[Use]:
        """Yield every use as it is found. The file itself and its importers are searched first."""
        return (use for use, _ in self.mentions())

    def mentions(self) -> _Found:
        """Like `uses`, and each comes with the place that spells the name."""
        wrappers: list[Value] = []
        yield from self._uses_by_name(wrappers)
        for each in dict.fromkeys(wrappers):
            search = UseSearch(self._sources, self._reach, each.path, each.key)
            for use, mention in search._uses_by_name([]):
                if not use.kind.startswith("overrid"):
                    yield use._replace(certain=False), mention
        if self._owner and self._is_constructor:
            yield from self._constructions(self._owner)

    @cached_property
    def _owner(self) -> Value | None:
        """The type that it is a member of, which another file may declare."""
        if not self._owner_name:
            return None
        here = declared(self._target.path, self._owner_name)
        if self._evaluator.kind(here):
            return here
        named = self._evaluator.follow(here.path, trail_of(tuple(here.key.split("."))))
        return next((each for each in named if each.form == "declared"), here)

    @cached_property
    def _lineage(self) -> Values:
        return self._evaluator.ancestors(self._owner) if self._owner else ()

    @property
    def _is_constructor(self) -> bool:
        own_name = self._owner_name.rpartition(".")[2]
        return self._name == (self._usage.outline.constructor or own_name)

    @cached_property
    def _dependents(self) -> Collection[str]:
        homes = {self._target.path, *([self._owner.path] if self._owner else [])}
        return self._reach.dependents(homes)

    def _uses_by_name(self, wrappers: list[Value]) -> _Found:
        """Yield the uses, and add to `wrappers` what passes the definition on in another form."""
        files = self._dependents
        if self._owner and not self._is_constructor:
            files = {
                *files,
                *(each.path for each in self._lineage if each.is_inside),
                *self._libraries(),
            }
        for path, mention in self._mentions(self._target, files):
            if verdict := self._judge(path, mention):
                yield (use := self._use(path, mention, *verdict)), mention
                if use.certain and self._is_wrapped(use, mention):
                    wrappers.append(declared(path, use.symbol))

    def _is_wrapped(self, use: Use, mention: Mention) -> bool:
        """Return whether a use is like `export default memo(f)` or `size = property(f)`."""
        is_named = bool(mention.alias) and use.symbol.rpartition(".")[2] == mention.alias
        holder = declared(use.path, use.symbol)
        return is_named and self._target not in (holder, *self._evaluator.opened(holder))

    def _libraries(self) -> list[str]:
        """Return the files that do not import a method's class, but may be handed its objects."""
        bases = {each.path for each in self._lineage if each.is_inside}
        handed = {*self._reach.loaded_with(self._dependents), *self._reach.dependents(bases)}
        paths = sorted(handed - {*self._dependents})
        if receivers := self._usage.own_receivers:
            return self._sources.accessing(self._name, paths, receivers)
        return paths

    def _mentions(self, target: Value, files: Collection[str]) -> _Mentions:
        """Yield the mentions of a definition's name, and of the other names that it is given."""
        is_default = target.key == self._usage.default_export
        defaults = [target.path] if is_default else []
        pending = [] if is_default else [(target.key.rpartition(".")[2], files)]
        language = language_of(target.path)
        if language and language.accessor_names and "." in target.key:
            others = [path for path in files if language_of(path) != language]
            pending[:0] = [(name, others) for name in language.accessor_names(pending[0][0])]
        searched: _Searched = set()
        is_first = True
        while pending or defaults:
            if defaults:
                found = self._default_imports(defaults.pop(), searched)
            else:
                found = self._spelled(*pending.pop(), searched)
            is_own_name, is_first = is_first, False
            for path, mention in found:
                if mention.line and (is_own_name or mention.role != "member"):
                    yield path, mention
                if mention.alias and self._leads_to(target, path, mention):
                    if mention.alias == self._usage.default_export:
                        defaults.append(path)
                    elif (path, mention.alias) not in searched:
                        pending.append((mention.alias, self._reach.dependents([path])))

    def _spelled(self, name: str, files: Collection[str], searched: _Searched) -> _Mentions:
        home, near = self._target.path, self._reach.importers(self._target.path)
        new = [path for path in files if (path, name) not in searched]
        new.sort(key=lambda path: (path != home, path not in near, path))
        searched.update((path, name) for path in new)
        for path in self._sources.spelling(name, new):
            yield from ((path, each) for each in self._sources.usage(path).mentions(name))

    def _default_imports(self, exporter: str, searched: _Searched) -> _Mentions:
        importers = self._reach.importers(exporter)
        yield from self._spelled(self._usage.default_export, importers, searched)
        for path in sorted(importers):
            if (path, "") not in searched:
                searched.add((path, ""))
                yield from ((path, each) for each in self._sources.usage(path).default_imports())

    def _leads_to(self, target: Value, path: str, mention: Mention) -> bool:
        values = self._evaluator.follow_all(path, mention.trails)
        evaluator = self._evaluator
        return any(evaluator.is_same(it, target) or target in evaluator.opened(it) for it in values)

    def _is_renamed(self, target: Value, path: str, mention: Mention) -> bool:
        """Return whether only a variable of another name, which can be set again, leads there."""
        own = target.key.rpartition(".")[2], self._usage.default_export
        values = self._evaluator.follow_all(path, mention.trails)
        return not any(each.key.rpartition(".")[2] in own for each in values if each.key)

    def _use(self, path: str, mention: Mention, kind: UseKind, certain: bool) -> Use:
        return Use(path, mention.line, self._sources.usage(path).holder(mention), certain, kind)

    def _judge(self, path: str, mention: Mention) -> tuple[UseKind, bool] | None:
        """Return the kind of a use and whether it is certain, or None for a namesake."""
        if mention.role == "member":
            return self._judge_member(path, mention)
        if mention.is_type and self._usage.kind(self._target.key) == "function":
            return None
        if self._leads_to(self._target, path, mention):
            is_doubted = mention.is_by_convention or self._is_renamed(self._target, path, mention)
            return mention.role, not is_doubted
        if mention.role != "import" and any(self._may_reach(path, t) for t in mention.trails):
            return mention.role, False
        return None

    def _judge_member(self, path: str, mention: Mention) -> tuple[UseKind, bool] | None:
        if not self._owner:
            return None
        for owner in self._evaluator.follow_all(path, mention.trails):
            if owner.form != "declared" or owner == self._owner:
                continue
            if owner in self._lineage:
                return "overridden", True
            if self._owner in self._evaluator.ancestors(owner):
                return "override", True
            if self._usage.implements_implicitly:
                if self._evaluator.fits(self._owner, owner):
                    return "overridden", False
                if self._evaluator.fits(owner, self._owner):
                    return "override", False
        return None

    def _may_reach(self, path: str, trail: Trail) -> bool:
        """Return whether a name that does not resolve to the definition may still run it."""
        evaluator = self._evaluator
        is_dependent = path in self._dependents
        if trail.steps[-1:] != (self._name,):
            is_lost = trail.start == self._name and UNKNOWN in evaluator.follow(path, trail)
            return is_lost and is_dependent
        receivers = evaluator.follow(path, trail._replace(steps=trail.steps[:-1]))
        for receiver in (held for each in receivers for held in evaluator.opened(each)):
            if receiver.nesting:
                continue
            if receiver.form == "unknown":
                if self._may_be_handed_to(path):
                    return True
            elif self._owner and self._may_stand_for(receiver):
                return True
            elif receiver.form == "module" and UNKNOWN in evaluator.step(receiver, self._name):
                return is_dependent and not self._owner
        return False

    def _may_be_handed_to(self, path: str) -> bool:
        """Return whether an unknown receiver in a file is worth listing."""
        if self._name not in self._usage.common_members:
            return bool(self._owner) or path in self._dependents
        return bool(self._owner) and path in self._dependents

    def _may_stand_for(self, receiver: Value) -> bool:
        """Return whether an object of the definition's class can be this receiver."""
        assert self._owner
        if receiver.form == "foreign":
            return bool(receiver.key) and receiver._replace(form="outside") in self._lineage
        if not receiver.is_inside or receiver.form == "made":
            return False
        of_type = declared(receiver.path, receiver.key)
        if receiver.form == "instance" and (
            of_type in self._lineage or self._evaluator.fits(self._owner, of_type)
        ):
            return True
        if receiver.form in ("instance", "super") and self._is_mixed_with(receiver):
            return True
        # A mixin calls what it does not define, and a decorator can make anything of a function.
        return UNKNOWN in self._evaluator.step(receiver, self._name)

    def _is_mixed_with(self, receiver: Value) -> bool:
        """Return whether a class with several bases sends this receiver's call to the method."""
        if self._usage.implements_implicitly:  # an embedded type knows nothing of its holder
            return False
        of_type = declared(receiver.path, receiver.key)
        for line in self._mixed_lineages:
            if of_type in line:
                searched = line[line.index(of_type) + 1 :] if receiver.form == "super" else line
                if self._target in self._evaluator.member_among(searched, self._name):
                    return True
        return False

    @cached_property
    def _mixed_lineages(self) -> list[Values]:
        """The order of bases of each class that names the method's class as one of its bases."""
        assert self._owner
        mentions = self._mentions(self._owner, self._dependents)
        subclasses = (
            declared(path, self._sources.usage(path).holder(mention))
            for path, mention in mentions
            if mention.role == "subclass"
        )
        return [line for line in map(self._evaluator.ancestors, subclasses) if self._owner in line]

    def _constructions(self, owner: Value) -> _Found:
        """Yield the calls of a constructor's class, and of the subclasses that inherit it."""
        classes, files = [owner], {owner.path}
        for each in classes:
            for path, mention in self._mentions(each, self._reach.dependents([each.path])):
                if mention.role == "member" or not self._leads_to(each, path, mention):
                    continue
                use = self._use(
                    path, mention, "reference", not self._is_renamed(each, path, mention)
                )
                if mention.role == "subclass":
                    files.add(path)
                    subclass = declared(path, use.symbol)
                    if self._is_made_by_target(subclass) and subclass not in classes:
                        classes.append(subclass)
                elif mention.is_called:
                    yield use, mention
        if keyword := self._usage.outline.own_constructor:
            for path, mention in self._spelled(keyword, files, set()):
                called = self._evaluator.follow_all(path, mention.trails)
                if mention.is_called and any(map(self._is_made_by_target, called)):
                    yield self._use(path, mention, "reference", certain=True), mention

    def _is_made_by_target(self, made: Value) -> bool:
        return self._target in self._evaluator.step(made, self._name)
