"""Blobs are read through one git process, for as long as the outermost reader needs it."""

from stilltrue.checkout.objects import objects_around


def test_inner_blocks_share_the_reader_of_the_outermost(repo):
    repo.write({"src/a.py": "LIMIT = 1\n"})
    repo.commit()
    with objects_around(repo.root / "src") as outer:
        with objects_around(repo.root) as inner:
            assert inner is outer
            assert inner.text_at("HEAD", "src/a.py") == "LIMIT = 1\n"
        process = outer._process
        assert process.poll() is None
    assert process.poll() is not None
    with objects_around(repo.root) as later:
        assert later is not outer


def test_only_a_file_has_a_blob_and_an_unknown_commit_has_no_answer(repo):
    repo.write({"src/a b.py": "LIMIT = 1\n"})
    repo.commit()
    with objects_around(repo.root) as objects:
        assert objects.blob_at("HEAD", "src/a b.py") == repo.git("rev-parse", "HEAD:src/a b.py")
        assert objects.blob_at("HEAD", "src") == objects.blob_at("HEAD", "src/b c.py") == ""
        assert objects.blob_at("nowhere", "src/a b.py") is None
