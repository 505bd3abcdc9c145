import random

import pytest

from stilltrue.errors import StilltrueWarning
from tests.codebase_memory.stores.support import Words, contents, opened


def sentences(seed, number):
    """Of words that are as unevenly common as real ones."""
    chance = random.Random(seed)
    words = [f"word{n}" for n in range(600)]
    weights = [1 / rank for rank in range(1, 601)]
    return [
        " ".join(chance.choices(words, weights, k=chance.randint(3, 14))) for _ in range(number)
    ]


def store_all(memory, texts, **fields):
    memory.store_many({"content": text, **fields} for text in texts)


def scores(memory, query, **options):
    return [each["score"] for each in memory.recall(query, **options)]


def test_what_another_writes_and_forgets_is_seen_at_once(database):
    with opened(database) as reader, opened(database) as writer:
        assert reader.recall("cache") == []
        old = writer.store("cache small")
        assert contents(reader.recall("cache")) == ["cache small"]
        new = writer.store("cache large", replaces=old)
        assert contents(reader.recall("cache")) == ["cache large"]
        writer.reindex(from_scratch=True)
        assert reader.recall("cache large")[0]["similarity"] == pytest.approx(1)
        writer.forget(new)
        assert reader.recall("cache") == []
        writer.store("cache gone")
        writer.clear()
        assert reader.recall("cache") == []


def test_a_store_is_empty_until_its_own_codebase_has_an_active_finding(database):
    with opened(database) as memory, opened(database, "another") as another:
        another.store("Not ours.")
        assert memory._store.is_empty()
        new = memory.store("New.")
        assert not memory._store.is_empty()
        memory.forget(new)
        assert memory._store.is_empty()


@pytest.mark.parametrize("dimensions", [3, 64, 3072])
def test_vectors_of_two_models_never_mix(database, dimensions):
    texts = ["red green", "green blue", "blue red"]
    other = Words("other", dimensions)
    with opened(database) as first, opened(database, embedder=other) as second:
        store_all(first, texts[:2])
        store_all(second, texts[2:])
        assert (first.reindex(), second.reindex()) == (1, 2)
        for memory in (first, second):
            for text in texts:
                (best,) = memory.recall(text, top_k=1)
                assert (best["content"], best["similarity"]) == (text, pytest.approx(1, abs=1e-5))


def test_a_change_of_model_is_caught_up_in_steps_that_survive_an_interruption(database):
    with opened(database) as memory:
        store_all(memory, [f"name_{n}" for n in range(400)])

    def interrupt(done, total):
        assert (done, total) == (32, 400)
        raise KeyboardInterrupt

    with opened(database, embedder=Words("other")) as memory, pytest.raises(KeyboardInterrupt):
        memory.reindex(interrupt)
    with opened(database, embedder=Words("other")) as memory:
        with pytest.warns(StilltrueWarning, match="not embedded yet"):
            assert contents(memory.recall("name_399", top_k=1)) == ["name_399"]
        assert 0 < memory.reindex() < 400 - 32
        assert memory.reindex() == 0


def test_a_small_codebase_is_answered_as_if_it_were_alone(database):
    queries = sentences(1, 10)
    with opened(database, "small") as small, opened(database, "large") as large:
        store_all(small, sentences(2, 20))
        alone = [small.recall(query, score_threshold=0) for query in queries]
        store_all(large, [*queries, *sentences(2, 1200)])
        assert [small.recall(query, score_threshold=0) for query in queries] == alone
        large.clear()
        assert [small.recall(query, score_threshold=0) for query in queries] == alone
        assert all(len(found) == 5 for found in alone)


def test_scores_depend_on_what_is_there_and_not_on_what_was(database):
    kept, dropped = sentences(3, 30), sentences(4, 30)
    with opened(database, "churned") as churned, opened(database, "plain") as plain:
        store_all(plain, kept)
        store_all(churned, dropped + kept)
        for finding in churned.list_all():
            if finding["content"] not in kept:
                churned.forget(finding["id"])
        for query in dropped:
            assert scores(churned, query) == pytest.approx(scores(plain, query), abs=1e-5)


def test_both_stores_rank_alike(postgres_url, tmp_path):
    with opened(postgres_url) as server, opened(tmp_path / "findings.db") as file:
        for memory in (server, file):
            store_all(memory, sentences(5, 1200))
            store_all(memory, sentences(6, 200), finding_type="some")
            store_all(memory, sentences(7, 10), finding_type="few")
        for query in sentences(8, 15):
            for kind in (None, "some", "few"):
                found, exact = (scores(each, query, finding_type=kind) for each in (server, file))
                assert found == pytest.approx(exact, abs=1e-5)
        assert len(server.recall("word0", top_k=1000, score_threshold=0)) == 1000
