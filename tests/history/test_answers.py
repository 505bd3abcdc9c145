import subprocess
import sys

import pytest

from stilltrue import History, PathError, StilltrueError, StilltrueWarning
from stilltrue.checkout import patches
from stilltrue.checkout.folders import caches_folder
from stilltrue.history.origins import OriginFinder

START = "def pause(reply):\n    seconds = reply.header('wait')\n    return sleep(seconds)\n"
CAPPED = START.replace("    return", "    seconds = min(seconds, longest_wait(reply))\n    return")


@pytest.fixture
def fix(commit):
    commit("Start", {"net/retry.py": START, "other.py": "A = 1\n"})
    return commit("Fix a hang\n\nA server asked for years.", {"net/retry.py": CAPPED})


def ids(commits):
    return [each["commit"] for each in commits]


def test_a_question_gives_the_commit_and_its_place(repo, fix):
    assert History(repo.root).search("what if a server asks for years?") == [
        {
            "commit": fix,
            "date": repo.git("log", "-1", "--format=%aI"),
            "subject": "Fix a hang",
            "message": "A server asked for years.",
            "standing": "stands",
            "places": [{"path": "net/retry.py", "symbol": "pause", "line": 3}],
        }
    ]
    assert History(repo.root).search('zebra" OR * NEAR(') == []


def test_a_line_is_followed_through_a_move_and_reformatting(repo, commit, fix):
    commit("Wrap", {"net/retry.py": CAPPED.replace("min(seconds, ", "min(\n        seconds, ")})
    repo.move("net/retry.py", "wait.py")
    commit("Move")
    history = History(repo.root)
    assert ids(history.of("wait.py", line=4))[0] == fix
    assert ids(history.of("wait.py", "pause"))[0] == fix
    assert OriginFinder(repo.root).of("wait.py", [(4, 4)], revision="HEAD")[4].id == fix


def test_listed_commits_and_mass_renames_are_passed_over(repo, commit, fix):
    listed = commit("Tidy", {"net/retry.py": CAPPED.replace("longest_wait", "longest_pause")})
    uses = "".join(f"print(reply, {n})\n" for n in range(40))
    commit("More", {".git-blame-ignore-revs": f"# tidy\r\n{listed}\r\n", "uses.py": uses})
    commit(
        "Call it response",
        {p: repo.read(p).replace("reply", "response") for p in ("uses.py", "net/retry.py")},
    )
    repo.git("config", "blame.ignoreRevsFile", "missing")
    assert ids(History(repo.root).of("retry.py", line=3))[0] == fix


def test_a_place_has_what_was_tried_and_reverted(repo, commit, fix):
    tried = commit(
        "Add jitter",
        {"net/retry.py": CAPPED.replace("    return", "    seconds += random()\n    return")},
    )
    repo.git("revert", "--no-edit", tried)
    found = {
        each["commit"]: each["standing"] for each in History(repo.root).of("retry.py", "pause")
    }
    assert found[repo.git("rev-parse", "HEAD")] == "stands"
    assert found[tried] == "reverted"


def test_a_merge_describes_its_commits(repo, commit, fix):
    repo.git("switch", "-c", "side")
    inner = commit("wip", {"other.py": "A = 2000\n"})
    history = History(repo.root)
    history.build_index()
    repo.git("switch", "main")
    repo.git(
        "merge",
        "--no-ff",
        "side",
        "-m",
        "Merge pull request #3 from a/side\n\nAllow for slow disks",
    )
    [found] = history.search("slow disks")
    assert (found["commit"], found["message"]) == (inner, "Allow for slow disks (#3)")


def test_worktrees_share_an_index_and_see_only_their_commits(repo, commit, fix, tmp_path):
    history, read = History(repo.root), []
    assert history.build_index() == 2
    repo.git("worktree", "add", "--detach", tmp_path / "second", "HEAD")
    repo.git("commit", "--amend", "--message=Fix a hang again")
    assert history.build_index(lambda *step: read.append(step)) == 2
    assert History(tmp_path / "second").build_index(lambda *step: read.append(step)) == 2
    assert read == [(1, 1)]
    assert ids(history.search("hang")) == [repo.git("rev-parse", "HEAD")]
    assert ids(History(tmp_path / "second").search("hang")) == [fix]


def test_with_little_time_the_newest_commits_answer(repo, fix):
    with pytest.warns(StilltrueWarning, match="Only 1 of 2 commits"):
        assert ids(History(repo.root, index_seconds=0).search("hang")) == [fix]


def test_a_shallow_clone_names_the_remedy_which_works(repo, fix, tmp_path):
    repo.git("clone", "--depth=1", repo.root.as_uri(), tmp_path / "clone")
    history = History(tmp_path / "clone")
    with pytest.warns(StilltrueWarning, match="--unshallow"):
        assert history.search("hang")[0]["standing"] == "unknown"
    repo.git("-C", tmp_path / "clone", "fetch", "--unshallow")
    assert [each["standing"] for each in history.search("hang")] == ["stands"]


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_is_searched_by_messages(repo, fix, tmp_path, kind):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", f"--filter={kind}", repo.root.as_uri(), tmp_path / "clone")
    with pytest.warns(StilltrueWarning, match="partial"):
        assert ids(History(tmp_path / "clone").search("hang")) == [fix]


@pytest.mark.parametrize("place", [{}, {"line": 3}, {"symbol": "pause"}])
def test_a_clone_without_old_files_gives_the_commits_to_the_file(
    repo, commit, fix, tmp_path, place
):
    commit("Fix another file", {"other.py": "A = 2\n"})
    repo.move("net/retry.py", "wait.py")
    commit("Move it")
    last = commit("Add a note", {"wait.py": f"{CAPPED}# A note.\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", repo.root.as_uri(), clone := tmp_path / "clone")
    listing = "-C", clone, "rev-list", "--objects", "--missing=print", "HEAD"
    objects = repo.git(*listing)
    with pytest.warns(StilltrueWarning) as warnings:
        found = ids(History(clone).of("wait.py", **place))
    assert found[0] == fix
    assert set(found) == {fix, last, repo.git("rev-parse", f"{fix}~")}
    assert any("any part of it. Clone without" in str(each.message) for each in warnings)
    assert repo.git(*listing) == objects


def test_a_lost_object_costs_only_its_commits(repo, commit, fix):
    commit("Add data", {"data.txt": "lost\n"})
    blob = repo.git("rev-parse", "HEAD:data.txt")
    (file := repo.root / ".git/objects" / blob[:2] / blob[2:]).chmod(0o600)
    file.unlink()
    assert History(repo.root).search("hang")[0]["standing"] == "stands"


def test_a_giant_commit_is_read_in_part(repo, commit, fix):
    commit("Vendor", {f"v{n}.txt": "some line of text\n" * 30_000 for n in range(4)})
    giant, after = patches.read_patches(repo.root, [repo.git("rev-parse", "HEAD"), fix])
    assert 0 < sum(len(file.hunks) for file in giant.files) <= patches.MAX_PATCH_BYTES
    assert after.message.startswith("Fix a hang")


def test_a_damaged_index_is_built_again(repo, fix):
    History(repo.root).build_index()
    [file] = caches_folder().glob("*/history-*.db")
    file.write_bytes(b"not a database" * 100)
    assert ids(History(repo.root).search("hang")) == [fix]


def test_two_processes_and_a_killed_one_leave_one_whole_index(repo, fix):
    start = "import os, stilltrue.history.indexing as i, stilltrue\n"
    start += "i._BATCH = 1; h = stilltrue.History()\n"
    killed = "h.build_index(lambda *_: os._exit(9))"
    assert subprocess.run([sys.executable, "-c", start + killed], cwd=repo.root).returncode == 9
    command = [sys.executable, "-c", start + "assert h.build_index() == 2"]
    assert [each.wait() for each in [subprocess.Popen(command, cwd=repo.root) for _ in "ab"]] == [
        0,
        0,
    ]
    assert ids(History(repo.root).search("hang")) == [fix]


def test_a_project_in_a_subfolder_has_its_own_commits_and_paths(repo, commit, fix):
    commit("Fix another hang", {"other.py": "A = 2000\n"})
    history = History(repo.root / "net")
    assert [each["places"][0]["path"] for each in history.search("hang")] == ["retry.py"]
    assert ids(history.of("retry.py", line=3))[0] == fix


def test_a_submodule_has_its_own_history(repo, fix):
    repo.add_submodule("lib", {"a.py": START})
    assert History(repo.root).of("lib/a.py")[0]["places"][0]["path"] == "lib/a.py"


def test_bad_input_is_refused_and_no_history_is_told(repo, tmp_path_factory):
    repo.write({"a.py": START})
    history = History(repo.root)
    assert history.search("hang") == history.of("a.py") == []
    with pytest.raises(PathError):
        history.of("b.py")
    with pytest.raises(StilltrueError, match="Did you mean pause"):
        history.of("a.py", "pauze")
    with pytest.raises(StilltrueError, match="lines 1 to 3"):
        history.of("a.py", line=4)
    with pytest.warns(StilltrueWarning, match="not in a git repository"):
        assert History(tmp_path_factory.mktemp("plain")).search("hang") == []


def test_a_commit_that_changes_nothing_can_record_a_decision(repo, commit, fix):
    decision = commit("Stay with polling\n\nThe proxy drops sockets.")
    assert ids(History(repo.root).search("why polling?")) == [decision]


def test_no_past_code_can_be_read_in_the_index(repo, commit):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    commit("Connect", {"db.py": f"open_db('swordfish')\nkey = '{token}'\nport = 1\n"})
    change = commit("Fix the port", {"db.py": f"open_db('swordfish')\nkey = '{token}'\nport = 2\n"})
    commit(f'Revert "Use {token}"', {"db.py": "open_db(from_vault())\nport = 2\n"})
    assert change in ids(History(repo.root).search("open_db"))
    [file] = caches_folder().glob("*/history-*.db")
    kept = file.read_bytes().lower()
    assert b"fix the port" in kept
    assert not [
        word for word in ("swordfish", "open_db", token[4:14]) if word.lower().encode() in kept
    ]


def test_a_hyphenated_name_is_one_name_and_a_cap_is_a_maximum(repo, commit):
    for number in range(6):
        commit(f"Add job {number}", {f"job{number}.py": f"size = {number}\n"})
    commit("Retry after a reset, and retry after a timeout", {"a.py": "again = True\n"})
    capped = commit("Handle massive waits", {"b.py": "wait = min(wait, retry_after_max)\n"})
    commit("Read the wait", {"c.py": "wait = read(wait, retry_after_header)\n"})
    commit("Tidy the loop", {"d.py": "after = first(retry)\n"})
    assert ids(History(repo.root).search("why is Retry-After capped"))[0] == capped


def test_a_definition_is_listed_before_a_bare_line(repo, commit):
    commit("Start", {"send.py": "def send(data):\n    write(data)\n"})
    text = "set_largest_block_in_bytes(16384)\n\n\ndef send(data):\n    write(data[:16384])\n"
    commit("Fix slow sending", {"send.py": text})
    [found] = History(repo.root).search("slow sending", 1)
    assert [place["symbol"] for place in found["places"]] == ["send", ""]
