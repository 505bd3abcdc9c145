"""The contract of CodebaseMemory, on both stores."""

import json
from datetime import datetime, timedelta

import pytest

from stilltrue import CodebaseMemory, StilltrueWarning, UnknownFindingError
from stilltrue.errors import InvalidInputError, PathError, StorageError

FINDINGS = {
    "auth/session.py": "Login tokens expire after thirty minutes and are never renewed.",
    "billing/invoice.py": "Invoice totals are rounded half up, once, at the very end.",
    "db/pool.py": "getConnectionPool blocks for ever when MAX_POOL_SIZE is reached.",
    "i18n/zh.py": "数据库连接池在高并发时会耗尽。",
    "i18n/ja.py": "セッションの有効期限は設定ファイルで変更できます。",
    "i18n/fr.py": "La génération du résumé échoue sans prévenir.",
}


@pytest.fixture
def ids(memory, repo):
    repo.write({path: f"VALUE = {len(path)}\n" for path in FINDINGS})
    return {path: memory.store(text, file_path=path) for path, text in FINDINGS.items()}


def paths(findings):
    return [finding["file_path"] for finding in findings]


def test_a_finding_comes_back_whole_in_a_later_run(repo, database):
    repo.write({"a.py": "def load_user():\n    pass\n"})
    text, metadata = " load_user is slow. 🐢\r\n", {"took": [1.5, None], "by": {"run": "é"}}
    with CodebaseMemory(root=repo.root, database=database) as memory:
        id = memory.store(text, file_path="a.py", finding_type="bug", metadata=metadata)
    with CodebaseMemory(root=repo.root, database=database) as memory:
        finding = memory.get(id)
    assert datetime.fromisoformat(finding.pop("created_at")).utcoffset() == timedelta(0)
    assert json.loads(json.dumps(finding)) == {
        "id": id,
        "content": text,
        "file_path": "a.py",
        "line": 1,
        "finding_type": "bug",
        "metadata": metadata,
        "symbols": ["load_user"],
        "anchors": [{"path": "a.py", "symbol": "load_user", "line": 1, "end_line": 2}],
        "replaces": None,
        "replaced_by": None,
        "retired": False,
        "private": False,
        "settled_by": "",
        "status": "fresh",
        "reason": "",
        "diff": "",
        "contradiction": "",
        "evidence": "",
        "changed_by": "",
    }


def test_codebases_never_see_each_other(database):
    with (
        CodebaseMemory("one", database=database) as one,
        CodebaseMemory("two", database=database) as two,
    ):
        id = one.store("The cache is shared.")
        assert two.recall("cache") == two.list_all() == []
        assert not two.forget(id)
        two.store("The cache is private.")
        two.clear()
        assert [each["id"] for each in one.recall("cache")] == [id]
        assert two.recall("cache") == two.list_all() == []


def test_recall_finds_by_meaning_identifier_and_in_any_script(memory, ids):
    for query, path in {
        "how long does a user stay signed in?": "auth/session.py",
        "getConnectionPool": "db/pool.py",
        "connection pool size": "db/pool.py",
        "连接池": "i18n/zh.py",
        "有効期限": "i18n/ja.py",
        "resume generation": "i18n/fr.py",
        "échoue": "i18n/fr.py",
    }.items():
        assert paths(memory.recall(query))[:1] == [path], query
    assert memory.recall("a good recipe for banana bread") == []
    assert memory.format_recall("a good recipe for banana bread") == "No relevant findings."


def test_a_query_is_only_text(memory, ids):
    for noise in ('"', "*", "NEAR(", "-x", "'; DROP TABLE findings; --", "%s ? \\", "a:* & !b"):
        memory.recall(noise)
        assert paths(memory.recall(f"{noise} invoice totals"))[0] == "billing/invoice.py"


def test_scores_descend_and_the_threshold_is_on_similarity(memory, ids):
    everything = memory.recall("when do tokens expire", top_k=100, score_threshold=0)
    scores = [each["score"] for each in everything]
    assert len(everything) == len(FINDINGS)
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= each[key] <= 1 for each in everything for key in ("score", "similarity"))
    assert len(memory.recall("when do tokens expire", top_k=2, score_threshold=0)) == 2
    assert memory.recall("when do tokens expire", score_threshold=0.99) == []
    assert paths(memory.recall("is MAX_POOL_SIZE ok", score_threshold=0.99)) == ["db/pool.py"]


def test_filters_apply_before_top_k(memory, ids):
    bug = memory.store("Refunds are late.", file_path="invoice.py", finding_type="bug")
    wide = {"query": "login tokens", "top_k": 1, "score_threshold": 0}
    assert memory.recall(**wide, finding_type="bug")[0]["id"] == bug
    assert paths(memory.recall(**wide, file_path="pool.py")) == ["db/pool.py"]
    assert paths(memory.recall(**wide, file_path="db")) == ["db/pool.py"]
    assert memory.recall(**wide, file_path="pool.py", finding_type="bug") == []
    assert len(memory.list_all(file_path="i18n")) == 3
    assert memory.list_all(file_path="") == []


def test_a_stale_finding_ranks_lower_or_is_left_out(memory, repo):
    repo.write({f"m{n}.py": f"def retry_call():\n    return {n}\n" for n in range(4)})
    for n in range(4):
        memory.store("retry_call backs off.", file_path=f"m{n}.py")
    first, second, *_ = paths(memory.recall("retry_call backs off"))
    repo.edit(first, "return", "raise")
    assert paths(memory.recall("retry_call backs off", top_k=1)) == [second]
    assert paths(memory.recall("retry_call backs off"))[-1] == first
    assert len(memory.recall("retry_call backs off", include_stale=False)) == 3


def test_every_form_of_a_path_means_one_file(memory, repo):
    repo.write({"pkg/a.py": "", "pkg/b.py": "", "lib/b.py": ""})
    forms = ["pkg/a.py", "./pkg/a.py", "pkg\\a.py", repo.root / "pkg/a.py", "a.py"]
    assert len({memory.store("Empty.", file_path=form) for form in forms}) == 1
    assert memory.coverage_for([*forms, "pkg/b.py"]) == 0.5
    with pytest.raises(PathError, match=r"lib/b\.py, pkg/b\.py"):
        memory.store("Empty.", file_path="b.py")
    assert memory.get(memory.store("Later.", file_path="new/c.py"))["file_path"] == "new/c.py"
    assert paths(memory.list_all(file_path="c.py")) == ["new/c.py"]


def test_storing_again_keeps_the_id_and_adds_to_the_metadata(memory):
    id = memory.store("Use tabs.", finding_type="convention", metadata={"a": 1})
    assert memory.store("Use tabs.", metadata={"b": 2}) == id
    (finding,) = memory.list_all()
    assert (finding["finding_type"], finding["metadata"]) == ("convention", {"a": 1, "b": 2})


def test_a_contradiction_is_pointed_out_and_kept(memory, ids):
    yes = memory.store("The cache is thread-safe.")
    no = memory.store("The cache is not thread-safe.")
    assert [each["id"] for each in memory.similar(no)] == [yes]
    assert memory.store("The cache is not thread-safe.", replaces=yes) == no
    assert [each["id"] for each in memory.recall("is the cache thread-safe")] == [no]
    assert memory.similar(no) == []


def test_a_replaced_finding_becomes_history(memory, ids):
    first = ids["auth/session.py"]
    second = memory.store("Login tokens expire after an hour.", replaces=first)
    third = memory.store("Login tokens expire after a day.", replaces=second[:6])
    assert [each["id"] for each in memory.list_all(file_path="auth/session.py")] == [third]
    assert [each["id"] for each in memory.history(third)] == [second, first]
    assert (memory.get(third)["replaces"], memory.get(first)["replaced_by"]) == (second, second)
    with pytest.raises(InvalidInputError, match=f"replaced by {second}"):
        memory.store("Login tokens never expire.", replaces=first)
    with pytest.raises(InvalidInputError, match=f"replaced by {second}"):
        memory.confirm(first)
    assert len(memory.list_all()) == len(FINDINGS)


def test_forget(memory, ids):
    id = ids["auth/session.py"]
    assert memory.recall("login tokens")
    assert [memory.forget(id), memory.forget(id), memory.forget("nothing")] == [True, False, False]
    assert memory.recall("login tokens") == []
    for action in (memory.get, memory.confirm, memory.similar, memory.history):
        with pytest.raises(UnknownFindingError):
            action(id)
    with pytest.raises(UnknownFindingError):
        memory.store("Corrected.", replaces=id)
    assert memory.store(FINDINGS["auth/session.py"], file_path="auth/session.py") != id


def test_invalidate_forgets_only_those_files_findings(memory, repo, ids):
    memory.store("See db/pool.py for the limit.", file_path="i18n/fr.py")
    repo.delete("auth/session.py")
    assert memory.coverage_for(["auth/session.py", "db/pool.py"]) == 0.5
    assert memory.invalidate(["session.py", "db/pool.py", "i18n", "missing.py"]) == 2
    assert memory.invalidate("billing/invoice.py") == 1
    assert memory.invalidate([]) == 0
    assert len(memory.list_all()) == 4


def test_store_many_is_all_or_nothing(memory):
    old = memory.store("Old.")
    twice = [{"content": "A.", "replaces": old}, {"content": "B.", "replaces": old}]
    with pytest.raises(InvalidInputError, match="has been replaced"):
        memory.store_many(twice)
    with pytest.raises(InvalidInputError, match="Finding 2: path is not one of"):
        memory.store_many([{"content": "A."}, {"content": "B.", "path": "b.py"}])
    assert [each["id"] for each in memory.list_all()] == [old]
    assert memory.store_many({"content": f"Fact {n}."} for n in range(3)) == 3
    assert [each["content"] for each in memory.list_all()] == [
        "Fact 2.",
        "Fact 1.",
        "Fact 0.",
        "Old.",
    ]


def test_without_the_model_it_works_by_keyword_and_catches_up_later(repo, database, tmp_path):
    with CodebaseMemory(root=repo.root, database=database, embedder=tmp_path / "none") as memory:
        with pytest.warns(StilltrueWarning, match="keyword only"):
            memory.store_many({"content": text} for text in FINDINGS.values())
        with pytest.warns(StilltrueWarning, match="keyword only"):
            (found,) = memory.recall("how are invoices rounded?")
        assert found["content"] == FINDINGS["billing/invoice.py"]
    with CodebaseMemory(root=repo.root, database=database) as memory:
        found = memory.recall("how long does a user stay signed in?")
        assert found[0]["content"] == FINDINGS["auth/session.py"]
        assert memory.reindex() == 0


def test_rebuilding_what_is_derived_touches_no_finding(memory, ids):
    before, recalled, steps = memory.list_all(), memory.recall("invoice"), []
    assert memory.reindex(lambda *step: steps.append(step), from_scratch=True) == len(FINDINGS)
    assert steps[-1] == (len(FINDINGS), len(FINDINGS))
    assert (memory.list_all(), memory.recall("invoice")) == (before, recalled)


def test_a_closed_memory_raises(memory):
    memory.close()
    with pytest.raises(StorageError):
        memory.list_all()


def test_an_empty_memory_answers_without_the_model(repo, database):
    asked = []
    with CodebaseMemory(root=repo.root, database=database, embedder=asked.append) as memory:
        assert memory.recall("anything") == []
    assert asked == []


def test_invalidating_a_deleted_file_spares_its_namesake(memory, repo):
    repo.write({"helpers.py": "", "lib/helpers.py": ""})
    repo.commit()
    id = memory.store("Imported everywhere.", file_path="lib/helpers.py")
    repo.delete("helpers.py")
    assert memory.invalidate(["helpers.py"]) == 0
    assert memory.get(id)["status"] == "fresh"
