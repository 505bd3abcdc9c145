"""Following a trail from file to file, to the definitions and objects that it may lead to."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple, Protocol

from stilltrue.languages.outline import Binding, Kind, Outline, names_a_class
from stilltrue.languages.registry import language_of
from stilltrue.languages.usage import CALL, ELEMENT, INSTANCE, MANY, SUPER, Declared, Trail, Usage
from stilltrue.symbols.answers import FileAnswers

_MAX_DEPTH = 30
_MAX_ANCESTORS = 60

Form = Literal["declared", "made", "instance", "super", "module", "outside", "foreign", "unknown"]
"""`made` is an object of exactly one class, and `instance` may be of a subclass too. `outside` is a
name from outside the project, and `foreign` an object of such a class."""


class Value(NamedTuple):
    """One thing that an expression may be."""

    form: Form
    path: str = ""
    """The file that declares it or its class. For a module, the file that imports it. For what
    is outside, its package."""
    key: str = ""
    """Its key in that file, a module as it is written, or the last name of what is outside."""
    nesting: int = 0
    """How many lists or maps are around it."""

    @property
    def is_inside(self) -> bool:
        """Whether it is a declaration in the project, or an object of one."""
        return self.form in ("declared", "made", "instance", "super")


UNKNOWN = Value("unknown")
Values = tuple[Value, ...]


def declared(path: str, key: str) -> Value:
    return Value("declared", path, key)


class SourceFiles(Protocol):
    """What following a trail needs to know of a project's files."""

    def usage(self, path: str) -> Usage:
        """Return the reader of a file. One that is missing reads as empty."""

    def answers(self, path: str) -> FileAnswers:
        """Return what answers questions about a file, if it can without parsing it."""

    def neighbours(self, path: str, name: str) -> list[str]:
        """Return the other files whose definitions of a name a file sees without an import."""

    def declaring(self, key: str, paths: list[str]) -> list[str]:
        """Return those of `paths` that seem, without parsing, to declare a dotted name."""

    def module_files(self, importer: str, specifier: str) -> list[str]:
        """Return the files of the module that `importer` calls `specifier`."""

    def is_folder_name(self, name: str) -> bool:
        """Return whether any folder of the project has this name."""


class Evaluator:
    """Works out values from names, imports, annotations and constructors, and runs nothing."""

    def __init__(
        self, sources: SourceFiles, language: type[Usage], removed: Value | None = None
    ) -> None:
        """`removed` is a definition that is gone, and that names should still lead to."""
        self._language = language
        self._sources = sources
        self._removed = removed
        self._known: dict[tuple[object, ...], Values] = {}
        self._depth = 0

    def follow(self, path: str, trail: Trail) -> Values:
        """Return what a trail in a file leads to. A constant is not opened at the end."""
        values = self._start(path, trail)
        for step in trail.steps:
            values = _distinct(it for value in values for it in self._step_from(path, value, step))
        return values or (UNKNOWN,)

    def _step_from(self, path: str, value: Value, step: str) -> Values:
        """Take a step as a file spells it, which is not always as another language declares it."""
        found, language = self.step(value, step), language_of(path)
        if not language or not language.accessor_names or not step.isidentifier():
            return found
        named = (each for name in language.accessor_names(step) for each in self.step(value, name))
        others = [it for it in named if it.form == "declared" and language_of(it.path) != language]
        return (*(each for each in found if each != UNKNOWN), *others) if others else found

    def follow_all(self, path: str, trails: Iterable[Trail]) -> Values:
        return _distinct(value for trail in trails for value in self.follow(path, trail))

    def kind(self, value: Value) -> Kind | None:
        return self._sources.answers(value.path).kind(value.key)

    def opened(self, value: Value) -> Values:
        """Return what a constant, a field or a property holds. Anything else is itself."""
        if value.form != "declared" or value.nesting or self.kind(value) != "constant":
            return (value,)

        def held() -> Iterator[Value]:
            for trail in self._sources.answers(value.path).value(value.key):
                for found in self.follow(value.path, trail):
                    yield from (value,) if found == value else self.opened(found)

        return self._once(("opened", value), held) or (UNKNOWN,)

    def step(self, value: Value, step: str) -> Values:
        def stepped() -> Iterator[Value]:
            is_constant = value.form == "declared" and self.kind(value) != "class"
            if is_constant and (own := self._own_member(value, step)):
                yield own
                return
            for held in self.opened(value):
                yield from self._step(held, step)

        return (value,) if value == UNKNOWN else self._once(("step", value, step), stepped)

    def ancestors(self, owner: Value) -> Values:
        """Return a type and all that it derives from, in the order in which members are sought."""

        def lineage() -> Iterable[Value]:
            if self._language.implements_implicitly:
                return self._nearest_first(owner)
            bases = self._bases(owner)
            lines = [self.ancestors(each) if each.is_inside else (each,) for each in bases]
            return [owner, *islice(_linearized([*lines, bases]), _MAX_ANCESTORS)]

        return self._once(("ancestors", owner), lineage) or (owner,)

    def _bases(self, owner: Value) -> Values:
        named = self.follow_all(owner.path, self._sources.answers(owner.path).bases(owner.key))
        bases = (base for each in named for base in self.opened(each))
        return _distinct(declared(*base[1:3]) if base.is_inside else base for base in bases)

    def _nearest_first(self, owner: Value) -> list[Value]:
        """Return a type and those that it embeds, since the least deeply embedded member wins."""
        line = [owner]
        for each in line:
            if each.is_inside and len(line) < _MAX_ANCESTORS:
                line += [base for base in self._bases(each) if base not in line]
        return line

    def fits(self, candidate: Value, interface: Value) -> bool:
        """Return whether a type has every method that an interface or a protocol asks for."""
        required = self._sources.answers(interface.path).required_members(interface.key)
        if required is None:
            return False
        is_open = not all(each.is_inside for each in self.ancestors(candidate))
        return is_open or all(UNKNOWN not in self.step(candidate, name) for name in required)

    def is_same(self, one: Value, other: Value) -> bool:
        """Return whether these are one definition, as a prototype and its function's body are."""
        language = language_of(one.path) if one._replace(path=other.path) == other else None
        if one == other or not language:
            return one == other
        if not language.has_headers and not self._only_extends(one, language.extension_keywords):
            return False
        name = one.key.partition(".")[0]
        pairs = (one.path, other.path), (other.path, one.path)
        return any(b in self._sources.neighbours(a, name) for a, b in pairs)

    def _only_extends(self, value: Value, keywords: tuple[str, ...]) -> bool:
        """Return whether a file only adds to a type, as an extension or a partial class does."""
        if not keywords or value.form != "declared":
            return False
        found = self._sources.answers(value.path).outline.definitions.get(value.key)
        headings = found.headings if found and found.kind == "class" else ()
        return bool(headings) and not any(set(each).isdisjoint(keywords) for each in headings)

    def top_level(self, path: str, name: str) -> Values:
        """Return what a name means at the top level of a file; nothing if it is not found."""
        return self._once(("name", path, name), lambda: self._top_level(path, name))

    def _once(self, key: tuple[object, ...], work: Callable[[], Iterable[Value]]) -> Values:
        """Remember an answer. A question that leads back to itself gets none."""
        if key not in self._known:
            if self._depth > _MAX_DEPTH:
                return (UNKNOWN,)
            self._known[key] = ()
            self._depth += 1
            self._known[key] = _distinct(work())
            self._depth -= 1
        return self._known[key]

    def _start(self, path: str, trail: Trail) -> Values:
        start = trail.start
        if isinstance(start, Declared):
            return (declared(path, start.key),)
        if isinstance(start, Binding):
            return self._imported(path, start)
        if start is None:
            return (UNKNOWN,)
        if start and (found := self.top_level(path, start)):
            return found
        return (Value("outside", key=start) if self._language.is_exact else UNKNOWN,)

    def _top_level(self, path: str, name: str) -> Iterable[Value]:
        sources = self._sources
        file = sources.answers(path)
        found = [declared(path, name)] if file.kind(name) else []
        for binding in file.imported(name):
            found += self._imported(path, binding)
        if found:
            return found
        if in_package := self._among(sources.neighbours(path, name), name):
            return in_package
        for module in reversed(file.wildcards):  # a later one overrides an earlier one
            files = sources.module_files(path, module)
            if not self._takes_from(files, path, name) and (
                exported := self._exported(files, name)
            ):
                return exported
        if self._removed == declared(path, name):
            return [self._removed]
        return self._modules_declared_as(path, name)

    def _takes_from(self, files: list[str], path: str, name: str) -> bool:
        """Return whether a module imports a name from `path`, and so cannot be its source."""
        bindings = self._sources.answers(files[0]).imported(name) if len(files) == 1 else ()
        modules = (each.module for each in bindings if each.module and each.names == (name,))
        return any(self._sources.module_files(files[0], each) == [path] for each in modules)

    def _modules_declared_as(self, path: str, name: str) -> Iterator[Value]:
        """Yield the import that binds a name without spelling it, as a Go package's may."""
        for module in self._sources.answers(path).to(_modules_not_spelled):
            for file in self._sources.module_files(path, module)[:1]:
                if self._sources.answers(file).to(_module_name) == name:
                    yield Value("module", path, module)

    def _exported(self, files: list[str], name: str) -> Values:
        return self.top_level(files[0], name) if len(files) == 1 else self._among(files, name)

    def _among(self, files: list[str], key: str) -> Values:
        """Return the declarations of a key in the files of one package."""
        likely = self._sources.declaring(key, files)
        found = tuple(
            declared(path, key) for path in likely if self._sources.answers(path).kind(key)
        )
        removed = self._removed
        if not found and removed and removed.key == key and removed.path in files:
            return (removed,)
        return found

    def _imported(self, importer: str, binding: Binding) -> Values:
        if not binding.module:
            return self.follow(importer, Trail(binding.names[0], binding.names[1:]))
        values: Values = (Value("module", importer, binding.module),)
        for name in binding.names:
            values = _distinct(found for value in values for found in self.step(value, name))
        return values

    def _step(self, value: Value, step: str) -> Iterable[Value]:
        if step == MANY:
            return [value._replace(nesting=value.nesting + 1)]
        if value.nesting:
            return [self._in_container(value, step)]
        if step == ELEMENT or value.form == "unknown":
            return [UNKNOWN]
        if value.form == "module":
            return self._in_module(value, step)
        if value.form in ("outside", "foreign"):
            return [_outside(value, step)]
        if step == CALL:
            return self._called(value)
        if step == INSTANCE:
            if value.form == "declared" and self.kind(value) == "function":
                return [value]  # the type of a function
            is_type = value.form != "declared" or self.kind(value) == "class"
            return [value._replace(form="instance") if is_type else UNKNOWN]
        if step == SUPER:
            return [value._replace(form="super")]
        return self._member(value, step)

    def _in_container(self, value: Value, step: str) -> Value:
        if step in (ELEMENT, CALL):
            return value._replace(nesting=value.nesting - 1)
        # A method is kept as a container of what it returns, which the call then takes out.
        added = 0 if step == INSTANCE else self._language.container_methods.get(step)
        return UNKNOWN if added is None else value._replace(nesting=value.nesting + added)

    def _in_module(self, module: Value, step: str) -> Iterable[Value]:
        sources, importer, written = self._sources, module.path, module.key
        files, default = sources.module_files(importer, written), self._language.default_export
        if step in (CALL, INSTANCE, SUPER):  # its default export is tried beside it
            return () if files else (UNKNOWN,)
        if files and (found := self._exported(files, step)):
            return found
        inner = sources.answers(importer).to(lambda it, *names: it.submodule(*names), written, step)
        # A folder without a file of its own may still hold modules.
        if inner and (sources.module_files(importer, inner) or sources.is_folder_name(step)):
            return [Value("module", importer, inner)]
        if files and step == default:
            return [module]
        exported = self._exported(files, default) if files and default else ()
        if found := _distinct(each for it in exported for each in self.step(it, step)):
            return found
        is_inside = files or written.startswith(".") or not self._language.is_exact
        return [UNKNOWN if is_inside else Value("outside", written.partition(".")[0], step)]

    def _called(self, value: Value) -> Iterable[Value]:
        kind = self.kind(value) if value.form == "declared" else None
        if kind == "class":
            return [value._replace(form="made")]
        if kind == "function":
            return self.follow_all(value.path, self._sources.answers(value.path).result(value.key))
        return [UNKNOWN]

    def _member(self, value: Value, name: str) -> Iterable[Value]:
        ancestors = self.ancestors(declared(value.path, value.key))
        return self.member_among(ancestors[1:] if value.form == "super" else ancestors, name)

    def member_among(self, types: Values, name: str) -> list[Value]:
        """Return the member of the first of these types that declares it."""
        found = []
        for owner in types:
            if owner.form == "declared" and (member := self._own_member(owner, name)):
                found.append(member)
                if not self._sources.answers(member.path).is_only_assigned(member.key):
                    break
        return found or [UNKNOWN]

    def _own_member(self, owner: Value, name: str) -> Value | None:
        if owner.nesting or name in (CALL, INSTANCE, SUPER, MANY, ELEMENT):
            return None
        member = declared(owner.path, f"{owner.key}.{name}")
        if member == self._removed or self.kind(member):
            return member
        others = self._sources.neighbours(owner.path, owner.key.partition(".")[0])
        found = self._among(others, member.key)
        namespaces = self._sources.answers(owner.path).namespaces
        if not found and owner.key in namespaces and names_a_class(name):
            # A module is no part of the names of the types inside it.
            found = self._among([owner.path, *self._sources.neighbours(owner.path, name)], name)
        return next(iter(found), None)


def _module_name(outline: Outline) -> str:
    return outline.semantics.module_name(outline)


def _modules_not_spelled(outline: Outline) -> list[str]:
    """List the imports whose assumed name the file never uses, if modules name themselves."""
    imports = outline.imports.items() if _module_name(outline) else ()
    return [each[0].module for assumed, each in imports if assumed not in outline.whole.tokens]


def _outside(value: Value, step: str) -> Value:
    """Take a step from something outside, which may hold or return the project's own objects."""
    if step == INSTANCE or (step == CALL and value.form == "outside" and names_a_class(value.key)):
        return value._replace(form="foreign")
    return UNKNOWN if step == CALL or value.form == "foreign" else value._replace(key=step)


def _linearized(lines: list[Values]) -> Iterator[Value]:
    """Merge lines of bases so that each keeps its order, as Python's C3 rule does."""
    while lines := [line for line in lines if line]:
        free = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        first = next(free, lines[0][0])  # other languages allow orders that conflict
        yield first
        lines = [tuple(each for each in line if each != first) for line in lines]


def _distinct(values: Iterable[Value]) -> Values:
    return tuple(dict.fromkeys(values))
