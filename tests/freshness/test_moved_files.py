import pytest

from stilltrue.checkout import Checkout
from stilltrue.freshness.relocating.moved_files import moved_to


def script(kept):
    return "".join(f"echo {'old' if n < kept else 'NEW'} step {n:02} of it\n" for n in range(20))


@pytest.mark.parametrize("stage", ["edited", "staged", "committed"])
@pytest.mark.parametrize("home", ["release.sh", "bin/deploy.sh"])
@pytest.mark.parametrize(("kept", "is_followed"), [(9, True), (6, False)])
def test_one_threshold_holds_at_every_stage(repo, stage, home, kept, is_followed):
    repo.write({"deploy.sh": script(20)})
    repo.commit()
    repo.delete("deploy.sh")
    repo.write({home: script(kept)})
    if stage == "staged":
        repo.git("add", "--all")
    if stage == "committed":
        repo.commit()
    expected = {"deploy.sh": home} if is_followed else {}
    assert moved_to(Checkout(repo.root), ["deploy.sh"]) == expected


def test_a_committed_move_is_followed_into_the_work_tree(repo):
    repo.write({"a.sh": script(20)})
    repo.commit()
    repo.move("a.sh", "b.sh")
    repo.commit()
    for old, new in (("b.sh", "c.sh"), ("c.sh", "d.sh")):
        repo.move(old, new)
        assert moved_to(Checkout(repo.root), ["a.sh"]) == {"a.sh": new}
    repo.write({"d.sh": script(0)})
    assert moved_to(Checkout(repo.root), ["a.sh"]) == {}
