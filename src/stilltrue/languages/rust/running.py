"""How Cargo is told to run some tests."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from stilltrue.errors import InvalidInputError
from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command, batches
from stilltrue.languages.imports import Project, folder_of, inside
from stilltrue.languages.rust.cargo import MANIFEST
from stilltrue.languages.rust.crates import Crate, Crates, Module
from stilltrue.languages.rust.testing import has_doc_tests, has_test_functions

_CFG = r"\[cfg\(([^\[\]]*+)\]"
_ATTRIBUTES = r"(?:\s*+(?:\#\[[^\[\]]*+\]|//.*+))*?\s*+"
_MODULE = r"(?:pub(?:\([^()]*+\))?\s++)?mod\s++"
_ON_FILE = re.compile(rf"^[ \t]*+#!{_CFG}", re.MULTILINE)
_ON_TESTS = re.compile(
    rf"^[ \t]*+#{_CFG}(?={_ATTRIBUTES}(?:{_MODULE}\w*test\w*+\s*+\{{|#\[(?:\w++::)?test\b))"
    rf"|#\[(?:\w++::)?test\]\s*+#{_CFG}",
    re.MULTILINE,
)
_ON_MODULE = re.compile(rf"^[ \t]*+#{_CFG}(?={_ATTRIBUTES}{_MODULE}(\w++)\s*+;)", re.MULTILINE)
_NEGATED = re.compile(r"not\s*+\((?:[^()]|\([^()]*+\))*+\)")
_FEATURE = re.compile(r'feature\s*+=\s*+"([^"]++)"')
_NEEDS_NIGHTLY = re.compile(r"nightly|unstable")


class _CargoRun(NamedTuple):
    package: str | None
    """Its folder, or None for a file that Cargo does not build."""
    target: tuple[str, ...] = ()
    features: tuple[str, ...] = ()

    @property
    def options(self) -> list[str]:
        return [*self.target, *(("--features", ",".join(self.features)) if self.features else ())]


class CargoRunner:
    """Each target and set of features has its own run, since not all of them can be mixed."""

    def __init__(self, project: Project, crates: Crates) -> None:
        self._project = project
        self._crates = crates
        self._cargo = crates.cargo

    def is_left_out(self, test: str) -> bool:
        """Return whether it is built only with a feature that needs another compiler."""
        return all(
            any(map(_NEEDS_NIGHTLY.search, self._features(crate, test)))
            for crate in self._crates.holding(test)
        )

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for run, own in self._runs(cases).items():
            if run.package is None:
                yield Command(folder_of(own[0].path), ())
            else:
                yield Command(run.package, ("cargo", "test", *run.options, *_filters(own)))

    def lines(self, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
        """Return a line of arguments for each run of `cargo test`."""
        lines: list[str] = []
        for run, own in self._runs(cases).items():
            if run.package is None:
                lines += dict.fromkeys(spell(case.path) for case in own)
            else:
                manifest = spell(inside(run.package, MANIFEST))
                lines.append(
                    shlex.join(["--manifest-path", manifest, *run.options, *_filters(own)])
                )
        return lines

    def single_command(self, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
        """Return the arguments of one `cargo test` that runs at least these cases."""
        runs = self._runs(cases)
        outside = [spell(case.path) for case in runs.pop(_CargoRun(None), ())]
        if not runs:
            return outside
        packages = dict.fromkeys(run.package or "" for run in runs)
        home, options = next(iter(packages)), next(iter(runs)).options
        if len(runs) > 1:  # naming no target runs them all, but for examples and benches
            home, *others = set(map(self._cargo.workspace_of, packages))
            if others or any({"--example", "--bench"}.intersection(run.target) for run in runs):
                raise InvalidInputError("These tests need several runs of Cargo. Use --commands.")
            name = self._cargo.package_name
            options = [f"--package={name(package)}" for package in packages]
            features = (
                feature if "/" in feature else f"{name(run.package or '')}/{feature}"
                for run in runs
                for feature in run.features
            )
            options += (f"--features={feature}" for feature in dict.fromkeys(features))
        manifest = spell(inside(home, MANIFEST))
        return ["--manifest-path", manifest, *options, *_filters(cases), *outside]

    def _runs(self, cases: Sequence[Case]) -> dict[_CargoRun, list[Case]]:
        runs: dict[_CargoRun, list[Case]] = {}
        for case in cases:
            for crate in self._crates.holding(case.path):
                for run in self._runs_in(crate, case):
                    runs.setdefault(run, []).append(case)
        bare = {run.package for run, own in runs.items() if not run.target and not _filters(own)}
        return {
            run: own
            for run, own in runs.items()
            if run.package not in bare or not self._is_in_the_bare_run(run)
        }

    def _is_in_the_bare_run(self, run: _CargoRun) -> bool:
        is_usual = bool(run.target) and run.target[0] not in ("--example", "--bench")
        return is_usual and not self._cargo.features_to_ask_for(run.package or "", run.features)

    def _runs_in(self, crate: Crate, case: Case) -> Iterator[_CargoRun]:
        target, source = crate.target, self._project.read(case.path) or ""
        if target is None:  # no `mod` is seen to declare the file, so any target may hold it
            yield _CargoRun(self._cargo.package_of(case.path))
            return
        features = self._features(crate, case.path)
        if has_test_functions(case.path, source) and target.kind != "build":
            selector = ("--lib",) if target.kind == "lib" else (f"--{target.kind}", target.name)
            yield _CargoRun(target.package, selector, features)
            for found in _ON_TESTS.findall(source):
                more = self._cargo.features_to_ask_for(target.package, _named("".join(found)))
                if not any(map(_NEEDS_NIGHTLY.search, more)):
                    yield _CargoRun(target.package, selector, tuple(sorted({*features, *more})))
        if target.has_doc_tests and not case.names and has_doc_tests(source):
            yield _CargoRun(target.package, ("--doc",), features)

    def _features(self, crate: Crate, file: str) -> tuple[str, ...]:
        """Return the features, beyond the default ones, without which a file is not compiled."""
        if crate.target is None:
            return ()
        conditions: list[str] = []
        module: Module | None = crate.modules[file]
        while module:
            conditions += _ON_FILE.findall(self._project.read(module.file) or "")
            if parent := module.parent:
                declared = _ON_MODULE.findall(self._project.read(parent.file) or "")
                conditions += (
                    on for on, name in declared if module in parent.children.get(name, ())
                )
            module = parent
        named = (feature for condition in conditions for feature in _named(condition))
        wanted = self._cargo.features_to_ask_for(crate.target.package, named)
        return tuple(sorted({*crate.target.required_features, *wanted}))


def _named(condition: str) -> list[str]:
    """Return the features that a `cfg` asks for. Of alternatives, one is enough."""
    features = _FEATURE.findall(_NEGATED.sub("", condition))
    if condition.lstrip().startswith("any"):
        return [] if re.search(r"[(,]\s*+test\s*+[,)]", condition) else features[:1]
    return features


def _filters(cases: Sequence[Case]) -> list[str]:
    if not cases or not all(case.names for case in cases):
        return []
    names, *more = batches("::".join(case.names) for case in cases)
    return [] if more else ["--", *names]
