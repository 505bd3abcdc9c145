"""One file's dependency on another."""

from typing import NamedTuple

from stilltrue.languages.imports import EdgeKind


class Edge(NamedTuple):
    importer: str
    imported: str
    line: int | None = None
    """Where the importer says so. None if no statement does."""
    names: tuple[str, ...] = ()
    kind: EdgeKind = "import"
    """`import`: a statement. `package`: two files of one package. `implicit`: a file that runs
    without being asked for, such as a `conftest.py`. `string`: a module named in a string."""
    type_only: bool = False
    lazy: bool = False
    """Whether the import runs on demand: inside a function, or by `import()`."""
