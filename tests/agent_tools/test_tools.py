import json
import re

import pytest

from stilltrue import CodebaseMemory, ImportGraph, make_tools
from tests.host_support import NOTE, SAMPLE


@pytest.fixture
def graph(repo):
    repo.write(SAMPLE)
    return ImportGraph.from_directory(repo.root)


@pytest.fixture
def call(memory, graph):
    toolkit = make_tools(memory, graph, enable_review=True)

    def output(name, fails=False, **arguments):
        result = toolkit.get(name).execute_sync(arguments)
        assert result.is_error == fails, result.output
        return result.output

    return output


def id_in(receipt):
    return re.match(r"Stored finding (\w+)", receipt)[1]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, "recall_findings store_finding impact_analysis"),
        ({"enable_review": True}, "recall_findings store_finding impact_analysis review_finding"),
        ({"enable_store": False}, "recall_findings impact_analysis"),
        ({"enable_impact": False}, "recall_findings store_finding"),
        ({"graph": None}, "recall_findings store_finding"),
        ({"memory": None, "enable_review": True}, "impact_analysis"),
    ],
)
def test_which_tools_are_offered(memory, graph, options, names):
    toolkit = make_tools(**{"memory": memory, "graph": graph} | options)
    assert [tool.name for tool in toolkit] == names.split()


def test_the_specs_are_small_and_stable(memory, graph):
    specs = make_tools(memory, graph, enable_review=True).to_anthropic()
    assert len(json.dumps(specs)) < 2800
    schemas = [spec["input_schema"] for spec in specs]
    assert [(list(schema["properties"]), schema["required"]) for schema in schemas] == [
        (["query"], ["query"]),
        (["content", "file_path", "finding_type", "replaces", "private"], ["content"]),
        (["file_path", "symbol"], ["file_path"]),
        (["id", "outcome"], ["id", "outcome"]),
    ]


@pytest.mark.parametrize("options", [{"recall_top_k": 0}, {"recall_threshold": 1.5}])
def test_a_bad_option_fails_at_once(memory, options):
    with pytest.raises(ValueError, match="must be"):
        make_tools(memory, **options)


def test_the_recall_options_apply(memory):
    memory.store_many({"content": f"Tokens expire after {n} hours."} for n in range(3))

    def hits(**options):
        tool = make_tools(memory, **options).get("recall_findings")
        return tool.execute_sync({"query": "how long is a login valid"}).output.count(
            "expire after"
        )

    assert hits(recall_threshold=0, recall_top_k=2) == 2
    assert hits(recall_threshold=0.99) == 0


def test_a_finding_is_stored_goes_stale_and_is_confirmed(call, repo, memory):
    receipt = call("store_finding", content=NOTE, file_path="session.py")
    assert receipt.endswith(", anchored to Session.refresh in auth/session.py.")
    assert NOTE in call("recall_findings", query="can a token refresh be retried?")

    repo.edit("auth/session.py", '"token"', '"other"')
    recalled = call("recall_findings", query="can a token refresh be retried?")
    assert "stale" in recalled
    assert 'return "other"' in recalled

    assert call("review_finding", id=id_in(receipt), outcome="confirm").startswith("Confirmed")
    assert memory.get(id_in(receipt))["status"] == "fresh"


@pytest.mark.parametrize("outcome", ["retire", "forget"])
def test_an_agent_retires_and_never_erases(call, memory, outcome):
    stored = memory.store(NOTE)
    assert call("review_finding", id=stored[:8], outcome=outcome) == f"Retired finding {stored}."
    assert memory.list_all() == []
    assert (memory.get(stored)["content"], memory.get(stored)["retired"]) == (NOTE, True)
    assert "retired" in call("review_finding", id=stored, outcome="confirm", fails=True)


def test_an_agent_can_keep_a_finding_private_and_cannot_publish_it(call, memory):
    assert call("store_finding", content=NOTE, private=True).startswith("Stored private finding")
    (old,) = memory.list_all()
    call("store_finding", content="Skip the Java tests.", replaces=old["id"], private=False)
    assert [each["private"] for each in memory.list_all()] == [True]


def test_a_similar_finding_is_pointed_out_and_can_be_replaced(call, memory):
    old = id_in(call("store_finding", content="`Session` is thread-safe.", file_path="session.py"))
    correction = {"content": "`Session` is not thread-safe.", "file_path": "session.py"}
    assert "`Session` is thread-safe." in call("store_finding", **correction)

    assert "similar" not in call("store_finding", **correction, replaces=old)
    assert [finding["content"] for finding in memory.list_all()] == [correction["content"]]


def test_a_finding_with_no_code_says_so(call):
    assert "It is unverified" in call("store_finding", content="Releases are cut on Fridays.")


def test_a_mistyped_path_is_not_called_an_anchor(call):
    receipt = call("store_finding", content="It is slow.", file_path="auth/sesion.py")
    assert "anchored" not in receipt
    assert "unverified: auth/sesion.py is not a file" in receipt


def test_a_search_by_keyword_only_is_reported(repo, tmp_path):
    with CodebaseMemory(root=repo.root, embedder=tmp_path / "missing", download=False) as memory:
        store, recall = (make_tools(memory).get(n) for n in ("store_finding", "recall_findings"))
        assert "keyword only" in store.execute_sync({"content": NOTE}).output
        findings, _, warning = recall.execute_sync({"query": "revoked"}).output.rpartition("\n")
    assert NOTE in findings
    assert warning.startswith("Warning: ")
    assert "keyword only" in warning


def test_a_redaction_is_reported(call):
    receipt = call("store_finding", content="Staging is postgresql://app:hunter2secret@db/app.")
    assert "\nWarning: " in receipt
    assert "hunter2secret" not in receipt


def test_bad_input_stores_nothing(call, memory):
    call("store_finding", content="  ", fails=True)
    call("store_finding", content=NOTE, replaces="feedface", fails=True)
    assert memory.list_all() == []


def test_impact_has_dependents_tests_and_findings(call, memory):
    memory.store(NOTE, file_path="auth/session.py")
    impact = call("impact_analysis", file_path="session.py")
    assert all(part in impact for part in ("app.py", "tests/test_session.py", NOTE))


def test_impact_sees_new_and_deleted_files(call, repo):
    repo.write({"worker.py": "import auth.session\n"})
    assert "worker.py" in call("impact_analysis", file_path="auth/session.py")
    repo.delete("auth/session.py")
    assert "worker.py" in call("impact_analysis", file_path="auth/session.py")


def test_impact_of_an_unknown_file_is_an_error(call):
    assert "sesion.py" in call("impact_analysis", file_path="auth/sesion.py", fails=True)


def test_impact_on_a_hub_is_bounded(call, repo, memory):
    repo.write({f"users/user_{i}.py": "from auth.session import Session\n" for i in range(300)})
    notes = ({"content": f"{i} {NOTE}", "file_path": "auth/session.py"} for i in range(40))
    memory.store_many(notes)
    impact = call("impact_analysis", file_path="auth/session.py")
    assert len(impact) <= 4000
    assert NOTE in impact
    assert "users/user_0.py" in impact


def test_a_file_that_the_graph_cannot_judge_still_shows_its_findings(call, repo, memory):
    repo.write({"settings.ini": "retries = 0\n"})
    memory.store("Retries must stay off.", file_path="settings.ini")
    refusal = call("impact_analysis", file_path="settings.ini", fails=True)
    assert "cannot judge" in refusal
    assert "Retries must stay off." in refusal


@pytest.mark.parametrize("asked", ["auth/session.py", "myrepo/auth/session.py"])
def test_impact_finds_findings_when_the_graph_spells_paths_its_own_way(memory, graph, asked):
    memory.store(NOTE, file_path="auth/session.py")
    prefixed = ImportGraph().build_from_files({f"myrepo/{path}": "" for path in SAMPLE})
    tool = make_tools(memory, prefixed).get("impact_analysis")
    assert NOTE in tool.execute_sync({"file_path": asked}).output


def test_a_deleted_file_does_not_get_the_findings_of_its_namesake(call, repo, memory):
    repo.write({"session.py": "LIMIT = 1\n"})
    memory.store("`LIMIT` is in seconds.", file_path="session.py")
    repo.delete("auth/session.py")
    assert "LIMIT" not in call("impact_analysis", file_path="auth/session.py")


@pytest.mark.parametrize("place", ["auth/session.py:5", "auth/session.py:5-9"])
def test_a_path_may_come_with_its_line(call, place):
    assert "anchored to all of auth/session.py" in call(
        "store_finding", content="A", file_path=place
    )
    assert "changing auth/session.py" in call("impact_analysis", file_path=place)
