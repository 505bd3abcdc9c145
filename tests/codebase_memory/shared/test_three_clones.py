"""Three people work at random, with real git. Nothing conflicts, is lost or comes back."""

import random
import subprocess
from contextlib import ExitStack
from itertools import count

import pytest

from tests.codebase_memory.team import clone, memory_of
from tests.repository import Repository

FILES = 3
STEPS = 70


class Person:
    def __init__(self, repository, memory, team):
        self.repository, self.memory, self.team = repository, memory, team
        self.random = team.random
        self.branches = ["main"]
        self.forgot = set()

    def store(self):
        n = self.random.randrange(FILES)
        text = f"`work_{n}` has trait {next(self.team.numbers)}."
        self.team.stored[self.memory.store(text, file_path=f"m{n}.py")] = text

    def confirm(self):
        if finding := self._any_finding():
            assert self.memory.confirm(finding["id"])["status"] == "fresh"

    def retype(self):
        if finding := self._any_finding():
            kind = self.random.choice(["bug", "gotcha"])
            self.memory.store(finding["content"], file_path=finding["file_path"], finding_type=kind)

    def correct(self):
        if finding := self._any_finding():
            text = f"`{finding['symbols'][0]}` has trait {next(self.team.numbers)}."
            id = self.memory.store(text, replaces=finding["id"])
            self.team.stored[id] = text
            self.team.family[id] = self.team.family.setdefault(finding["id"], finding["id"])

    def forget(self):
        if finding := self._any_finding():
            assert self.memory.forget(finding["id"])
            self.forgot.add(finding["id"])

    def edit(self):
        n = self.random.randrange(FILES)
        self.repository.write({f"m{n}.py": code(n, next(self.team.numbers))})
        self.repository.commit()

    def share(self):
        self.memory.share()
        assert self.memory.unshared() == []
        self.repository.commit()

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
        """Only code may conflict. That is settled by taking one side, which leaves `.stilltrue`."""
        git = self.repository.git
        git("fetch", other.repository.root, branch)
        step = (command, *options, "FETCH_HEAD")
        while step:
            try:
                git("-c", "core.editor=true", *step)
                step = None
            except subprocess.CalledProcessError:
                conflicts = git("diff", "--name-only", "--diff-filter=U").splitlines()
                assert conflicts
                assert not any(path.startswith(".stilltrue") for path in conflicts)
                git("checkout", "--theirs", "--", *conflicts)
                git("add", "--all")
                step = ("rebase", "--continue") if command == "rebase" else None
                if not step:
                    self.repository.commit()

    def listed(self):
        findings = self.memory.list_all()
        return {f["id"]: (f["content"], f["finding_type"], f["status"]) for f in findings}

    def _any_finding(self):
        findings = sorted(self.memory.list_all(), key=lambda finding: finding["content"])
        return self.random.choice(findings) if findings else None

    def _any_branch(self):
        other = self.random.choice(self.team.people)
        return other, self.random.choice(other.branches)


class Team:
    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count()
        self.people, self.stored, self.family = [], {}, {}


def code(n, value):
    return f"def work_{n}():\n    return {value}\n"


ACTIONS = {
    Person.store: 4,
    Person.confirm: 2,
    Person.retype: 1,
    Person.correct: 4,
    Person.forget: 1.5,
    Person.edit: 3,
    Person.share: 5,
    Person.branch: 2,
    Person.merge: 3,
    Person.squash: 1,
    Person.rebase: 2,
}


@pytest.mark.parametrize("seed", range(4))
def test_clones_that_have_merged_everything_agree(tmp_path, seed):
    team, origin = Team(seed), Repository.create(tmp_path / "origin")
    origin.write({f"m{n}.py": code(n, "None") for n in range(FILES)})
    origin.commit()
    with ExitStack() as stack:
        for name in "abc":
            repository = clone(origin, tmp_path / name)
            team.people.append(Person(repository, stack.enter_context(memory_of(repository)), team))
        for action in team.random.choices(list(ACTIONS), ACTIONS.values(), k=STEPS):
            action(person := team.random.choice(team.people))
            assert not person.forgot & person.listed().keys()
        merge_everything(team.people)
        newcomer = stack.enter_context(memory_of(team.people[0].repository, tmp_path / "new.db"))
        listings = [person.listed() for person in team.people]
        assert listings == [Person(None, newcomer, team).listed()] * 3
        assert_whole(team, newcomer, listings[0])


def merge_everything(people):
    first = people[0]
    for person in people:
        person.share()
    for person in people:
        for branch in person.branches:
            first.take("merge", person, branch)
    first.share()
    for person in people[1:]:
        person.take("merge", first, first.repository.git("branch", "--show-current"))
        assert person.memory.share() == []


def assert_whole(team, memory, listing):
    forgotten = set().union(*(person.forgot for person in team.people))
    files = "".join(file.read_text() for file in memory.root.glob(".stilltrue/findings/*"))
    families = {}
    for id, text in team.stored.items():
        families.setdefault(team.family.get(id, id), set()).add(id)
        if id in forgotten:
            assert id not in listing
            assert text not in files
        else:
            assert memory.get(id)["content"] == text
    for family in families.values():
        applying = family & listing.keys()
        assert len(applying) == 1 or (not applying and family & forgotten)
