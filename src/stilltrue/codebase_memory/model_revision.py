"""Which revision of an embedding model a codebase uses: the one that made its vectors.

So another program that fetches a later revision into the same cache causes no embedding.
"""

import numpy as np

from stilltrue.codebase_memory.stores import Store
from stilltrue.errors import ModelError, StorageError
from stilltrue.search.embedding import Embedder, OnnxEmbedder

_COMPARED_AT_EACH_END = 3
_SAME_VECTOR_COSINE = 0.98  # processors and runtimes round differently


def revision_for(store: Store, embedder: Embedder) -> Embedder:
    """Return the cached revision whose vectors the store has, or else `embedder`."""
    if not isinstance(embedder, OnnxEmbedder):
        return embedder
    if not embedder.is_downloaded():
        embedder.load()
    revisions = embedder.revisions()
    for revision in revisions:
        if store.has_vectors(revision.name):
            return revision
    # Format 1 recorded the model's name alone.
    if store.has_vectors(embedder.source):
        for revision in revisions:
            if _has_made(revision, store, embedder.source):
                return _adopting(revision, store, embedder.source)
    return embedder


def _has_made(revision: OnnxEmbedder, store: Store, model: str) -> bool:
    """Embed the oldest and the newest findings again, as the revision may have changed between."""
    vectors = store.oldest_and_newest_vectors(model, _COMPARED_AT_EACH_END)
    for id, record in store.get(vectors).items():
        try:
            (vector,) = revision.embed([record.searched_text])
        except ModelError:
            return False
        stored = np.frombuffer(vectors[id], "<f4")
        if stored.shape != vector.shape or stored @ vector < _SAME_VECTOR_COSINE:
            return False
    return bool(vectors)


def _adopting(revision: OnnxEmbedder, store: Store, model: str) -> OnnxEmbedder:
    try:
        store.rename_model(model, revision.name)
    except StorageError:  # a user who may only read finds the vectors under their old name
        revision.name = model
    return revision
