import pytest

from stilltrue.languages.python import outline

RETRY = "def retry_delay(attempt):\n    base = 2\n    return min(base ** attempt, 60)\n"
OTHER = "def other_thing():\n    return 0\n"


@pytest.fixture
def id(memory, repo):
    repo.write({"net/retry.py": RETRY + OTHER, "net/util.py": "LIMIT = 1\n"})
    return memory.store("retry_delay is capped at a minute.", file_path="net/retry.py")


def test_a_moved_file_is_followed(memory, repo, status, id):
    whole = memory.store("Nothing here sleeps.", file_path="net/retry.py")
    repo.move("net/retry.py", "core/backoff.py")
    assert status(id) == "fresh: retry_delay moved from net/retry.py to core/backoff.py"
    assert status(whole) == "fresh: the file moved from net/retry.py to core/backoff.py"
    for found in (memory.anchored_in("backoff.py"), memory.list_all(file_path="core/backoff.py")):
        assert [(each["id"], each["file_path"]) for each in found] == [
            (whole, "core/backoff.py"),
            (id, "core/backoff.py"),
        ]
    assert memory.coverage_for(["core/backoff.py"]) == 1
    assert memory.store("Nothing here sleeps.", file_path="core/backoff.py") == whole


def test_a_moved_text_file_is_followed(memory, repo):
    repo.write({"notes.md": "Deploy on Fridays.\n"})
    id = memory.store("Has the deploy rules.", file_path="notes.md")
    repo.move("notes.md", "docs/deploy.md")
    assert (memory.get(id)["status"], memory.get(id)["file_path"]) == ("fresh", "docs/deploy.md")


def test_a_definition_is_followed_to_another_file(memory, repo, status, id):
    repo.write({"net/retry.py": OTHER, "net/util.py": "LIMIT = 1\n" + RETRY})
    assert status(id) == "fresh: retry_delay moved from net/retry.py to net/util.py"
    assert memory.get(id)["line"] == 2
    assert memory.anchored_in("net/retry.py") == []


def test_moved_and_edited_code_is_stale_in_its_new_place(memory, repo, status, id):
    repo.write({"net/retry.py": OTHER, "net/util.py": RETRY.replace("60", "90")})
    assert status(id).startswith("stale: retry_delay changed; retry_delay moved")
    assert memory.get(id)["file_path"] == "net/util.py"


def test_a_renamed_definition_is_suspect_until_confirmed(memory, repo, status, id):
    repo.edit("net/retry.py", "retry_delay", "backoff")
    assert status(id) == "suspect: retry_delay was renamed to backoff"
    assert memory.confirm(id)["symbols"] == ["backoff"]
    assert status(id) == "fresh"


def test_a_name_that_is_still_in_its_file_is_the_only_one_judged(repo, status, id):
    repo.write({"net/old.py": RETRY})
    repo.edit("net/retry.py", "60", "90")
    assert status(id) == "stale: retry_delay changed"


@pytest.mark.parametrize("twin", [{"vendor.py": RETRY}, {}])
def test_code_that_was_already_there_is_no_move(memory, repo, status, twin):
    namesake = RETRY.replace("retry_delay", "poll_delay")
    repo.write({"retry.py": RETRY + namesake, **twin})
    id = memory.store("retry_delay is capped.", file_path="retry.py")
    repo.write({"retry.py": namesake})
    assert status(id) == "stale: retry_delay is gone from retry.py"


def test_it_never_guesses_between_matches(repo, status, id):
    repo.write({"net/retry.py": OTHER, "a.py": RETRY, "b.py": RETRY})
    assert status(id).startswith("stale: retry_delay is gone from net/retry.py (several match it")


def test_a_path_in_the_text_that_is_gone_makes_it_stale(memory, repo, status, id):
    id = memory.store("Import retry_delay from net/retry.py.", file_path="net/retry.py")
    repo.move("net/retry.py", "net/backoff.py")
    assert status(id) == "stale: the finding names net/retry.py, which is now net/backoff.py"


def test_the_search_for_lost_code_parses_only_likely_files(repo, status, id, monkeypatch):
    repo.write({f"many/m{n}.py": f"def f{n}():\n    pass\n" for n in range(30)})
    repo.move("net/retry.py", "moved.py")
    parsed, read = [], outline.PythonOutline.read

    def counting(self, path, text):
        parsed.append(path)
        read(self, path, text)

    monkeypatch.setattr(outline.PythonOutline, "read", counting)
    assert status(id) == status(id) == "fresh: retry_delay moved from net/retry.py to moved.py"
    assert parsed == ["moved.py"]


CART = """class Cart {
    private int count;
    Cart() { count = 0; }
    void add() { count += 1; }
    void remove() { count = Math.max(count - 1, 0); }
    boolean isEmpty() { return count == 0; }
    void clear() { count = 0; }
    int total(int price) { return count * price + 5; }
}
"""


@pytest.mark.parametrize(("symbol", "verdict"), [("Cart", "suspect"), ("Cart.total", "stale")])
def test_an_edited_class_is_followed_to_its_files_new_name(memory, repo, status, symbol, verdict):
    repo.write({"Cart.java": CART})
    repo.commit()
    id = memory.store("Postage is included.", file_path="Cart.java", symbols=[symbol])
    repo.move("Cart.java", "Basket.java")
    repo.write({"Basket.java": CART.replace("Cart", "Basket").replace("+ 5", "+ 6")})
    repo.commit()
    renamed = symbol.replace("Cart", "Basket")
    assert status(id).startswith(f"{verdict}: {symbol} was renamed to {renamed}")
    memory.confirm(id)
    assert status(id) == "fresh"
    assert renamed in memory.get(id)["symbols"]


def test_a_file_that_moved_without_the_definition_is_not_called_gone(memory, repo, status):
    repo.write({"a/Cart.java": CART})
    repo.commit()
    id = memory.store("`Cart.clear` keeps the coupon.", file_path="a/Cart.java")
    repo.move("a/Cart.java", "b/Cart.java")
    repo.edit("b/Cart.java", "    void clear() { count = 0; }\n", "")
    repo.commit()
    assert status(id) == "stale: Cart.clear is gone from a/Cart.java, which is now b/Cart.java"


def test_another_class_that_gives_the_file_its_name_is_no_rename(memory, repo, status):
    coupon = "class Coupon {\n    int percent() { return 10; }\n}\n"
    repo.write({"Coupon.java": coupon + CART})
    repo.commit()
    id = memory.store("`Coupon` never expires.", file_path="Coupon.java")
    repo.move("Coupon.java", "Cart.java")
    repo.write({"Cart.java": CART})
    repo.commit()
    assert status(id) == "stale: Coupon is gone from Coupon.java, which is now Cart.java"
