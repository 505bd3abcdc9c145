"""The test functions of a Rust file, and how Cargo is told to run them."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence

from tree_sitter import Node

from stilltrue.errors import InvalidInputError
from stilltrue.languages.cases import Case, CaseSupport, whole_file
from stilltrue.languages.imports import BaseResolver, inside, upwards
from stilltrue.languages.outline import Outline
from stilltrue.languages.parsing.syntax import field, line_span, text_of
from stilltrue.languages.rust.cargo import MANIFEST, Cargo
from stilltrue.languages.rust.testing import TEST_ATTRIBUTE

_SKIP = re.compile(r"#\[(?:ignore|cfg)\b")
_MANIFEST_OPTION = "--manifest-path"


def find(path: str, outline: Outline) -> list[Case]:
    functions = {
        piece: None
        for definition in outline.definitions.values()
        for piece in definition.pieces
        if isinstance(piece, Node) and piece.type == "function_item"
    }
    cases = []
    for function in sorted(functions, key=line_span):
        attributes = list(_attributes_of(function))
        written = "".join(map(text_of, attributes))
        if TEST_ATTRIBUTE.search(written):
            names = (*_modules_around(function), field(function, "name"))
            span = line_span(attributes[-1])[0], line_span(function)[1]
            cases.append(Case(path, names, (span,), may_be_skipped=bool(_SKIP.search(written))))
    return cases or [whole_file(path, outline)]


def _attributes_of(node: Node) -> Iterator[Node]:
    """Yield the attributes above an item, from the nearest upwards."""
    above = node.prev_named_sibling
    while above and (above.is_extra or above.type == "attribute_item"):
        if not above.is_extra:
            yield above
        above = above.prev_named_sibling


def _modules_around(node: Node) -> list[str]:
    names = []
    while node.parent:
        node = node.parent
        if node.type == "mod_item":
            names.append(field(node, "name"))
    return names[::-1]


def arguments(
    resolver: BaseResolver, cases: Sequence[Case], spell: Callable[[str], str]
) -> list[str]:
    """One line for each run of `cargo test`, which ends with the names of its tests."""
    runs = _runs(resolver, cases, spell)
    return [" ".join([line, *_filters(own_cases)]) for line, own_cases in runs.items()]


def single_command(
    resolver: BaseResolver, cases: Sequence[Case], spell: Callable[[str], str]
) -> list[str]:
    """The arguments of one `cargo test` that runs at least all that `arguments` would."""
    lines = _runs(resolver, cases, spell)
    runs = [shlex.split(line) for line in lines if line.startswith(_MANIFEST_OPTION)]
    outside_cargo = [line for line in lines if not line.startswith(_MANIFEST_OPTION)]
    if len(runs) > 1:
        runs = [_merged(Cargo(resolver.project), runs, spell)]
    return [*runs[0], *_filters(cases), *outside_cargo] if runs else outside_cargo


def _runs(
    resolver: BaseResolver, cases: Sequence[Case], spell: Callable[[str], str]
) -> dict[str, list[Case]]:
    runs: dict[str, list[Case]] = {}
    for case in cases:
        for line in resolver.runner_arguments([case.path], spell):
            if not line.startswith(_MANIFEST_OPTION):
                runs[line] = []
            elif not (case.names and line.endswith(" --doc")):
                runs.setdefault(line, []).append(case)
    return runs


def _filters(cases: Sequence[Case]) -> list[str]:
    if not cases or not all(case.names for case in cases):
        return []
    return ["--", *dict.fromkeys("::".join(case.names) for case in cases)]


def _merged(cargo: Cargo, runs: list[list[str]], spell: Callable[[str], str]) -> list[str]:
    """Join runs, each of which is a manifest, then perhaps a target, then perhaps features."""
    folders = {spell(inside(folder, MANIFEST)): folder for folder in cargo.folders}
    packages = dict.fromkeys(folders[run[1]] for run in runs)
    workspaces = {_workspace_of(cargo, package) for package in packages}
    targets: dict[tuple[str, ...], None] = {}
    features: dict[str, None] = {}
    for _, manifest, *options in runs:
        if "--features" in options:
            *options, _, needed = options
            name = cargo.package_name(folders[manifest])
            features |= {it if "/" in it else f"{name}/{it}": None for it in needed.split(",")}
        targets[tuple(options)] = None
    # `--doc` mixes with no other target. Naming none runs them all, but for examples and benches.
    runs_all = () in targets or (("--doc",) in targets and len(targets) > 1)
    selectors = [option for target in targets for option in target]
    if len(workspaces) > 1 or (runs_all and {"--example", "--bench"}.intersection(selectors)):
        raise InvalidInputError(
            "These tests need several runs of Cargo, and -0 gives the arguments of one. "
            "Leave it out, and pipe the lines to `xargs -L1 cargo test`."
        )
    return [
        _MANIFEST_OPTION,
        spell(inside(workspaces.pop(), MANIFEST)),
        *(f"--package={cargo.package_name(package)}" for package in packages),
        *([] if runs_all else selectors),
        *([f"--features={','.join(features)}"] if features else []),
    ]


def _workspace_of(cargo: Cargo, package: str) -> str:
    return next((it for it in upwards(package) if "workspace" in cargo.manifest(it)), package)


# What calling a type's usual traits runs: for `{}`, `?`, `for`, `==`, `.parse()` and the like.
_IMPLICIT = (
    r"fmt|drop|from|try_from|from_str|next|into_iter|deref(?:_mut)?|eq|(?:partial_)?cmp|hash"
)
SUPPORT = CaseSupport(find, arguments, _IMPLICIT, single_command=single_command)
