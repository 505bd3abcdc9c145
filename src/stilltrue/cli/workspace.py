"""The options that every command takes, and what they open."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from stilltrue.checkout import Checkout
from stilltrue.checkout.roots import project_root
from stilltrue.languages.registry import ROOT_MARKERS

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory
    from stilltrue.import_graph import ImportGraph

Root = Annotated[
    Path | None,
    Option(help="The repository. Default: the one around this folder."),
]
Database = Annotated[
    str | None,
    Option(
        help="A SQLite file or a postgresql:// URL. Default: STILLTRUE_DATABASE, else your own."
    ),
]
Codebase = Annotated[
    str | None,
    Option(
        help="The codebase's id. Default: STILLTRUE_CODEBASE, else derived from the repository."
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


@dataclass
class Workspace:
    root: Path | None
    database: str | None
    codebase: str | None

    def project(self) -> Path | None:
        """The repository's top folder; None if this folder is in no project."""
        return Checkout(self.root).root if self.root else project_root(Path.cwd(), ROOT_MARKERS)

    def checkout(self) -> Checkout:
        return Checkout.find(self.project())

    def memory(self) -> "CodebaseMemory":
        from stilltrue.codebase_memory import CodebaseMemory

        return CodebaseMemory(self.codebase, root=self.project(), database=self.database)

    def graph(self) -> "ImportGraph":
        from stilltrue.import_graph import ImportGraph

        return ImportGraph.from_directory(self.checkout().root)

    def file_defining(self, symbol: str) -> str:
        """Return the file that `--symbol` means when it comes without one."""
        from stilltrue.history.definitions import file_defining
        from stilltrue.symbols.cache import SymbolCache
        from stilltrue.symbols.index import SymbolIndex

        return file_defining(SymbolIndex(SymbolCache(self.checkout())), symbol)

    def path(self, typed: str) -> str:
        """A path as typed, read against the working directory first."""
        checkout = self.checkout()
        nearby = checkout.relative(Path.cwd() / typed)
        return nearby if checkout.exists(nearby) else checkout.relative(typed)
