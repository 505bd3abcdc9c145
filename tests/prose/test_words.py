import pytest

from stilltrue.prose import looks_like_code, split_identifier, stems_in


@pytest.mark.parametrize("name", ["parseHTTPReply", "_parse_HTTP_Reply", "$parseHTTPReply"])
def test_an_identifier_is_split_into_words(name):
    assert split_identifier(name) == ["parse", "HTTP", "Reply"]


def test_prose_and_code_share_stems():
    assert stems_in("It retries the cached replies") == stems_in("retry_cacheReply")


def test_the_stems_that_databases_hold_stay_as_they_are():
    text = "queries timed connections generously added universal organization"
    assert " ".join(stems_in(text)) == "queri time connect generous add universal organiz"


@pytest.mark.parametrize(
    ("words", "strictly", "loosely"),
    [
        ("load_user getPool HTTPServer MAX_WAIT", True, True),
        ("TTL sha256 _cache os.path URLs", False, True),
        ("session Session e.g 120", False, False),
    ],
)
def test_what_looks_like_code(words, strictly, loosely):
    for word in words.split():
        assert (looks_like_code(word), looks_like_code(word, loosely=True)) == (strictly, loosely)
