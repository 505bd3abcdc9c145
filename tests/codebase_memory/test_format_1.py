"""What format 1 stored opens whole, for ever. The files in format_1/ are never regenerated."""

import json
import shutil
from pathlib import Path
from unittest.mock import ANY

import pytest

from stilltrue import CodebaseMemory

FIXTURE = Path(__file__).with_name("format_1")
EXPORT = FIXTURE / "findings.jsonl"

CODE = {
    "auth/tokens.py": "LIFETIME = 60\n\n\ndef sign(token):\n    return token, LIFETIME\n",
    "auth/session.py": """\
        from auth.tokens import sign


        class Session:
            def refresh(self):
                return sign(self.token)
        """,
    "web/cart.ts": "export function sumItems(items: number[]) {\n  return items.length;\n}\n",
    "api/serve.go": "package api\n\nfunc ServeOrders() int {\n\treturn 80\n}\n",
    "settings.toml": "pool_size = 4\n",
}
REFRESH = "`Session.refresh` must not be retried."
ON_CODE = {
    REFRESH: "auth/session.py",
    "`sumItems` only counts.": "web/cart.ts",
    "`ServeOrders` listens on 80.": "api/serve.go",
    "Keep `pool_size` under 5.": "settings.toml",
}
GENERAL = "Les déploiements ont lieu le jeudi. 木曜日にデプロイする。"


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.fixture(params=["database", "export", "folder"])
def old(request, repo, database, tmp_path):
    repo.write(CODE)
    if request.param == "database":
        database = tmp_path / "findings.db"  # test_migration.py opens PostgreSQL's dumps
        shutil.copy(FIXTURE / "findings.db", database)
    elif request.param == "folder":
        repo.write({".stilltrue/findings.jsonl": EXPORT.read_bytes()})
    with CodebaseMemory("format-1", root=repo.root, database=database) as memory:
        if request.param == "export":
            memory.import_file(EXPORT)
        yield memory


def statuses(memory):
    return {finding["content"]: finding["status"] for finding in memory.list_all()}


def test_findings_are_found_with_their_metadata_and_history(old):
    assert statuses(old) == dict.fromkeys(ON_CODE, "fresh") | {GENERAL: "unverified"}
    best = old.recall("can I repeat a session renewal?")[0]
    assert (best["content"], best["finding_type"]) == (REFRESH, "gotcha")
    assert best["metadata"] == {"agent": "reviewer", "tags": ["auth"]}
    assert [each["content"] for each in old.history(best["id"])] == ["Retrying is safe."]
    assert old.recall("木曜日")[0]["content"] == GENERAL
    for content, path in ON_CODE.items():
        assert [each["content"] for each in old.anchored_in(path)] == [content]


def test_anchors_still_judge(old, repo):
    repo.edit("auth/tokens.py", "return token", "return None")
    repo.edit("web/cart.ts", "items.length", "items[0]")
    repo.edit("api/serve.go", "80", "8080")  # it was confirmed on both
    repo.edit("settings.toml", "4", "9")
    assert [statuses(old)[each] for each in ON_CODE] == ["suspect", "stale", "fresh", "stale"]
    assert "-  return items.length;" in old.anchored_in("web/cart.ts")[0]["diff"]


def test_nothing_is_lost_on_the_way_out(old, tmp_path):
    old.export_file(tmp_path / "again.jsonl")
    assert lines_of(tmp_path / "again.jsonl") == [
        {**line, "format": ANY} for line in lines_of(EXPORT)
    ]
    assert sum("forgotten" in line for line in lines_of(EXPORT)) == 1
