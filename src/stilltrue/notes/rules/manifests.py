"""Tasks and versions that a project's own files gave when they were written, and do not now."""

import posixpath
import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence

from stilltrue.checkout.commits import when
from stilltrue.checkout.history import Ancestry
from stilltrue.checkout.paths import folders_above
from stilltrue.languages.registry import LANGUAGES
from stilltrue.notes.commands import ANYWHERE
from stilltrue.notes.discovery import is_sample
from stilltrue.notes.origins import Origin
from stilltrue.notes.present import Present
from stilltrue.notes.references import Citation
from stilltrue.notes.rules.rule import FRESH, FileCitation, Rule, Ruling
from stilltrue.notes.rules.sites import is_comment

_SCRIPTS = r"package\.json", r'"{}"\s*:\s*"'
_RUNNERS = {
    "make": (r"(?:GNU)?[Mm]akefile.*|.*\.mk", r"(?m)^(?:[\w.-]+ +)*{}(?: +[\w.-]+)* *:(?!=)"),
    "just": (r"\.?[Jj]ustfile|.*\.just", r"(?m)^(?:@|alias +)?{}(?: [^\n]*)?:"),
    "task": (r"[Tt]askfile.*\.ya?ml", r"(?m)^ +['\"]?{}['\"]?:"),
    "rake": (r"Rakefile|.*\.rake", r"task\W+{}\b"),
    "mise": (r"\.?mise.*\.toml", r"(?m)^(?:\[tasks\.)?\"?{}\"?(?:\]| *=)"),
    "composer": (r"composer\.json", r'"{}"\s*:'),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _SCRIPTS),
}
"""For each task runner, patterns for the names of its files and for a task's definition."""

_OWN_FILE = re.compile(r"(?:^|/)(?:(?:package|composer)\.json|(?:GNU)?[Mm]akefile)$")
"""A file whose tasks are its folder's alone. Any other may be included from elsewhere."""
_JSON_SCRIPTS = re.compile(r'"scripts"\s*:\s*\{((?:"(?:\\.|[^"\\])*+"|[^"}])*+)')
_RUNS_DEPENDENCIES = ("pnpm", "yarn", "yarn run", "bun", "bun run")
"""With no script of a name, these run the program of a dependency."""

_MANIFEST = r"Gemfile|.*\.gemspec|" + "|".join(
    pattern
    for language in LANGUAGES
    for pattern in (
        *language.manifests,
        *language.package_files,
        *map(re.escape, language.root_markers),
    )
)
_LOCK_FILE = re.compile(r"lock|\.sum$|shrinkwrap|\.resolved$")


class _ManifestRule(Rule):
    """Judges a reference by the text of a few files that are known by their names."""

    def __init__(self, present: Present, history: Ancestry, base: str | None) -> None:
        super().__init__(present, history, base)
        self._texts: dict[tuple[str | None, str], dict[str, str]] = {}

    @abstractmethod
    def _file_names(self, reference: Citation) -> str:
        """Return a pattern for the names of the files that could bear a reference out."""

    @abstractmethod
    def _bears_out(self, reference: Citation, text: str) -> bool:
        """Return whether a file's text agrees with a reference."""

    def _files(self, reference: Citation, commit: str | None = None) -> dict[str, str]:
        """Return the text of those files at a commit, or now."""
        pattern = self._file_names(reference)
        if (commit, pattern) not in self._texts:
            paths: Iterable[str] = self.history.entries(commit) if commit else self.present.files
            is_named = re.compile(pattern).fullmatch
            self._texts[commit, pattern] = {
                path: self.history.read(commit, path) if commit else self.present.read(path)
                for path in paths
                if is_named(name := path.rpartition("/")[2])
                and not (_LOCK_FILE.search(name) or is_sample(path))
            }
        return self._texts[commit, pattern]

    def _agreeing(self, reference: Citation, commit: str | None = None) -> list[str]:
        files = self._files(reference, commit)
        return [path for path, text in files.items() if self._bears_out(reference, text)]

    def _when_changed(self, reference: Citation, paths: list[str], since: str) -> str:
        """Return the phrase that names the commit after which the files no longer agreed."""
        if set(paths).intersection(self._agreeing(reference, self.history.head)):
            return when(None)
        for commit in self.history.changes(paths, f"{since}..HEAD"):
            before = (self.history.read(p, path) for p in commit.parents for path in commit.changes)
            if any(self._bears_out(reference, text) for text in before):
                return when(commit)
        return f"after {since:.7}"


class TaskRule(_ManifestRule):
    """A task is only ever suspect, since a runner can include or generate it from elsewhere."""

    def in_doubt(self, mentions: Sequence[FileCitation]) -> list[FileCitation]:
        return [mention for mention in mentions if not self._holds(mention)]

    def is_missing(self, mention: FileCitation) -> bool:
        runner = mention.reference.parts[0]
        is_task = runner not in ("pnpm", "yarn", "bun", "composer")  # it may be any command
        return is_task and not (
            self._agreeing(mention.reference) or self._is_a_file(mention.reference)
        )

    def judge(self, mention: FileCitation, origin: Origin) -> Ruling | None:
        reference = mention.reference
        paths = self._agreeing(reference, origin.commit)
        if not paths:
            return None
        own = self._own_file(mention, origin.commit)
        if own in paths and own in self._files(reference):
            paths = [own]
            if any(p == own or not _OWN_FILE.search(p) for p in self._agreeing(reference)):
                return FRESH
        elif self._agreeing(reference):
            return FRESH
        if any(map(self.present.checkout.why_hidden, paths)) or self._is_a_file(reference):
            return FRESH
        phrase = self._when_changed(reference, paths, origin.commit)
        return Ruling("suspect", f"`{reference.text}` was removed from {paths[0]} {phrase}")

    def _holds(self, mention: FileCitation) -> bool:
        agreeing = self._agreeing(mention.reference)
        own = self._own_file(mention)
        return own in agreeing if own else bool(agreeing)

    def _own_file(self, mention: FileCitation, commit: str | None = None) -> str:
        """Return the file of the package that a command names, else the nearest one, else ""."""
        place = mention.reference.parts[2]
        if place == ANYWHERE:
            return ""
        texts = self._files(mention.reference, commit)
        files = {posixpath.dirname(path): path for path in texts if _OWN_FILE.search(path)}
        for folder in (*folders_above(mention.file), ""):
            joined = posixpath.normpath(posixpath.join(folder, place))
            if path := files.get("" if joined == "." else joined):
                return path
        name = re.compile(rf'"name"\s*:\s*"(?:@[\w.-]+/)?{re.escape(place)}"')
        return next((path for path in files.values() if place and name.search(texts[path])), "")

    def _is_a_file(self, reference: Citation) -> bool:
        """Return whether a script in a folder of tasks has the task's name, as mise allows."""
        name = re.escape(reference.parts[1].replace(":", "/"))
        return any(
            map(re.compile(rf"tasks/{name}(?:\.\w+|/_default)?$").search, self.present.files)
        )

    def _file_names(self, reference: Citation) -> str:
        return _RUNNERS[reference.parts[0].split()[0]][0]

    def _bears_out(self, reference: Citation, text: str) -> bool:
        runner, task, _ = reference.parts
        files, definition = _RUNNERS[runner.split()[0]]
        if files.endswith("json") and runner not in _RUNS_DEPENDENCIES:
            text = "\n".join(_JSON_SCRIPTS.findall(text))
        return task in text and bool(re.search(definition.format(re.escape(task)), text))


class VersionRule(_ManifestRule):
    """Reads "React 18" against the numbers that follow that name in the manifests."""

    def in_doubt(self, mentions: Sequence[FileCitation]) -> list[FileCitation]:
        return [
            mention
            for mention in mentions
            if self._current(mention.reference) and not self._agreeing(mention.reference)
        ]

    def is_missing(self, mention: FileCitation) -> bool:
        return True

    def judge(self, mention: FileCitation, origin: Origin) -> Ruling | None:
        reference = mention.reference
        paths = self._agreeing(reference, origin.commit)
        if not paths:
            return None
        current = self._current(reference)
        path = next((path for path in paths if path in current), None)
        if path is None:
            return FRESH
        phrase = self._when_changed(reference, paths, origin.commit)
        reason = f"`{reference.text}` was changed {phrase}, and {path} now has {current[path]}"
        return Ruling("stale", reason)

    def _current(self, reference: Citation) -> dict[str, str]:
        """Return the first version that each manifest now gives for the package."""
        files = self._files(reference).items()
        found = ((path, _versions(reference.parts[0], text)) for path, text in files)
        return {path: versions[0] for path, versions in found if versions}

    def _file_names(self, reference: Citation) -> str:
        return _MANIFEST

    def _bears_out(self, reference: Citation, text: str) -> bool:
        package, stated = reference.parts
        return any(f"{found}.0.".startswith(f"{stated}.") for found in _versions(package, text))


def _versions(package: str, text: str) -> list[str]:
    """Return the versions that a manifest gives straight after a package's name."""
    name, text = package.lower().removesuffix(".js"), text.lower()
    if name not in text or name in ("version", "v"):
        return []
    # A framework goes by its vendor's name, as `laravel/framework` and `@angular/core` do.
    name_pattern = re.escape(name)
    framework = rf"(?<=[\"'])@?{name_pattern}/(?:framework(?:-bundle)?|core(?:-recommended)?)"
    plain = rf"(?:(?<![\w@.-])(?<!@types/)|(?<=requires-)){name_pattern}"
    between = r"(?:[._-]version|\[[\w,-]*\]|/v\d+)?[ \t\"':=^~>@,({]+(?:version[ =\"']+)?v?"
    choices = r"\d[\d.]*+(?:\*? ?\|\|? ?[\^~]?\d[\d.]*+)*"
    lines = (line for line in text.split("\n") if name in line and not is_comment(line))
    found = re.findall(rf"(?:{framework}|{plain}){between}({choices})", "\n".join(lines))
    return re.findall(r"\d+(?:\.\d+)*", " ".join(found))
