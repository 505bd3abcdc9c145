"""Three people work at random, with real git. Nothing conflicts, leaks, is lost or comes back.

`SHARING_SEEDS=200 pytest` runs more than the few seeds that CI has time for.
"""

import os
import random
import re
import subprocess
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest

from tests.codebase_memory.team import clone, memory_of
from tests.repository import Repository

pytestmark = pytest.mark.filterwarnings("ignore::stilltrue.errors.StilltrueWarning")

FILES = 3
STEPS = 70
SEEDS = int(os.environ.get("SHARING_SEEDS", "4"))
MARKER = "marmalade"
"""Stands only in private findings, and in code that git was never given."""
COMMON = "well known"
"""In the texts that several people store."""
ASIDE = re.compile(r" Ask desk \d+\.")
"""What reviewers remove from a text."""
QUICK_GIT = "[maintenance]\nauto = false\n[core]\nfsync = none\n[init]\ntemplateDir =\n"


class Person:
    def __init__(self, repository, memory, team):
        self.repository, self.memory, self.team = repository, memory, team
        self.random = team.random
        self.branches = ["main"]
        self.own, self.private = set(), set()
        self.forgot = set()
        self.saw_removed = set()
        self.no_longer_shown = set()
        """Those of them that no file has held since."""
        repository.write({"local.py": code("local", repr(MARKER)), ".env": f"KEY={MARKER}\n"})

    def store(self):
        n = self.random.randrange(FILES)
        aside = f" Ask desk {next(self.team.numbers)}." if self.random.random() < 0.6 else ""
        self._store(self._claim(f"work_{n}") + aside, file_path=f"m{n}.py")

    def store_what_others_do(self):
        n = self.random.randrange(FILES)
        text = f"`work_{n}` is {COMMON}."
        self.team.family.setdefault(self._store(text, file_path=f"m{n}.py"), text)

    def store_privately(self):
        old = self._any_finding() if self.random.random() < 0.5 else None
        text = self._claim(f"I like {MARKER}, and `work_0`", quote="")
        place = {"replaces": old["id"]} if old else {"file_path": "m0.py"}
        self.private.add(self.memory.store(text, private=True, **place))

    def store_on_ignored_code(self):
        mentioning = self._claim("`work_0` with `KEY` in `.env`", quote="")
        for text, path in ((self._claim("work_local"), "local.py"), (mentioning, "m0.py")):
            self.team.on_ignored_code.add(self._store(text, file_path=path))
        value = repr(f"{MARKER} {next(self.team.numbers)}")
        self.repository.write({"local.py": code("local", value)})

    def work_on_code_that_is_never_committed(self):
        n = self.random.randrange(FILES)
        self.repository.write({f"m{n}.py": code(n, repr(MARKER))})
        self.random.choice([self.store, self.confirm, self.correct])()
        self.repository.git("restore", f"m{n}.py")

    def confirm(self):
        if finding := self._any_finding():
            assert self.memory.confirm(finding["id"])["status"] == "fresh"

    def retype(self):
        if finding := self._any_finding():
            kind = self.random.choice(["bug", "gotcha"])
            self.memory.store(finding["content"], file_path=finding["file_path"], finding_type=kind)

    def correct(self):
        if finding := self._any_finding():
            self._store(self._claim(finding["symbols"][0]), replaces=finding["id"])

    def retire(self):
        if finding := self._any_finding("stale"):
            self.memory.retire(finding["id"])
            assert self.memory.get(finding["id"])["content"] == finding["content"]
            assert finding["id"] not in self.listed()
            self.team.ended.add(finding["id"])

    def forget(self):
        if finding := self._any_finding():
            self._forget(finding)
            if finding["status"] == "fresh":
                self.team.erased.add(finding["id"])

    def forget_on_an_abandoned_branch(self):
        """The team keeps the finding, since its code still stands."""
        self.share()
        if finding := self._any_finding("fresh"):
            with self.team.newcomer(self) as newcomer:
                before = listing_of(newcomer)
                self.repository.git("switch", "--detach")
                self.repository.write({finding["file_path"]: ""})
                self.repository.commit()
                self._forget(finding)
                self.repository.git("switch", "-")
                self.share()
                assert listing_of(newcomer).get(finding["id"]) == before.get(finding["id"])

    def review(self):
        """Remove an aside from a finding's text, in the files that are checked out."""
        if asides := sorted(set(ASIDE.findall("".join(self.folder().values())))):
            aside = self.random.choice(asides)
            for path, text in self.folder().items():
                if aside in text:
                    self.repository.edit(path, aside, "")
                    self.team.reviewed.add(os.path.basename(path).partition(".")[0])
            self.team.removed.add(aside)
            self.repository.commit()

    def edit(self):
        n = self.random.randrange(FILES)
        self.repository.write({f"m{n}.py": code(n, next(self.team.numbers))})
        self.repository.commit()

    def share(self, ids=None):
        before = self.folder()
        if not self.memory.share(ids):
            return
        assert self.memory.unshared() == []
        written = "".join(text for path, text in self.folder().items() if before.get(path) != text)
        assert MARKER not in written
        assert not self.saw_removed & set(ASIDE.findall(written))
        self.repository.commit()

    def share_the_rest(self):
        """Name what is left out, which private findings resist."""
        self.share()
        self.share(self.own | {record.id for record, _ in self.memory.sharing().left_out})

    def branch(self):
        if self.random.random() < 0.5:
            self.branches.append(f"branch-{next(self.team.numbers)}")
            self.repository.git("switch", "-c", self.branches[-1])
        else:
            self.repository.git("switch", self.random.choice(self.branches))

    def merge(self):
        self.take("merge", *self._any_branch())

    def squash(self):
        self.take("merge", *self._any_branch(), "--squash")
        self.repository.commit()

    def rebase(self):
        self.take("rebase", *self._any_branch())

    def take(self, command, other, branch, *options):
        """Only code and what a reviewer edited may conflict."""
        git = self.repository.git
        step = (command, *options, other.repository.git("rev-parse", branch))
        while step:
            try:
                git("-c", "core.editor=true", *step)
                step = None
            except subprocess.CalledProcessError:
                conflicts = git("diff", "--name-only", "--diff-filter=U").splitlines()
                assert conflicts
                for path in conflicts:
                    self._resolve(path)
                git("add", "--all")
                step = ("rebase", "--continue") if command == "rebase" else None
                if not step:
                    self.repository.commit()

    def look(self):
        """List the findings, as the next hook would, and note the reviewers' edits among them."""
        listing = {each.id: each.content for each in self.memory.review().listed()}
        assert not self.forgot & listing.keys()
        files = {path: text for path, text in self.folder().items() if path.endswith(".md")}
        for id in listing.keys() & self.team.reviewed:
            if any(id in path and text and not ASIDE.search(text) for path, text in files.items()):
                assert not ASIDE.search(listing[id])
                self.saw_removed.update(asides := ASIDE.findall(self.team.stored.get(id, "")))
                self.no_longer_shown.update(asides)
        self.no_longer_shown -= set(ASIDE.findall("".join(files.values())))
        assert not self.no_longer_shown & set(ASIDE.findall("".join(listing.values())))

    def current_branch(self):
        return self.repository.git("branch", "--show-current")

    def listed(self):
        return listing_of(self.memory)

    def folder(self):
        files = self.repository.root.glob(".stilltrue/*/*")
        return {str(file): file.read_text() for file in files}

    def _resolve(self, path):
        git = self.repository.git
        if path.startswith(".stilltrue"):
            assert os.path.basename(path).partition(".")[0] in self.team.reviewed
            shorter = min((git("show", f":{side}:{path}") for side in (2, 3)), key=len)
            self.repository.write({path: shorter and f"{shorter}\n".encode()})
        else:
            git("checkout", "--theirs", "--", path)

    def _claim(self, subject, quote="`"):
        return f"{quote}{subject}{quote} has trait {next(self.team.numbers)}."

    def _store(self, text, **place):
        id = self.memory.store(text, **place)
        self.own.add(id)
        self.team.stored[id] = text
        if earlier := place.get("replaces"):
            self.team.family[id] = self.team.family.setdefault(earlier, earlier)
        return id

    def _forget(self, finding):
        assert self.memory.forget(finding["id"])
        self.forgot.add(finding["id"])
        twins = (id for id, text in self.team.stored.items() if text == finding["content"])
        self.team.ended.update([finding["id"], *twins])

    def _any_finding(self, status=None):
        findings = [
            each
            for each in self.memory.list_all(evidence=False)
            if not each["private"] and each["id"] not in self.team.on_ignored_code
            if status in (None, each["status"])
        ]
        findings.sort(key=lambda finding: finding["content"])
        return self.random.choice(findings) if findings else None

    def _any_branch(self):
        other = self.random.choice(self.team.people)
        return other, self.random.choice(other.branches)


class Team:
    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count()
        self.people = []
        self.stored, self.family = {}, {}
        self.ended = set()
        """The ids that someone retired or forgot."""
        self.erased = set()
        """Those that were forgotten where their code stood, and so are gone for everyone."""
        self.reviewed, self.removed = set(), set()
        self.on_ignored_code = set()

    @contextmanager
    def newcomer(self, beside):
        with memory_of(beside.repository, ":memory:") as memory:
            yield memory


def code(n, value):
    return f"def work_{n}():\n    return {value}\n"


def listing_of(memory):
    findings = memory.list_all(evidence=False)
    return {f["id"]: (f["content"], f["finding_type"], f["status"]) for f in findings}


ACTIONS = {
    Person.store: 4,
    Person.store_what_others_do: 1.5,
    Person.store_privately: 1,
    Person.store_on_ignored_code: 0.5,
    Person.work_on_code_that_is_never_committed: 1.5,
    Person.confirm: 2,
    Person.retype: 1,
    Person.correct: 3,
    Person.retire: 1.5,
    Person.forget: 1,
    Person.forget_on_an_abandoned_branch: 0.5,
    Person.review: 2.5,
    Person.edit: 3,
    Person.share: 6,
    Person.branch: 2,
    Person.merge: 3,
    Person.squash: 1,
    Person.rebase: 2,
}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_clones_that_have_merged_everything_agree(tmp_path, monkeypatch, seed):
    (tmp_path / "gitconfig").write_text(QUICK_GIT)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    team, origin = Team(seed), Repository.create(tmp_path / "origin")
    origin.write({f"m{n}.py": code(n, "None") for n in range(FILES)})
    origin.write({".gitignore": "local.py\n.env\n"})
    origin.commit()
    with ExitStack() as stack:
        for name, repository in [(name, clone(origin, tmp_path / name)) for name in "abc"]:
            # They read each other's objects, since fetching would take most of the test's time.
            others = "".join(f"../../../{each}/.git/objects\n" for each in "abc" if each != name)
            repository.write({".git/objects/info/alternates": others})
            team.people.append(Person(repository, stack.enter_context(memory_of(repository)), team))
        for action in team.random.choices(list(ACTIONS), ACTIONS.values(), k=STEPS):
            action(person := team.random.choice(team.people))
            person.look()
        merge_everything(team.people)
        newcomer = stack.enter_context(team.newcomer(team.people[0]))
        assert_whole(team, newcomer)
        for person in team.people:
            assert_agrees(person, listing_of(newcomer))


def merge_everything(people):
    first = people[0]
    for person in people:
        person.share_the_rest()
    for person in people:
        for branch in person.branches:
            first.take("merge", person, branch)
    first.share_the_rest()
    for person in people[1:]:
        person.take("merge", first, first.current_branch())
        # Only a tombstone may have waited for the code on which its finding is outdated.
        if waiting := person.memory.sharing().written:
            assert all(record.is_forgotten for record in waiting)
            person.share()
            for other in people[: people.index(person)]:
                other.take("merge", person, person.current_branch())


def assert_agrees(person, listing):
    """Each sees what a newcomer does, but where they have a private word or forgot their copy."""
    team, own = person.team, person.listed()
    replaced = {each["id"] for id in person.private for each in person.memory.history(id)}
    apart = {team.family.get(id, id) for id in person.private | replaced | person.forgot}
    own, listing = (
        {
            id: row[:2] if id in team.on_ignored_code else row  # only its author can check that
            for id, row in each.items()
            if team.family.get(id, id) not in apart
        }
        for each in (own, listing)
    )
    assert own == listing


def assert_whole(team, memory):
    listing, files = listing_of(memory), "".join(team.people[0].folder().values())
    assert MARKER not in files
    assert not team.removed & set(ASIDE.findall(files))
    texts = [text for text, _, _ in listing.values()]
    assert len(texts) == len(set(texts))
    families = {}
    for id, text in team.stored.items():
        families.setdefault(team.family.get(id, id), set()).add(id)
        if id in team.erased:
            assert id not in listing
            assert COMMON in text or ASIDE.sub("", text) not in files
        elif id not in team.ended:
            assert ASIDE.sub("", memory.get(id)["content"]) == ASIDE.sub("", text)
    for first, family in families.items():
        applying = family & listing.keys()
        assert applying or family & team.ended
        assert len(applying) <= 1 or COMMON in first  # that text may be stored anew
