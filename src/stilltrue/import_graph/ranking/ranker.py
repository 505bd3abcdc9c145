"""Orders test cases by how likely they are to run some definitions."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from stilltrue.errors import InvalidInputError
from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.ranking.blocks import Block, FileBlocks, words_of
from stilltrue.import_graph.ranking.calls import CallGraph
from stilltrue.import_graph.ranking.nearby import nearby_files
from stilltrue.languages import language_of
from stilltrue.languages.cases import Case
from stilltrue.languages.reading import outline_of
from stilltrue.symbols.matching import definitions_named
from stilltrue.symbols.spelling import Spelling

_blocks = lru_cache(maxsize=500)(FileBlocks)


def tests_of_symbol(graph: FileGraph, path: str, symbol: str, limit: int) -> list[Case]:
    """Return the cases likeliest to run one definition, or any of the file's if `symbol` is ""."""
    outline = outline_of(path, graph.project.read(path) or "")
    language = language_of(path)
    name = Spelling([language] if language else []).dotted(symbol.strip())
    symbols = definitions_named(outline, path, name) if name else [*outline.definitions, ""]
    if not symbols:
        raise InvalidInputError(f"{path} does not define {symbol}.")
    return first_tests(graph, {path: symbols}, limit)


def first_tests(graph: FileGraph, changed: Mapping[str, Sequence[str]], limit: int) -> list[Case]:
    """Return the cases likeliest to run the given definitions of each file."""
    texts = nearby_files(graph, changed)
    files = {path: _blocks(path, text, path in graph.tests) for path, text in texts.items()}
    calls = CallGraph(files, graph.tests)
    cases = [block for file in files.values() for block in file.cases]
    targets = [
        files[p].definitions[s]
        for p, symbols in changed.items()
        for s in symbols
        if s in files[p].definitions
    ]
    routes = calls.routes_to(targets)
    wanted = words_of(" ".join(each.name for each in targets))
    counts = Counter(word for case in cases for word in case.words & wanted)

    def cost(case: Block) -> float:
        shared = sum(math.log(len(cases) / counts[word]) for word in sorted(case.words & wanted))
        return (routes[case].cost if case in routes else 12) - shared / 2

    return [block.case for block in sorted(cases, key=cost)[:limit] if block.case]
