"""Which findings a checkout sees."""

import os
import shutil
from pathlib import Path

import pytest

from stilltrue import CodebaseMemory, StilltrueWarning
from stilltrue.checkout.identity import Identity, identify
from stilltrue.checkout.remotes import remote_name
from stilltrue.clients.doctor import examine
from stilltrue.codebase_memory.stores import open_store
from tests.repository import Repository

REMOTE = "https://example.com/team/project.git"


@pytest.fixture
def note(database):
    """Store `text` if there is one, and give every finding that the folder sees."""

    def in_folder(root, text=None, file_path=""):
        with CodebaseMemory(root=root, database=database, embedder=lambda t: [[1]] * len(t)) as m:
            if text:
                m.store(text, file_path=file_path)
            assert len(m.recall("anything")) == len(m.list_all())
            return sorted(finding["content"] for finding in m.list_all())

    return in_folder


def clone_at(folder, url=REMOTE):
    repository = Repository.create(folder)
    repository.git("remote", "add", "origin", url)
    return repository


@pytest.mark.parametrize(
    "url",
    [
        REMOTE,
        "https://me:s3cret@example.com/Team/Project/",
        "https://me:s3c/r@t@example.com/team/project",
        "git@example.com:team/project.git",
        "ssh://git@example.com:2222/team/project",
    ],
)
def test_a_remote_has_one_name_and_no_credentials(url):
    assert remote_name(url) == "example.com/team/project"


def test_azure_spells_one_remote_in_two_ways():
    over_ssh = remote_name("git@ssh.dev.azure.com:v3/team/project/code")
    assert over_ssh == remote_name("https://team@dev.azure.com/team/project/_git/code")


def test_a_relative_remote_is_told_by_where_it_leads(note, tmp_path):
    note(clone_at(tmp_path / "one/a", "../origin.git").root, "A")
    assert note(clone_at(tmp_path / "one/b", "../origin.git").root) == ["A"]
    assert note(clone_at(tmp_path / "two/a", "../origin.git").root) == []


def test_worktrees_share_and_a_move_hides_nothing(note, repo, tmp_path):
    note(repo.root, "A")
    repo.commit()
    repo.git("worktree", "add", tmp_path / "tree")
    assert note(tmp_path / "tree") == ["A"]
    assert note(repo.root.rename(tmp_path / "renamed")) == ["A"]
    assert note(Repository.create(tmp_path / "repo").root) == []


def test_clones_share_and_other_remotes_do_not(note, tmp_path):
    note(clone_at(tmp_path / "one").root, "A")
    assert note(clone_at(tmp_path / "two", "git@example.com:team/project").root) == ["A"]
    assert note(clone_at(tmp_path / "three", "git@example.com:team/other").root) == []


def test_a_remote_added_or_renamed_later_hides_nothing(note, repo, tmp_path):
    note(repo.root, "A")
    repo.git("remote", "add", "origin", REMOTE)
    assert note(repo.root) == note(clone_at(tmp_path / "clone").root) == ["A"]
    repo.git("remote", "set-url", "origin", f"{REMOTE}2")
    assert note(repo.root) == note(clone_at(tmp_path / "later", f"{REMOTE}2").root) == ["A"]


def test_joining_a_remote_that_has_findings_keeps_both(note, repo, tmp_path):
    note(repo.root, "A")
    note((clone := clone_at(tmp_path / "clone")).root, "B")
    repo.git("remote", "add", "origin", REMOTE)
    assert note(repo.root) == note(clone.root) == ["A", "B"]


def test_the_root_is_found_from_any_folder(repo, monkeypatch):
    repo.write({"pkg/a.py": ""})
    monkeypatch.chdir(repo.root / "pkg")
    with CodebaseMemory() as memory:
        assert memory.root == repo.root.resolve()


def folder_at(path, file="a.py"):
    folder = Repository(path)
    folder.write({file: "x = 1\n"})
    return folder


def delete_git(repository):
    (repository.root / ".git").rename(repository.root.with_name(os.urandom(4).hex()))


def test_git_init_hides_nothing_and_nor_does_undoing_it(note, tmp_path, database):
    folder = folder_at(tmp_path / "project")
    note(folder.root, "A", "a.py")
    with CodebaseMemory(root=folder.root, database=database) as running:
        folder.git("init")
        folder.commit()
        assert note(folder.root, "B") == ["A", "B"]
        assert len(running.list_all()) == 2
    delete_git(folder)
    assert note(folder.root) == ["A", "B"]
    folder.git("init")
    folder.git("remote", "add", "origin", REMOTE)
    assert note(folder.root) == note(clone_at(tmp_path / "clone").root) == ["A", "B"]
    assert note(folder.root.rename(tmp_path / "moved")) == ["A", "B"]
    assert note(Repository.create(tmp_path / "project").root) == []


def test_a_deleted_git_folder_hides_nothing_while_the_files_stay(note, repo):
    note(folder_at(repo.root).root, "A", "a.py")
    delete_git(repo)
    assert note(repo.root) == ["A"]


def test_another_project_at_a_repositorys_path_is_apart(note, repo, tmp_path):
    note(folder_at(repo.root).root, "A", "a.py")
    repo.root.rename(tmp_path / "moved")
    assert note(folder_at(repo.root, "b.py").root) == []


def test_a_clone_does_not_take_the_findings_of_a_folder_that_was_there(note, repo, tmp_path):
    folder = folder_at(tmp_path / "project")
    note(folder.root, "A", "a.py")
    shutil.rmtree(folder.root)
    folder_at(repo.root).commit()
    repo.git("clone", repo.root, folder.root)
    assert note(folder.root) == []
    folder.git("reflog", "expire", "--expire=all", "--all")
    assert note(folder.root) == []


SSH_CONFIG = {
    ".ssh/config": """\
        Match exec "touch ~/ran"
            HostName wrong.example.com
        Host *
            Include conf.d/*
        Host work *-work !not-work  # two accounts
            hostname = "github.com"
        Host tunnel
            HostName localhost
        Host short
            HostName %h.example.com
        """,
    ".ssh/conf.d/port": "Host firewall\r\n\tHostName ssh.github.com\r\n",
    ".gitconfig": """\
        [url "https://example.com/"]
            insteadOf = hub:
        [url "git@work:team/"]
            insteadOf = hub:t/
        """,
}


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("git@work:team/shop.git", "github.com/team/shop"),
        ("ssh://git@github.com-work/team/shop", "github.com/team/shop"),
        ("firewall:team/shop", "github.com/team/shop"),
        ("hub:t/shop", "github.com/team/shop"),
        ("ssh://git@ssh.github.com:443/team/shop.git", "github.com/team/shop"),
        ("ssh://git@altssh.gitlab.com:443/team/shop.git", "gitlab.com/team/shop"),
        ("short:team/shop", "short.example.com/team/shop"),
        ("https://me@example.com/scm/TEAM/shop.git", "example.com/team/shop"),
        ("https://example.com/bitbucket/scm/~me/shop.git", "example.com/~me/shop"),
        ("https://org.visualstudio.com/DefaultCollection/p/_git/shop", "dev.azure.com/org/p/shop"),
        ("org@vs-ssh.visualstudio.com:v3/org/p/shop", "dev.azure.com/org/p/shop"),
        ("https://github.com/scm/shop", "github.com/scm/shop"),
        ("https://gitlab.com/scm/team/shop", "gitlab.com/scm/team/shop"),
        ("https://work/team/shop", "work/team/shop"),
        ("not-work:team/shop", "not-work/team/shop"),
        ("tunnel:team/shop", "tunnel/team/shop"),
    ],
)
def test_the_spellings_of_a_remote_give_one_id(url, name, tmp_path):
    Repository(Path.home()).write(SSH_CONFIG)
    with CodebaseMemory(root=clone_at(tmp_path / "clone", url).root) as memory:
        assert memory.codebase_id == name
    assert not (Path.home() / "ran").exists()


def test_findings_stored_under_each_spelling_come_together(note, tmp_path, database):
    Repository(Path.home()).write(SSH_CONFIG)
    urls = ["git@work:team/shop", "hub:t/shop", "https://github.com/team/shop"]
    for url in urls:  # format 1 had a codebase for each
        name = remote_name(url)
        open_store(database, Identity(name, (name,))).close()
        with CodebaseMemory(name, database=database, embedder=lambda t: [[1]] * len(t)) as memory:
            memory.store(url)
    clones = [clone_at(tmp_path / str(number), url) for number, url in enumerate(urls)]
    assert urls[0] in note(clones[0].root)
    assert [note(clone.root) for clone in (*clones[1:], clones[0])] == [sorted(urls)] * 3


def test_a_mirror_is_the_same_codebase(note, tmp_path):
    mirrored = clone_at(tmp_path / "mirrored")
    mirrored.git("config", "url.https://mirror.example.com/.insteadOf", "https://example.com/")
    note(mirrored.root, "A")
    assert note(clone_at(tmp_path / "direct").root) == ["A"]


def test_a_clone_pointed_at_another_project_does_not_join_the_two(note, tmp_path):
    note((template := clone_at(tmp_path / "template")).root, "A")
    note((other := clone_at(tmp_path / "other", f"{REMOTE}2")).root, "B")
    template.git("remote", "set-url", "origin", f"{REMOTE}2")
    assert (note(template.root), note(other.root)) == (["A"], ["B"])


def test_a_folder_that_git_refuses_is_the_same_codebase(note, tmp_path, monkeypatch):
    note((first := clone_at(tmp_path / "first")).root, "A")
    (second := clone_at(tmp_path / "second")).commit()
    second.git("worktree", "add", tmp_path / "tree")
    assert "git" not in [check.subject for check in examine(first.root, CodebaseMemory)]

    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert note(tmp_path / "tree") == note(second.root) == ["A"]
    (check,) = (each for each in examine(first.root, CodebaseMemory) if each.subject == "git")
    assert "git config --global --add safe.directory" in check.remedy


@pytest.mark.parametrize("saved", [b"\n", b"  \r\n", b"\xef\xbb\xbf"])
def test_a_blank_marker_is_ignored(saved, tmp_path):
    (clone := clone_at(tmp_path / "clone")).write({".git/stilltrue-codebase": saved})
    assert identify(clone.root).name == "example.com/team/project"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
def test_a_marker_that_is_not_utf_8_is_named(encoding, tmp_path):
    clone = clone_at(tmp_path / "clone")
    clone.write({".git/stilltrue-codebase": "café\n".encode(encoding)})
    with pytest.warns(StilltrueWarning, match="stilltrue-codebase is not UTF-8"):
        assert identify(clone.root).name == "example.com/team/project"
