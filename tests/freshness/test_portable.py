import json
import random

import pytest

from stilltrue.checkout import Checkout
from stilltrue.errors import StilltrueWarning
from stilltrue.freshness import Code, Snapshot, judge
from stilltrue.freshness.anchoring.capture import anchor
from stilltrue.freshness.reading import history
from stilltrue.freshness.reading.source import source_then
from stilltrue.freshness.sharing.foreign import checked_sets
from stilltrue.freshness.sharing.portable import code_differs
from stilltrue.freshness.sharing.screening import Screen
from stilltrue.freshness.stored.anchor import anchors_of, merged, set_key
from stilltrue.freshness.stored.packing import packed, unpacked
from tests.freshness.golden import FILES, FINDINGS, in_version_1

PAY = """\
from fees import fee_of

def charge_card(card):
    return card.pay(fee_of(card) + 1)

def refund_card(card):
    return card.undo(2)
"""
FEES = "def fee_of(card):\n    return 3\n\ndef tax_of(card):\n    return 4\n"
TEXT = "charge_card is not idempotent"


def shared(snapshot, stored):
    """The set as a teammate gets it."""
    (loaded,) = checked_sets(json.loads(json.dumps([Screen(snapshot).for_git(stored)])))
    return loaded


def judged(snapshot, sets):
    """The verdict without the anchors that it carries, which differ in what source they keep."""
    return judge(snapshot, sets)._replace(parts=())


def test_every_form_of_a_set_is_the_same_set(repo, look):
    repo.write(FILES)
    repo.commit()
    keys = set()
    for text, path in FINDINGS:
        full = anchor(look(), text, path)
        short, old = Screen(look()).for_git(full), in_version_1(full)
        assert not {"source", "uses", "members", "digests"} & set(short["anchors"][0])
        for form in (short, old, shared(look(), full), shared(look(), old)):
            assert set_key(form) == set_key({**full, "at": "later"})
            assert merged([full], checked_sets([form])) == [full]
        assert merged([old], [shared(look(), full)]) == [old]
        keys.add(set_key(full))
    assert len(keys) == len(FINDINGS)


def test_merging_keeps_the_source_and_the_latest_time(repo, look):
    repo.write({"pay.py": PAY})
    repo.commit()
    full = anchor(look(), TEXT, "pay.py")
    later = {**shared(look(), full), "at": "2999"}
    assert merged([later], [full]) == merged([full], [later]) == [{**full, "at": "2999"}]


def test_a_compact_set_gets_the_verdict_and_diff_of_the_full_one(repo, look):
    repo.write(FILES)
    repo.commit()
    sets = [anchor(look(), text, path) for text, path in FINDINGS]
    pairs = [(each, shared(look(), each)) for each in sets]
    generator, statuses = random.Random(10), set()
    for path in FILES:
        text = repo.read(path)
        lines = text.splitlines(keepends=True)
        del lines[generator.choice([row for row, line in enumerate(lines) if line.strip()])]
        repo.write({path: "".join(lines)})
        snapshot = look()
        for full, short in pairs:
            verdict = judged(snapshot, [full])
            assert judged(snapshot, [short]) == verdict
            statuses.add((verdict.status, bool(verdict.diff)))
        repo.write({path: text})
    assert statuses >= {("fresh", False), ("suspect", False), ("stale", True)}


def test_packing_loses_nothing_whatever_the_names():
    generator = random.Random(10)

    def name():
        return "".join(generator.choices("aaabbb..:= *é", k=generator.randrange(4)))

    count = 0
    for _ in range(2000):
        uses = {name(): [name(), name(), name(), name()]}
        fields = {"path": "a", "members": {name(): "1f", name(): "2e"}, "uses": uses}
        count += "packed" in packed(fields)
        assert unpacked(json.loads(json.dumps(packed(fields)))) == fields
    assert 100 < count < 2000


@pytest.fixture
def stored(repo, look):
    repo.write({"pay.py": PAY, "fees.py": FEES})
    repo.git("add", "--all")
    return anchor(look(), TEXT, "pay.py")


def test_code_is_hashed_only_if_git_has_it(repo, look, stored):
    repo.write({"pay.py": PAY.replace("+ 1", "+ 5")})
    repo.commit()
    assert anchors_of(shared(look(), stored))[0].fingerprint == "outdated"
    assert judge(look(), [shared(look(), stored)]).status == "stale"
    repo.write({"pay.py": PAY})
    repo.commit()
    repo.delete("pay.py")
    assert set_key(shared(look(), stored)) == set_key(stored)


def test_the_diff_survives_a_squash_that_changed_the_rest_of_the_file(repo, look, stored):
    short = shared(look(), stored)
    repo.commit()
    repo.write({"pay.py": PAY.replace("undo", "revert").replace("\n", "\r\n").encode()})
    repo.git("commit", "--all", "--amend", "--message=Squashed")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--prune=now")
    repo.edit("pay.py", "+ 1", "+ 5")
    repo.commit()
    assert "-    return card.pay(fee_of(card) + 1)" in judged(look(), [short]).diff


def test_without_history_there_is_no_diff_until_the_code_is_committed(repo, look, stored):
    short = shared(look(), stored)
    repo.edit("pay.py", "+ 1", "+ 5")
    assert judged(look(), [short]) == judged(look(), [stored])._replace(diff="")
    repo.write({"pay.py": PAY})
    repo.commit()
    repo.edit("pay.py", "+ 1", "+ 5")
    assert judged(look(), [short]) == judged(look(), [stored])


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_clone_without_the_old_code_has_no_diff(repo, look, stored, tmp_path, option):
    short = shared(look(), stored)
    repo.commit()
    repo.edit("pay.py", "+ 1", "+ 5")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", option, repo.root.as_uri(), tmp_path / "clone")
    with pytest.warns(StilltrueWarning, match="may lack a diff"):
        verdict = judged(Snapshot(Code(Checkout(tmp_path / "clone"))), [short])
    assert verdict == judged(look(), [stored])._replace(diff="")


def test_moved_and_edited_code_is_followed_from_a_compact_set(repo, look, stored):
    short = shared(look(), stored)
    repo.commit()
    repo.move("pay.py", "billing.py")
    repo.edit("billing.py", "+ 1", "+ 5")
    assert judged(look(), [short]).places[0]["path"] == "billing.py"


def test_recovered_source_is_redacted_in_a_project_below_the_top(repo):
    def look():
        return Snapshot(Code(Checkout(repo.root / "app")))

    repo.write({"app/pay é[1].py": PAY.replace("+ 1", '+ pay(password="swordfish")')})
    repo.git("add", "--all")
    (short,) = anchors_of(shared(look(), anchor(look(), TEXT, "pay é[1].py")))
    repo.commit()
    assert source_then(look(), short).endswith('password="[REDACTED]"))')


@pytest.mark.parametrize("is_committed", [True, False])
def test_history_is_searched_once(repo, look, stored, monkeypatch, is_committed):
    (short,) = anchors_of(shared(look(), stored))
    repo.write({} if is_committed else {"pay.py": ""})
    repo.commit()
    first = source_then(look(), short)
    assert bool(first) == is_committed
    monkeypatch.delattr(history, "versions")
    assert source_then(look(), short) == first


@pytest.mark.parametrize(
    ("edit", "text", "path", "expected"),
    [
        (None, TEXT, "pay.py", False),
        (("pay.py", "+ 1", "+ 5"), TEXT, "pay.py", True),
        (("pay.py", "+ 1", "+ 1  "), TEXT, "pay.py", False),
        (("pay.py", "undo", "revert"), TEXT, "pay.py", False),
        (("pay.py", "from fees", "from elsewhere"), TEXT, "pay.py", True),
        (("pay.py", "charge_card", "bill_card"), "bill_card pays", "pay.py", True),
        (("fees.py", "3", "5"), TEXT, "pay.py", True),
        (("fees.py", "4", "5"), TEXT, "pay.py", False),
        (("fees.py", "3", "5"), "fee_of is flat", "fees.py", True),
        (("fees.py", "4", "5"), "fee_of is flat", "fees.py", False),
        (None, "It all pays", "pay.py", False),
        (("pay.py", "+ 1", "+ 5"), "It all pays", "pay.py", True),
        (("pay.py", "+ 1", "+ 5"), "Nothing in common", "", False),
    ],
)
def test_code_differs(repo, look, stored, edit, text, path, expected):
    if edit:
        repo.edit(*edit)
    new = anchor(look(), text, path)
    assert code_differs([stored], [new]) is expected
    assert code_differs([in_version_1(stored)], [Screen(look()).for_git(new)]) is expected


def test_confirming_a_correction_later_does_not_make_the_original_outdated(repo, look, stored):
    correction = anchor(look(), "charge_card is idempotent", "pay.py")
    repo.edit("pay.py", "+ 1", "+ 5")
    confirmed = anchor(look(), "charge_card is idempotent", "pay.py")
    assert not code_differs([stored], [correction, confirmed])
    assert not code_differs([stored, confirmed], [confirmed])
    assert not code_differs([], [confirmed])
