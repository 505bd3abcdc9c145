"""Vectors of two revisions of a model never mix, and those that exist are kept."""

import os
import shutil

import onnx
import pytest
from huggingface_hub import constants
from onnx import numpy_helper

from stilltrue import CodebaseMemory
from stilltrue.errors import StorageError
from stilltrue.search import model_files
from stilltrue.search.embedding import DEFAULT_MODEL, OnnxEmbedder

MODEL = "team/model"
TEXTS = ["The cache is cleared nightly.", "Order numbers are unique.", "Mail is sent later."]


@pytest.fixture(scope="module")
def revisions(tmp_path_factory):
    """The files of the real model, and of one whose vectors differ from its."""
    OnnxEmbedder().load()
    real = model_files.on_disk(DEFAULT_MODEL)
    changed = onnx.load(real.weights)
    name = "encoder.layer.5.output.LayerNorm.weight"
    (last,) = (each for each in changed.graph.initializer if each.name == name)
    last.CopyFrom(numpy_helper.from_array(-numpy_helper.to_array(last), name))
    weights = tmp_path_factory.mktemp("revision") / "model.onnx"
    onnx.save(changed, weights)
    return {"aaa": real._replace(weights=weights), "bbb": real}


@pytest.fixture
def fetch(revisions, tmp_path, monkeypatch):
    """Put a revision in an empty Hugging Face cache, as its client would."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    cache = tmp_path / "hub" / "models--team--model"

    def fetch(revision):
        for folder in (snapshot := cache / "snapshots" / revision, cache / "refs"):
            folder.mkdir(parents=True, exist_ok=True)
        for file in revisions[revision]:
            shutil.copy(file, snapshot)
        (cache / "refs" / "main").write_text(revision)
        return snapshot

    return fetch


def opened(database, embedder=MODEL):
    return CodebaseMemory("codebase", database=database, embedder=embedder)


def store_as_format_1_did(database, folder, texts):
    """Under the model's name alone."""
    embedder = OnnxEmbedder(folder)
    with opened(database, folder) as memory:
        ids = [memory.store(text) for text in texts]
        vectors = [row.tobytes() for row in embedder.embed(texts)]
        memory._store.save_vectors(MODEL, list(zip(ids, vectors, strict=True)))


def assert_one_revision(memory):
    for text in TEXTS:
        assert memory.recall(text)[0]["similarity"] == pytest.approx(1, abs=0.001)


def test_the_revision_that_main_names_is_loaded(fetch):
    earlier, main = fetch("aaa"), fetch("bbb")
    os.utime(main, (0, 0))
    assert model_files.on_disk(MODEL) == model_files.in_folder(main)
    (main / "tokenizer.json").unlink()
    assert model_files.on_disk(MODEL) == model_files.in_folder(earlier)


def test_a_revision_has_one_name_whether_the_cache_links_or_copies(revisions, fetch):
    assert model_files.in_folder(fetch("bbb")).digest() == revisions["bbb"].digest()


def test_a_codebase_keeps_to_its_revision_while_that_is_cached(database, fetch):
    first = fetch("bbb")
    with opened(database) as memory:
        memory.store_many({"content": text} for text in TEXTS)
    fetch("aaa")
    with opened(database) as memory:
        assert memory.reindex() == 0
        assert_one_revision(memory)
    shutil.rmtree(first)
    with opened(database) as memory:
        assert memory.reindex() == len(TEXTS)
        assert_one_revision(memory)


def test_vectors_that_name_no_revision_are_kept_by_the_one_that_made_them(database, fetch):
    store_as_format_1_did(database, fetch("aaa"), TEXTS)
    fetch("bbb")
    with opened(database) as memory:
        assert memory.reindex() == 0
        assert_one_revision(memory)
        assert not memory._store.has_vectors(MODEL)


def test_they_serve_a_user_who_cannot_write(database, fetch, monkeypatch):
    def refuse(*_):
        raise StorageError("read-only")

    store_as_format_1_did(database, fetch("aaa"), TEXTS)
    with opened(database) as memory:
        for write in ("rename_model", "save_vectors"):
            monkeypatch.setattr(memory._store, write, refuse)
        assert_one_revision(memory)


def test_vectors_that_two_revisions_made_are_made_again(database, fetch):
    store_as_format_1_did(database, fetch("aaa"), TEXTS[:2])
    store_as_format_1_did(database, fetch("bbb"), TEXTS[2:])
    with opened(database) as memory:
        assert memory.reindex() == len(TEXTS)
        assert_one_revision(memory)
