"""The uses of names and files that a change has taken away.

A use is broken if the same steps led to something before the change, and now lead to nothing.
"""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from posixpath import basename, splitext

from stilltrue import deadline
from stilltrue.guard.broken.code import ChangedCode, CodeState
from stilltrue.guard.broken.gone import GoneName, is_gone_for_good, is_index
from stilltrue.guard.remark import Remark, remark
from stilltrue.import_graph.edge import Edge
from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.users import DependentReach
from stilltrue.languages.imports import MENTIONED
from stilltrue.languages.outline import Binding
from stilltrue.languages.parsing.calls import Calls
from stilltrue.languages.reading import conditions_of
from stilltrue.languages.registry import language_of
from stilltrue.languages.usage import SUPER, Declared, Mention, extended
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.indexed_sources import IndexedSources
from stilltrue.symbols.values import Value, Values, declared


class GoneUses:
    """Finds what still uses the names and the files that are gone."""

    def __init__(self, code: ChangedCode) -> None:
        self._code, self._change, self._after = code, code.change, code.after
        moved = (file for file in code.change.files if file.old and file.old != file.new)
        self._moved = {file.old: file.new for file in moved}
        self._misimported: set[str] = set()
        self._near: dict[str, set[str]] = {}
        self._known_edges: dict[str, list[Edge]] = {}

    @cached_property
    def _graph(self) -> FileGraph:
        """The graph with the deleted files put back, so that their importers are known."""
        graph = self._code.uses.graph
        return graph.restoring(self._moved) if self._moved else graph

    @cached_property
    def _indexed(self) -> CodeState:
        """The later side as the earlier one is read, so that only the change tells them apart."""
        return CodeState(IndexedSources(self._change.index_after))

    def imports(self, supplied: set[str]) -> Iterator[Remark]:
        """Yield the import statements that led to a file which was deleted or moved."""
        for old, new in self._moved.items():
            deadline.check()
            importers = sorted(set(self._graph.dependents(old)))
            if importers and is_gone_for_good(self._change, old, supplied):
                message = f"this imports {old}, which {f'has moved to {new}' if new else 'is gone'}"
                for path in importers:
                    for line in self._lines_importing(path, old):
                        self._misimported.add(old)
                        yield remark("broken", path, line, message)

    def _lines_importing(self, path: str, old: str) -> Iterator[int]:
        sources = self._after.sources
        still_led = {edge.line for edge in self._code.uses.graph.edges_from(path)}
        for module, _, line, flags in self._graph.statements(path, old):
            # Without its module, Python's `import a.b` still has an edge to the package.
            is_exact = sources.usage(path).is_exact
            is_found = sources.module_files(path, module) if is_exact else line in still_led
            if line and not is_found and not flags & MENTIONED and self._must_load(path, line, old):
                yield line

    def _must_load(self, path: str, line: int, old: str) -> bool:
        """Return whether a line asks for a file, and is not ready to do without it."""
        calls = self._after.calls(path)
        if calls is None:
            return True
        lines = calls.outline.lines
        language, name = language_of(path), re.escape(splitext(basename(old))[0])
        is_by_name = language is not None and language.resolves_bare_names
        # Any other line only names something that the file declared, and is judged as a name.
        if is_by_name and not re.search(
            rf"""["'<](?:\S*/)?{name}(?:\.\w+)?["']|{name}\.\w+>""", lines[line - 1]
        ):
            return False
        indent = len(lines[line - 1]) - len(lines[line - 1].lstrip())
        offset = sum(len(each.encode(errors="replace")) + 1 for each in lines[: line - 1]) + indent
        return not calls.may_fail(offset)

    def of(self, word: str, gone: list[GoneName]) -> Iterator[Remark]:
        """Yield the broken uses of all the names that end with one word."""
        near = {path for each in gone for path in self._files_near(each)}
        files = sorted(self._code.uses.sources.spelling(word, list(near)))
        gone = [each for each in gone if not self._is_set_elsewhere(each, files)]
        for path in files if gone else ():
            calls = self._after.calls(path)
            if calls is None:
                continue
            for mention in self._after.sources.usage(path).mentions(word):
                deadline.check()
                if mention.line and not mention.is_by_convention:
                    fault = self._fault(path, mention, calls, gone)
                    if fault and not calls.may_fail(mention.offset):
                        yield remark("broken", path, mention.line, fault)

    def _is_set_elsewhere(self, gone: GoneName, files: list[str]) -> bool:
        """Return whether any object may still be given a field that its class no longer lists."""
        old = self._change.index_before.definition(gone.file.old, gone.name)
        if not old or not old.owner or old.kind != "constant":
            return False
        for path in files:
            calls = self._after.calls(path)
            if calls and calls.has_open_objects:
                mentions = calls.outline.usage.mentions(gone.word)
                if any(it.role == "member" or calls.is_assigned(it.offset) for it in mentions):
                    return True
        return False

    def _files_near(self, gone: GoneName) -> Collection[str]:
        path, reach = gone.file.old, DependentReach(self._graph, gone.file.old)
        is_exact = self._code.before.sources.usage(path).is_exact
        if gone.was_imported:
            return self._takers(gone, reach) - (set() if is_exact else {path})
        # Where files find each other by what they declare, the edge has gone with the name.
        key = path if is_exact else family_of(path)
        if key not in self._near:
            self._near[key] = reach.dependents([path]) if is_exact else reach.family()
        return self._near[key]

    def _takers(self, gone: GoneName, reach: DependentReach) -> set[str]:
        """Return a file, and those that may take a name from it that it had only passed on."""
        path = gone.file.old
        near = reach.importers(path)
        if not is_index(path):
            edges = (edge for each in near for edge in self._edges(each) if edge.imported == path)
            near = {path, *(it.importer for it in edges if {gone.name, "*"} & {*it.names})}
        return near.union(*(reach.importers(each) for each in near if is_index(each)))

    def _edges(self, path: str) -> list[Edge]:
        if path not in self._known_edges:
            self._known_edges[path] = self._graph.edges_from(path)
        return self._known_edges[path]

    def _fault(self, path: str, mention: Mention, calls: Calls, gone: list[GoneName]) -> str:
        word = gone[0].word
        if mention.role == "member":
            return self._override_fault(path, mention, word)
        if hidden := self._no_longer_exported(path, mention, gone):
            return hidden
        if not self._is_lost(self._after, path, mention):
            return ""
        earlier = self._earlier(path, mention)
        if not earlier or not all(map(_is_found, earlier)) or calls.is_assigned(mention.offset):
            return ""
        homes = {(each.path, each.key) for each in earlier}
        lost = next((each for each in gone if (each.file.old, each.name) in homes), None)
        lost = lost or next((each for each in gone if self._led_through(each, path, earlier)), None)
        if lost is None or not self._is_lost(self._indexed, path, mention):
            return ""
        if "." in lost.name:
            mention = self._code.before.narrowed(self._code.old_path(path), mention)
        if self._may_exist(path, mention, calls, lost):
            return ""
        if lost.was_imported:
            verb = "imports" if path == lost.file.new else "provides"
            return f"{lost.file.old} no longer {verb} `{lost.name}`"
        if self._is_mended_by_imports(path, lost):
            return ""
        if lost.file.new and lost.file.new != lost.file.old:
            return f"`{lost.name}` is gone from {lost.file.old}, which has moved to {lost.file.new}"
        return f"`{lost.name}` is gone from {lost.file.old}"

    def _is_mended_by_imports(self, path: str, gone: GoneName) -> bool:
        """Return whether a name has moved with its file, whose broken imports were remarked on."""
        old, new = gone.file
        return bool(
            new
            and old in self._misimported
            and self._after.sources.usage(path).imported(gone.word)
            and self._change.index_after.definition(new, gone.name)
        )

    def _led_through(self, gone: GoneName, path: str, earlier: Values) -> bool:
        """Return whether a name was an import or a module, which has no definition of its own."""
        before = self._code.before
        old = gone.file.old
        is_passed_on = gone.was_imported or old != gone.file.new
        if is_passed_on and {*earlier} & {*before.evaluator(old).top_level(old, gone.name)}:
            return path != gone.file.new or before.sources.usage(old).is_exact
        modules = (each for each in earlier if each.form == "module")
        return gone.file.old in self._moved and any(
            before.sources.module_files(each.path, each.key) == [gone.file.old] for each in modules
        )

    def _earlier(self, path: str, mention: Mention) -> Values:
        """Return what the steps of a mention led to before the change."""
        starts = (each.start for each in mention.trails if isinstance(each.start, Declared))
        definitions = self._after.sources.usage(path).outline.definitions
        if self._code.is_changed(path) and any(each.key not in definitions for each in starts):
            return ()  # a local declaration is known by its bytes, which have moved
        before, old = self._code.before, self._code.old_path(path)
        return before.evaluator(old).follow_all(old, before.narrowed(old, mention).trails)

    def _is_lost(self, state: CodeState, path: str, mention: Mention) -> bool:
        values = state.evaluator(path).follow_all(path, mention.trails)
        if not any(map(_is_found, values)):
            return True
        # The name of a module that was deleted looks like that of a library.
        modules = [each.module for each in self._bindings(path, mention)]
        is_outside = all(each.form == "outside" for each in values)
        if not (is_outside and modules and self._moved):
            return False
        before, old = self._code.before.sources, self._code.old_path(path)
        return all(
            not state.sources.module_files(path, module) and before.module_files(old, module)
            for module in modules
        )

    def _bindings(self, path: str, mention: Mention) -> list[Binding]:
        """Return the imports with which a mention's steps start."""
        usage, starts = self._after.sources.usage(path), [each.start for each in mention.trails]
        named = [it for each in starts if isinstance(each, str) for it in usage.imported(each)]
        return [*named, *(each for each in starts if isinstance(each, Binding))]

    def _no_longer_exported(self, path: str, mention: Mention, gone: list[GoneName]) -> str:
        """Judge an import of a name that its file still has, but keeps to itself."""
        bindings = self._bindings(path, mention) if mention.role == "import" else ()
        for binding, each in ((it, each) for it in bindings for each in gone if each.was_imported):
            home = each.file.new
            is_taken = binding.names == (each.name,) and binding.module
            if is_taken and self._after.sources.module_files(path, binding.module) == [home]:
                calls, usage = self._after.calls(home), self._after.sources.usage(home)
                exports = calls.exports() if calls and not usage.outline.wildcards else None
                if exports is not None and each.name not in exports:
                    return f"{home} no longer exports `{each.name}`"
        return ""

    def _override_fault(self, path: str, mention: Mention, word: str) -> str:
        owners = self._after.evaluator(path).follow_all(path, mention.trails)
        if len(owners) != 1 or not owners[0].is_inside:
            return ""
        method = owners[0]._replace(key=f"{owners[0].key}.{word}")
        if not any(each.is_override for each in self._after.signatures(method) or ()):
            return ""
        inherited = mention._replace(trails=extended(mention.trails, SUPER, word))
        earlier, calls = self._earlier(path, inherited), self._after.calls(path)
        if not earlier or not earlier[0].is_inside or (calls and word in calls.built_in):
            return ""
        if not all(self._is_lost(state, path, inherited) for state in (self._after, self._indexed)):
            return ""
        was_override = any(it.is_override for it in self._code.before.signatures(earlier[0]) or ())
        if was_override and not all(each.is_inside for each in self._after.lineage(owners[0])):
            return ""
        return f"`{method.key}` overrides `{earlier[0].key}`, which is gone"

    # Doubts

    def _may_exist(self, path: str, mention: Mention, calls: Calls, gone: GoneName) -> bool:
        """Return whether a name may now come from somewhere that cannot be read."""
        is_bare = not self._bindings(path, mention) and not all(it.steps for it in mention.trails)
        is_member = "." in gone.name
        if (is_bare or is_member) and gone.word in calls.built_in:
            return True
        if is_bare and gone.was_imported and calls.has_open_globals:
            return True
        old = self._change.index_before.definition(gone.file.old, gone.name)
        if is_member:
            return self._may_be_inherited(path, mention, calls, gone)
        if not calls.outline.usage.is_exact:
            # What was defined only under a condition stood in for something of the platform's.
            is_shim = is_bare and old is not None and conditions_of(gone.file.old, old)
            if is_shim or (is_bare and any(self._code.namesakes(path, gone.word))):
                return True
        homes = {path} if is_bare else set()
        for binding in self._bindings(path, mention):
            homes.update(self._after.sources.module_files(path, binding.module)[:1])
        return any(self._may_make(each, gone.word) for each in {*homes, gone.file.new} - {""})

    def _may_make(self, path: str, word: str) -> bool:
        """Return whether a module may have a name that it does not define."""
        calls, usage = self._after.calls(path), self._after.sources.usage(path)
        if calls is None or not usage.is_exact:
            return False
        modules = [*usage.outline.wildcards]
        modules += (each.module for each in usage.imported(word) if self._code.is_changed(path))
        before = self._code.before.sources
        return calls.may_make_names("") or any(
            not self._after.sources.module_files(path, module)
            and not before.module_files(self._code.old_path(path), module)
            for module in filter(None, modules)
        )

    def _may_be_inherited(self, path: str, mention: Mention, calls: Calls, gone: GoneName) -> bool:
        receivers = self._after.receivers(path, mention)
        if not receivers or any(not each.is_inside or each.nesting for each in receivers):
            return True
        lineage = {it for each in receivers for it in self._after.lineage(each)}
        if self._may_have_unwritten(lineage, calls, gone):
            return True
        types = {declared(it.path, it.key) for it in receivers if it.form not in ("super", "made")}
        names = {each.key.rpartition(".")[2] for each in lineage}
        for each in self._code.namesakes(path, gone.word):
            owner = each._replace(key=each.key.rpartition(".")[0])
            signatures = self._after.signatures(each) or ()
            if any(it.is_extension and not it.is_override for it in signatures):
                return True
            if not calls.outline.usage.is_exact and owner.key.rpartition(".")[2] in {"", *names}:
                return True
            # The object may well be of a subclass that has it.
            is_below = owner.key and not types.isdisjoint(self._after.lineage(owner))
            if is_below and not any(it.is_override for it in signatures):
                return True
        return False

    def _may_have_unwritten(self, lineage: set[Value], calls: Calls, gone: GoneName) -> bool:
        """Return whether some types may get a member from a library, or as they run."""
        old = self._change.index_before.definition(gone.file.old, gone.name)
        is_method = old is not None and old.kind == "function"
        homes = {
            it: home for it in lineage if it.is_inside and (home := self._after.calls(it.path))
        }
        for each, home in homes.items():
            if home.may_make_names(each.key) or home.may_set(each.key, gone.word, is_method):
                return True
        signatures = self._code.before.signatures(declared(gone.file.old, gone.name)) or ()
        if calls.marks_overrides and not any(each.is_override for each in signatures):
            return False
        has_outside_base = any(it.key not in calls.plain_bases for it in lineage - homes.keys())
        return has_outside_base and not all(
            home.only_implements(it.key) for it, home in homes.items()
        )


def _is_found(value: Value) -> bool:
    """Return whether a value is more than a name that nothing defines."""
    return value.form != "unknown" and (value.form != "outside" or bool(value.path))
