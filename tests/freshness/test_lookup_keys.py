from stilltrue.checkout import Checkout
from stilltrue.freshness.stored.lookup_keys import keys_of_file, keys_of_files


def test_the_cached_keys_of_many_files_follow_their_edits(repo, monkeypatch):
    monkeypatch.setattr("stilltrue.checkout.files._TIMESTAMP_STEP_NS", 0)
    paths = [f"job_{n}.py" for n in range(12)]
    repo.write(dict.fromkeys(paths, "def main(): ...\n"))
    tree = Checkout(repo.root)
    assert all("main" in keys for keys in keys_of_files(tree, paths).values())
    repo.write({paths[0]: "def renamed(): ...\n"})
    repo.delete(paths[1])
    assert keys_of_files(tree, paths) == {path: keys_of_file(tree, path) for path in paths}
