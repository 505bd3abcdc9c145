import json

from tests.host_support import stilltrue


def test_contradicted_findings_come_first_and_can_fail_a_build(repo, memory):
    repo.write({"a.py": "def wait():\n    sleep(120)\n"})
    contradicted = memory.store("`wait` takes 120 seconds.", file_path="a.py")
    stale = memory.store("`wait` blocks.", file_path="a.py")
    repo.edit("a.py", "sleep", "time.sleep")
    assert stilltrue(repo.root, "check", "--fail-on", "contradicted").returncode == 0
    repo.edit("a.py", "120", "600")
    for level in ("contradicted", "stale"):
        done = stilltrue(repo.root, "check", "--fail-on", level, "--json")
        assert done.returncode == 1
        assert [finding["id"] for finding in json.loads(done.stdout)] == [contradicted, stale]
