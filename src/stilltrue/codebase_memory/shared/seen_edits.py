"""A reviewer's edit follows its author to the branches that do not have the finding's file.

Only an edit that has been checked out in this clone counts, so that a branch which was merely
fetched cannot put words before an agent. The database keeps the author's own text.
"""

from pathlib import Path

from stilltrue.checkout.cache import Cache
from stilltrue.checkout.git_folder import common_folder
from stilltrue.codebase_memory.shared.contents import Shared
from stilltrue.codebase_memory.shared.edits import HandEdit, name_hash
from stilltrue.codebase_memory.stores import Store


def edited_elsewhere(root: Path, shared: Shared, store: Store) -> dict[str, str]:
    """Note the edits that are checked out, and give by id the texts of those that no longer are."""
    git = common_folder(root)  # which every worktree shares
    name = f"seen-edits-1-{name_hash(store.location)}"
    cache = Cache(git.parent if git and git.name == ".git" else root, name)
    saved = cache.load() or {}
    seen = {id: HandEdit(*each) for id, each in saved.items() if id not in shared.records}
    for entry in shared.edited:
        if entry.edit and entry.edit.content == shared.records[entry.edit.id].content:
            seen[entry.edit.id] = entry.edit
    own = store.get(seen) if seen else {}
    # An edit leaves the cache once its finding is forgotten, or stored with the new text.
    seen = {id: edit for id, edit in seen.items() if id in own and edit.replaced(own[id].content)}
    if (kept := {id: tuple(edit) for id, edit in seen.items()}) != saved:
        cache.save(kept)
    return {id: edit.content for id, edit in seen.items() if id not in shared.records}


def has_spent_edits(shared: Shared, store: Store) -> bool:
    """Tell whether one of those findings has since been forgotten, or stored with its new text."""
    texts = shared.edited_elsewhere
    own = store.get(texts).values() if texts else ()
    return any(record.content in ("", texts[record.id]) for record in own)
