import random

import pytest

from stilltrue.search.embedding import OnnxEmbedder
from stilltrue.search.terms import count_terms


@pytest.fixture(scope="module")
def model():
    return OnnxEmbedder()


@pytest.mark.parametrize(
    ("query", "share"),
    [
        ("why does the session expire?", 0),
        ("debounce websocket reconnects", 0),
        ("why is the naïve parser slow → `getHTTPUrl`", 0),
        ("", 0),
        ("连接超时", 1),
        ("Тайм-аут", 1),
        ("🐛", 1),
        ("session timeout 连接超时", 0.5),
        ("Tämä kenttä vaaditaan", 1),
        ("Ta\u0308ma\u0308 kentta\u0308 vaaditaan", 1),
    ],
)
def test_the_share_of_a_query_that_the_model_does_not_know(model, query, share):
    assert model.embed_query(query)[1].share == share


def test_any_text_holds_the_terms_that_stand_for_its_unknown_words(model):
    chance = random.Random(0)
    letters = "ab _.é\u0301ßİяЖ连接ｶカー한ก่कि्مَש🐛\ud800"
    for _ in range(200):
        text = "".join(chance.choices(letters, k=chance.randint(1, 12)))
        _, unknown = model.embed_query(text)
        assert 0 <= unknown.share <= 1
        assert unknown.terms <= count_terms(text).keys(), text
