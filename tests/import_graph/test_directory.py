"""A graph of a folder: its cache, and how it stays current."""

import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from stilltrue import ImportGraph
from stilltrue.checkout import MAX_FILE_BYTES, Checkout, files
from stilltrue.errors import PathError
from stilltrue.import_graph import batch, workers
from stilltrue.import_graph.index import SourceIndex

SOURCES = {"pkg/__init__.py": "", "pkg/a.py": "", "pkg/b.py": "", "app.py": "import pkg.a\n"}


@pytest.fixture
def graph(repo):
    repo.write(SOURCES)
    return ImportGraph.from_directory(repo.root)


@pytest.fixture
def indexed(monkeypatch):
    """The files that this process scans. Stamps are trusted at once, as if the files were old."""
    paths, add = [], SourceIndex.add
    monkeypatch.setattr(files, "_TIMESTAMP_STEP_NS", -(10**18))
    monkeypatch.setattr(
        SourceIndex, "add", lambda self, path, *rest: paths.append(path) or add(self, path, *rest)
    )
    return paths


def test_an_edit_that_keeps_size_and_time_is_seen(repo, graph):
    before = (repo.root / "app.py").stat()
    repo.edit("app.py", "pkg.a", "pkg.b")
    os.utime(repo.root / "app.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert graph.refresh().dependencies("app.py") == ["pkg/b.py"]


def test_a_deleted_file_keeps_its_importers(repo, graph):
    repo.commit()
    repo.delete("pkg/a.py")
    assert not graph.refresh().contains("pkg/a.py")
    assert graph.importers("pkg/a.py") == ["app.py"]
    assert "does not exist" in graph.format_impact("pkg/a.py")


def test_only_what_changed_is_read_again_even_by_a_new_graph(repo, indexed, graph):
    assert sorted(indexed) == sorted(SOURCES)
    indexed.clear()
    repo.write({"pkg/b.py": "from . import a\n"})
    assert ImportGraph.from_directory(repo.root).importers("a.py") == ["app.py", "pkg/b.py"]
    assert indexed == ["pkg/b.py"]
    assert Checkout(repo.root).files() == sorted(SOURCES)


def test_any_run_of_changes_gives_the_graph_that_a_fresh_build_would(repo, indexed):
    choices = {
        "pkg/__init__.py": ["", "def a(): ..."],
        "pkg/a.py": ["", "from . import b"],
        "pkg/b.py": ["", "import app"],
        "app.py": ["from pkg import a", "import pkg.b"],
        "web/main.ts": ["import '@/x'", "import './one/x.js'"],
        "web/one/x.ts": [""],
        "web/two/x.ts": [""],
        "tsconfig.json": ['{"extends": "./base.json"}'],
        "base.json": [
            '{"compilerOptions": {"paths": {"@/*": ["web/one/*"]}}}',
            '{"compilerOptions": {"paths": {"@/*": ["./web/two/*"]}}}',
        ],
        "go.mod": ["module a.com/m", "module a.com/other"],
        "main.go": ['import "a.com/m/util"'],
        "util/util.go": [""],
    }
    rng, present, graph = random.Random(0), {}, ImportGraph.from_directory(repo.root)
    for _ in range(300):
        path = rng.choice([*choices])
        if path in present and rng.random() < 0.2:
            del present[path]
            repo.delete(path)
        else:
            present[path] = rng.choice(choices[path])
            repo.write({path: present[path]})
        graph = graph.refresh() if rng.random() < 0.5 else ImportGraph.from_directory(repo.root)
        fresh = ImportGraph().build_from_files(present)
        assert graph.stats() == fresh.stats()
        for source in filter(fresh.contains, present):
            assert graph.dependencies(source) == fresh.dependencies(source)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data.replace(b"a.py", b"b.py")])
def test_a_damaged_cache_is_rebuilt(repo, indexed, graph, damage):
    (cache,) = Path(os.environ["STILLTRUE_CACHE"]).glob("*/graph*")
    cache.write_bytes(damage(cache.read_bytes()))
    assert ImportGraph.from_directory(repo.root).dependencies("app.py") == ["pkg/a.py"]
    assert len(indexed) == 2 * len(SOURCES)


@pytest.mark.skipif(os.name == "nt", reason="links need privileges, and there are no named pipes")
def test_what_cannot_be_read_is_skipped_and_counted(repo, tmp_path):
    (tmp_path / "outside.py").write_text("import pkg.a")
    repo.write(SOURCES | {"huge.py": "import pkg.a\n" + "#" * MAX_FILE_BYTES})
    repo.write({"wide.py": "import pkg.a".encode("utf-16")})
    for link, target in {"loop": ".", "self.py": "self.py", "out.py": "../outside.py"}.items():
        (repo.root / link).symlink_to(target)
    repo.write({"pipe.py": ""})
    repo.commit()
    repo.delete("pipe.py")
    os.mkfifo(repo.root / "pipe.py")
    graph = ImportGraph.from_directory(repo.root)
    assert graph.importers("pkg/a.py") == ["app.py"]
    assert (graph.stats()["files"], graph.stats()["skipped"]) == (4, 6)
    assert graph.stats()["skipped_files"] == {
        **dict.fromkeys(["loop", "out.py", "self.py"], "a link"),
        "huge.py": "larger than 4 MB",
        "pipe.py": "unreadable",
        "wide.py": "saved as UTF-16",
    }
    assert "could not be read" in graph.format_impact("pkg/a.py")


def test_paths_in_and_out_of_the_folder(repo, graph, tmp_path):
    repo.write({".gitignore": "built/", "built/app.py": "import pkg.a"})
    assert graph.refresh().importers(repo.root / "pkg" / "a.py") == ["app.py"]
    with pytest.raises(PathError, match="is ignored"):
        graph.importers("built/app.py")
    with pytest.raises(PathError, match="is not in the import graph"):
        graph.importers(tmp_path / "pkg" / "a.py")


@pytest.mark.parametrize("is_a_clone", [False, True], ids=["ignored", "another clone"])
def test_a_file_that_is_left_out_is_not_called_deleted(repo, graph, is_a_clone):
    repo.write({"made/used.py": "", "made/unused.py": "", "main.py": "import made.used"})
    if is_a_clone:
        repo.git("init", "made")
    else:
        repo.write({".gitignore": "made/"})
    text = graph.refresh().format_impact("made/used.py")
    assert "This file is ignored or in another clone, so its own imports are unknown." in text
    assert "main.py:1" in text
    assert graph.impact("made/used.py")["deleted"] is False
    with pytest.raises(PathError, match=r"is ignored or in another clone.*Search for its name"):
        graph.importers("made/unused.py")

    repo.delete("made/used.py")
    assert "This file does not exist" in graph.refresh().format_impact("made/used.py")
    assert graph.impact("made/used.py")["deleted"] is True


@pytest.mark.parametrize(("interpreter", "scanned_here"), [(sys.executable, 200), ("gone", 300)])
def test_workers_give_the_same_answer_and_are_done_without(
    repo, indexed, monkeypatch, interpreter, scanned_here
):
    repo.write({f"m{n}.py": f"import m{n + 1}" for n in range(300)})
    checkout = Checkout(repo.root)
    listed = frozenset(checkout.files())
    paths = [f"m{n}.py" for n in range(300)]
    monkeypatch.setattr(sys, "executable", interpreter)
    targets = workers.index_shared(checkout, listed, paths, workers=2).sources.targets
    assert len(indexed) == scanned_here
    assert targets == batch.index_batch(checkout, listed, paths).sources.targets


def test_workers_can_use_the_libraries_that_read_settings(repo, indexed):
    paths = [f"m{n:03}.js" for n in range(300)]
    repo.write(dict.fromkeys(paths, "require('by-script'); require('by-yaml')"))
    script = "exports.moduleNameMapper = {'^by-script$': './a.js'}"
    repo.write({".mocharc.yml": "alias: {by-yaml: ./b.js}", "jest.config.js": script})
    repo.write({"a.js": "", "b.js": ""})
    checkout = Checkout(repo.root)
    shared = workers.index_shared(checkout, frozenset(checkout.files()), paths, workers=2)
    assert len(indexed) == 200
    assert {imported for imported, _, _ in shared.sources.targets.values()} == {("a.js", "b.js")}


def test_threads_share_a_graph(repo, graph):
    def add_and_ask(n):
        repo.write({f"user{n}.py": "import pkg.b"})
        return f"user{n}.py" in graph.refresh().importers("pkg/b.py")

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(add_and_ask, range(32)))
