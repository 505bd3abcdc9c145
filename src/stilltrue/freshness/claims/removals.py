"""Contradictions in which what the text is about is no longer there."""

from posixpath import splitext

from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.statement import FindingText
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.freshness.stored.schemes import KEYS
from stilltrue.prose.patterns import WORD
from stilltrue.symbols.catalogue import family_of


def missing_subject(snapshot: Snapshot, statement: FindingText, compared: list[Comparison]) -> str:
    """Find a path, key or definition that the text names, and that has left no trace."""
    # While some of its code is left, a name that is gone may have been inlined there.
    if any(each.now or each.verdict.status != "stale" for each in compared):
        return ""
    for anchor in (each.anchor for each in compared):
        if not anchor.symbol:
            if _is_missing_path(snapshot, statement, anchor):
                return f"it names {anchor.spelled}, which is gone"
        elif anchor.scheme == KEYS:
            if name := _missing_key(snapshot, statement, anchor):
                return f"it names `{name}`, which is gone from {anchor.path}"
        elif _is_missing_definition(snapshot, statement, anchor):
            return f"it names `{anchor.symbol}`, which is gone"
    return ""


def _is_missing_path(snapshot: Snapshot, statement: FindingText, anchor: Anchor) -> bool:
    if not anchor.spelled or not statement.asserts(anchor.spelled):
        return False
    # A file may have got another extension or folder, or have become a package.
    paths = (anchor.path, anchor.spelled, splitext(anchor.path)[0])
    if any(map(snapshot.tree.exists, paths)):
        return False
    if anchor.kind == "folder":
        name = anchor.path.rpartition("/")[2]
        return not any(f"/{name}/" in f"/{path}" for path in snapshot.files)
    return not snapshot.catalogue.with_stem_of(anchor.path)


def _is_missing_definition(snapshot: Snapshot, statement: FindingText, anchor: Anchor) -> bool:
    owner_name, _, name = anchor.symbol.rpartition(".")
    if not statement.asserts(name):
        return False
    plain = name.lstrip("_#")
    if outline := snapshot.outline(anchor.path):
        words = WORD.findall(" ".join(outline.whole.tokens))
        if outline.has_errors or plain in {word.lstrip("_") for word in words}:
            return False
        # A base, a decorator or a macro may now supply a member.
        owner = outline.definitions.get(owner_name)
        if owner and (owner.heritage or owner.tokens[0].startswith(("@", "#", "["))):
            return False
    elif snapshot.tree.exists(anchor.path):
        return False
    catalogue, family = snapshot.catalogue, family_of(anchor.path)
    # Code that moves often changes its visibility.
    spellings = {plain, f"_{plain}", f"#{plain}", plain[:1].swapcase() + plain[1:]}
    return not any(
        catalogue.declaring(family, each) or catalogue.with_method(family, each)
        for each in spellings
    )


def _missing_key(snapshot: Snapshot, statement: FindingText, anchor: Anchor) -> str:
    # Unless the text says which file has the key, it holds as well if another file does.
    outline = snapshot.keys(anchor.path) if anchor.spelled else None
    if not outline or outline.has_errors:
        return ""
    parts = anchor.symbol.split(".")
    if any(key.short_name == parts[-1] for key in outline.keys.values()):
        return ""
    names = (".".join(parts[start:]) for start in range(len(parts)))
    return next((name for name in names if name in statement.quoted), "")
