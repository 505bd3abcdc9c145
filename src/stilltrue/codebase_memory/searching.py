"""Search over a store, with vectors when the model is there and by keyword when it is not."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from os import PathLike

from stilltrue import deadline
from stilltrue.codebase_memory.model_revision import revision_for
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.stores import Store
from stilltrue.codebase_memory.stores.base import id_of
from stilltrue.codebase_memory.view import View
from stilltrue.errors import ModelError, StorageError, warn
from stilltrue.search import DEFAULT_THRESHOLD
from stilltrue.search.embedding import Embedder, EmbedFunction, make_embedder
from stilltrue.search.ranking import Match, Query
from stilltrue.search.terms import Keywords, count_terms

Progress = Callable[[int, int], object]
"""Called with how many findings are done, and how many there are."""

_BATCH = 32
_CATCH_UP_FINDINGS, _CATCH_UP_SECONDS = 256, 1.5
_CATCH_UP_BATCH = 8  # small, since the deadline is looked at only between batches
_SIMILAR_COSINE, _SIMILAR_WORDING = 0.7, 0.6
_SIMILAR_CANDIDATES = 10
_FIRST_RANKED = 250


class Searcher:
    def __init__(
        self, store: Store, embedder: str | PathLike[str] | EmbedFunction | None, download: bool
    ) -> None:
        self._store = store
        self._named_embedder = make_embedder(embedder, download)

    @cached_property
    def _embedder(self) -> Embedder:
        return revision_for(self._store, self._named_embedder)

    def embed_new(self, records: Sequence[Record]) -> None:
        """The findings are safe already, so a failure here is only a warning."""
        try:
            for start in range(0, len(records), _BATCH):
                self._embed({r.id: r.searched_text for r in records[start : start + _BATCH]})
        except (ModelError, StorageError) as error:
            warn(f"{error} The finding is stored, and found by keyword only until it is embedded.")

    def embed_missing(self, view: View, progress: Progress | None) -> int:
        """Each batch is committed, so an interrupted run loses nothing."""
        self._embedder.embed(["Fail now, or download now, even if nothing is missing."])
        self._index_shared(view)
        keys = self._unembedded(view)
        for done in self._embedding(view, keys, _BATCH):
            if progress:
                progress(done, len(keys))
        return len(keys)

    def query(self, view: View, text: str, threshold: float) -> Query:
        keywords = Keywords.of(text)
        self._index_shared(view)
        try:
            vector, unknown = self._embedder.embed_query(text)
            self._catch_up(view)
        except ModelError as error:
            warn(f"{error} Search is by keyword only.")
            return Query(keywords, threshold=threshold)
        return Query(keywords, self._embedder.name, vector, threshold, unknown)

    def matches(
        self,
        reader: FindingReader,
        query: Query,
        expected: int,
        among: Collection[str] | None = None,
    ) -> Iterator[tuple[Match, Record]]:
        """Every relevant finding that applies, best first. Past `expected`, more cost more."""
        view, seen = reader.view, set[str]()
        keys = None if among is None else view.keys_of(among)
        while True:
            found = self._store.search(query, expected, keys)
            current = [match for match in found if _is_checked_out(view, match.id)]
            records = view.get({id_of(match.id) for match in current} - seen)
            reader.corrections.load(records)
            seen.update(records)
            for match in current:
                record = records.pop(id_of(match.id), None)
                if record and reader.applying([record]):
                    yield match, record
            if len(found) < expected:
                return
            expected *= 4

    def ranked_ids(self, view: View, text: str) -> list[str]:
        """List the ids of all relevant texts, best first, whether or not their findings apply."""
        query, limit = self.query(view, text, DEFAULT_THRESHOLD), _FIRST_RANKED
        while len(found := self._store.search(query, limit, None)) == limit:
            limit *= 4
        return list(dict.fromkeys(id_of(m.id) for m in found if _is_checked_out(view, m.id)))

    def similar(self, reader: FindingReader, record: Record) -> list[Record]:
        query = self.query(reader.view, record.searched_text, _SIMILAR_COSINE)
        found = islice(self.matches(reader, query, _SIMILAR_CANDIDATES), _SIMILAR_CANDIDATES)
        return [
            other
            for match, other in found
            if other.id != record.id
            and (match.similarity >= _SIMILAR_COSINE or _is_worded_alike(record, other))
        ]

    def _index_shared(self, view: View) -> None:
        if view.shared_texts and view.shared_texts.keys() - self._store.shared_keys():
            try:
                self._store.index_shared(view.shared_texts)
            except StorageError as error:  # a full disk should not stop a read
                warn(f"{error} Some shared findings cannot be searched.")

    def _unembedded(self, view: View) -> list[str]:
        keys = self._store.unembedded(self._embedder.name)
        return [key for key in keys if _is_checked_out(view, key)]

    def _catch_up(self, view: View) -> None:
        """Embed some findings that lack a vector. A recall never waits for them all."""
        keys = self._unembedded(view)
        done = 0
        try:
            with deadline.within(_CATCH_UP_SECONDS), suppress(deadline.OutOfTime):
                for done in self._embedding(view, keys, _CATCH_UP_BATCH):
                    if done >= _CATCH_UP_FINDINGS or deadline.is_over():
                        break
        except StorageError as error:
            warn(str(error))
        if done < len(keys):
            deadline.note_unreached(f"search {len(keys) - done:,} new findings by meaning")
            warn(
                f"{len(keys) - done:,} findings are not embedded yet, and are searched by keyword "
                "only. Each recall embeds some; `stilltrue reindex` embeds them all."
            )

    def _embedding(self, view: View, keys: list[str], batch_size: int) -> Iterator[int]:
        for start in range(0, len(keys), batch_size):
            batch = keys[start : start + batch_size]
            own = {id: r.searched_text for id, r in self._store.get(batch).items() if r.content}
            shared = {key: view.shared_texts[key] for key in batch if key in view.shared_texts}
            self._embed(own | shared)
            yield start + len(batch)

    def _embed(self, texts: Mapping[str, str]) -> None:
        if texts:
            vectors = self._embedder.embed(list(texts.values()))
            rows = [(k, v.astype("<f4").tobytes()) for k, v in zip(texts, vectors, strict=True)]
            self._store.save_vectors(self._embedder.name, rows)


def _is_checked_out(view: View, key: str) -> bool:
    """The index also holds the shared texts of other branches."""
    return key == id_of(key) or key in view.shared_texts


def _is_worded_alike(one: Record, other: Record) -> bool:
    terms, others = (set(count_terms(record.content)) for record in (one, other))
    return len(terms & others) >= _SIMILAR_WORDING * max(len(terms | others), 1)
