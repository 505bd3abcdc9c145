"""Which blocks of a file a change has touched."""

from stilltrue.import_graph.ranking.blocks import Block, FileBlocks
from stilltrue.languages.outline import Outline
from stilltrue.languages.reading import outline_of


def changed_blocks(path: str, file: FileBlocks, text: str, old_text: str) -> list[Block]:
    """Return the blocks that were edited, added or removed. Layout and comments do not count."""
    outline, old_outline = outline_of(path, text), outline_of(path, old_text)
    old_file = FileBlocks(path, old_outline, is_test=bool(file.cases))
    old_texts = {(block.name, block.text) for block in old_file.all()}
    edited = [
        block
        for block in file.all()
        if block.name
        and (block.name, block.text) not in old_texts
        and not _has_same_tokens(block.name, outline, old_outline)
    ]
    # A class's tokens hold those of its members, so its own blank lines could pass for a change.
    old_classes = {(it.name, *it.code.split()) for it in old_file.all() if it.kind == "class"}
    edited = [it for it in edited if (it.name, *it.code.split()) not in old_classes]
    removed = [it for name, it in old_file.definitions.items() if name not in file.definitions]
    return edited + removed


def _has_same_tokens(name: str, outline: Outline, old_outline: Outline) -> bool:
    new, old = outline.find(name), old_outline.find(name)
    return bool(new and old and new.fingerprint == old.fingerprint)
