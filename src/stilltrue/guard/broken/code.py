"""The code before and after a change, as the search for broken uses reads it."""

from collections.abc import Iterator
from functools import cached_property

from stilltrue.guard.change import Change
from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.users import DependentUses
from stilltrue.languages.fitting import Signature
from stilltrue.languages.outline import Outline
from stilltrue.languages.parsing.calls import Calls
from stilltrue.languages.reading import calls_of, code_outline_of
from stilltrue.languages.registry import language_of
from stilltrue.languages.usage import Mention, Trail, Usage
from stilltrue.symbols.cache import OutlineCache
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.indexed_sources import IndexedSources
from stilltrue.symbols.values import UNKNOWN, Evaluator, SourceFiles, Value, Values, declared


class CodeState:
    """One side of a change: what its names lead to, and what its functions take."""

    def __init__(self, sources: SourceFiles) -> None:
        self.sources = sources
        self._evaluators: dict[type[Usage], Evaluator] = {}

    def evaluator(self, path: str) -> Evaluator:
        """Return what follows names by the rules of a file's language."""
        language = type(self.sources.usage(path))
        if language not in self._evaluators:
            self._evaluators[language] = Evaluator(self.sources, language)
        return self._evaluators[language]

    def calls(self, path: str) -> Calls | None:
        outline = self.sources.usage(path).outline
        if Calls not in outline.derived:
            outline.derived[Calls] = calls_of(path, outline)
        calls = outline.derived[Calls]
        return calls if isinstance(calls, Calls) else None

    def signatures(self, function: Value) -> list[Signature] | None:
        """Return each way to call a function, or None if it is none or they are in doubt."""
        calls = self.calls(function.path) if function.form == "declared" else None
        return calls.signatures(function.key) if calls and not function.nesting else None

    def narrowed(self, path: str, mention: Mention) -> Mention:
        """Drop what a bare name does not mean, where it might be a member or a top-level name."""
        first, *others = mention.trails or [Trail(None)]
        is_ambiguous = not first.steps or any(first.start in each.steps for each in others)
        if not others or not is_ambiguous or self.sources.usage(path).is_exact:
            return mention
        follow = self.evaluator(path).follow
        trails = [trail for trail in mention.trails if follow(path, trail) != (UNKNOWN,)]
        return mention._replace(trails=trails or mention.trails)

    def receivers(self, path: str, mention: Mention) -> Values:
        """Return what stands before the dot of a mention, or what it belongs to without one."""
        evaluator = self.evaluator(path)
        trails = (each._replace(steps=each.steps[:-1]) for each in mention.trails if each.steps)
        return tuple(
            it for each in evaluator.follow_all(path, trails) for it in evaluator.opened(each)
        )

    def lineage(self, receiver: Value) -> Values:
        """Return the type of a value from the project, and all that it derives from."""
        return self.evaluator(receiver.path).ancestors(declared(receiver.path, receiver.key))


class ChangedCode:
    """Both sides of a change, and the search for uses in the later one."""

    def __init__(self, change: Change, graph: FileGraph) -> None:
        self.change = change
        self._old_paths = {file.new: file.old for file in change.files if file.new}
        outlines = OutlineCache(change.after.read_text, change.after.stamp, self._parse)
        self.uses = DependentUses(graph, change.after, outlines)
        self.after = CodeState(self.uses.sources)
        self._old_lines: dict[str, set[str]] = {}

    @cached_property
    def before(self) -> CodeState:
        return CodeState(IndexedSources(self.change.index_before))

    def _parse(self, path: str, text: str) -> Outline:
        is_parsed = path in self._old_paths and language_of(path)
        outline = self.change.index_after.outline(path) if is_parsed else None
        return outline or code_outline_of(path, text)

    def old_path(self, path: str) -> str:
        """Return where a file was before the change. A new one is given the same path."""
        return self._old_paths.get(path) or path

    def is_changed(self, path: str) -> bool:
        return path in self._old_paths

    def is_new_line(self, path: str, line: int) -> bool:
        """Return whether the change wrote a line."""
        if not self.is_changed(path):
            return False
        if path not in self._old_lines:
            text = self.change.before.read_text(self.old_path(path)) or ""
            self._old_lines[path] = {each.strip() for each in text.split("\n")}
        written = self.after.sources.usage(path).outline.lines[line - 1]
        return written.strip() not in self._old_lines[path]

    def namesakes(self, path: str, name: str) -> Iterator[Value]:
        """Yield every definition with this last name, in the languages of a file's family."""
        catalogue, family = self.change.index_after.catalogue, family_of(path)
        for file in sorted(catalogue.declaring(family, name) | catalogue.with_method(family, name)):
            definitions = self.after.sources.usage(file).outline.definitions.values()
            yield from (
                declared(file, each.name) for each in definitions if each.short_name == name
            )
