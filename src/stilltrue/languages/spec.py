"""All that the rest of stilltrue knows about a language.

Every process loads every spec, and a hook starts a process for each file that an agent reads. So
a spec is plain data, and its functions import the grammar or the scanner only when called.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.outline import Outline
    from stilltrue.languages.parsing.calls import Calls


class Language(NamedTuple):
    """One language. Its folder exports it as `LANGUAGE`."""

    name: str
    """The name of its folder, of its anchors' scheme, and its value for `--language`."""
    family: str
    """Languages of one family share a namespace and a resolver, as Java and Kotlin do.

    A language that stands alone gives its own name.
    """
    extensions: tuple[str, ...]
    """Its files' extensions, without the dot."""

    outline: "Callable[[str, str], Outline]"
    """Parse a file, given its path and its text."""
    declared_names: Callable[[str], Iterable[str]]
    """Guess from a file's text, without parsing, its top-level names and its `.method` names.

    The text is given with a newline before its first line.
    """
    calls: "Callable[[Outline, str], Calls] | None" = None
    """Read the signatures and calls in an outline, given its path. Without it, none is `broken`."""
    import_support: "Callable[[], ImportSupport] | None" = None
    """Load what the import graph needs. Without it, `impact` and `tests` say they cannot judge."""
    case_support: "Callable[[], CaseSupport] | None" = None
    """Load what finds its test cases. Without it, whole test files are ranked."""
    runner_takes_options: bool = False
    """Whether its tests are chosen by a build tool's options, which no other runner accepts."""
    is_called_through_bindings: bool = False
    """Whether code in other languages commonly calls it, with no import that leads to its files."""

    embedded_in: tuple[str, ...] = ()
    """The extensions of files that hold its code among other text. Only their imports are read."""
    fingerprint_version: int = 1
    """The number in its anchors' scheme. CONTRIBUTING.md says when it may change."""

    keywords: tuple[str, ...] = ()
    """Words that never name a definition, even where a finding writes them as code."""
    receivers: tuple[str, ...] = ()
    """The words by which a method refers to its own object or type, such as `self`."""
    member_separators: tuple[str, ...] = (".",)
    """What its users write between an owner and a member: `.`, `::`, `#`, `->` or a backslash."""
    name_prefixes: tuple[str, ...] = ()
    """Characters that may start a name, as in `~Cart` or `$this`."""
    name_suffixes: tuple[str, ...] = ()
    """Characters that may end a name, as in `valid?` or `save!`."""
    open_types: bool = False
    """Whether other files may add to a type, as `impl` blocks and partial classes do."""
    extension_keywords: tuple[str, ...] = ()
    """With `open_types`, the words that mark a block as a part of a type, such as `partial`."""
    shares_folder: bool = False
    """Whether a file sees the definitions of the files beside it without importing them."""
    resolves_bare_names: bool = False
    """Whether its resolver's `module_files` takes a bare name, and gives the files declaring it."""
    accessor_names: Callable[[str], Sequence[str]] | None = None
    """Give a member's names in the family's other languages, such as `getSize` for `size`."""
    export_keywords: tuple[str, ...] = ()
    """Words such as `export`, which a moved definition may gain and still count as unchanged."""
    visibility_words: tuple[str, ...] = ()
    """Modifiers that say who may use or override a definition, and not what it does."""
    has_directives: bool = False
    """Whether `#if` lines decide which code is compiled."""
    has_headers: bool = False
    """Whether an included file may declare a function again, with its default arguments."""
    deciding_files: Callable[[str, str, str], Iterable[str]] | None = None
    """Name the files that could lead an import elsewhere, by changing or by coming to exist.

    It is given the importer, the imported name as written, and the file that this led to, if any.
    """

    index_files: tuple[str, ...] = ()
    """The names, without an extension, of files that re-export from others, such as `index`."""
    root_markers: tuple[str, ...] = ()
    """The names of files that mark a project's top folder where there is no git repository."""
    package_markers: tuple[str, ...] = ()
    """The names of files that mark the top folder of a package, which is built and tested whole."""
    manifests: tuple[str, ...] = ()
    """Regular expressions for the names of files that any test may depend on, imported or not."""
    package_files: tuple[str, ...] = ()
    """Regular expressions for the names of other files that describe a package and are public."""
    configuration_as_code: tuple[str, ...] = ()
    """Regular expressions for the names of source files that a build tool or test runner runs."""
