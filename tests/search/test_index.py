import random

import numpy as np

from stilltrue.search.index import SearchIndex
from stilltrue.search.ranking import Query
from stilltrue.search.terms import Keywords, pack_terms

WORDS = [f"word{letter}" for letter in "abcdfghijk"]


def unit(rng):
    vector = np.array([rng.gauss() for _ in range(4)], "<f4")
    return vector / np.linalg.norm(vector)


def test_an_index_kept_current_answers_as_one_built_afresh():
    rng, live, kept = random.Random(0), {}, SearchIndex()
    for step in range(120):
        id = str(rng.randrange(40))
        if live.pop(id, None):
            kept.update([(id, None)])
        else:
            terms = pack_terms(" ".join(rng.choices(WORDS, k=rng.randint(1, 9))))
            live[id] = terms, unit(rng).tobytes()
            kept.update([(id, terms)])
            kept.add_vectors([(id, live[id][1])])
        afresh = SearchIndex()
        afresh.update([(id, terms) for id, (terms, _) in live.items()])
        afresh.add_vectors([(id, vector) for id, (_, vector) in live.items()])
        query = Query(Keywords.of(" ".join(rng.sample(WORDS, 2))), "model", unit(rng), 0)
        one, other = (index.search(query, 5) for index in (kept, afresh))
        assert len(one) == min(5, len(live))
        assert [match.id for match in one] == [match.id for match in other], step
