import json
import subprocess
import sys

import pytest

from stilltrue.errors import InvalidInputError
from stilltrue.freshness import judge
from stilltrue.freshness.anchoring.capture import anchor
from stilltrue.freshness.sharing.foreign import checked_sets
from stilltrue.freshness.sharing.screening import Screen
from stilltrue.freshness.stored.anchor import anchors_of, merged
from stilltrue.freshness.stored.lookup_keys import keys_of_file, keys_of_finding
from stilltrue.languages import registry
from tests.freshness.golden import FILES, FINDINGS, format_1_sets, in_version_1

CHARGE = "def charge_card(card):\n    return card.pay(1)\n"


def without_uses(fields):
    return {key: it for key, it in fields.items() if key not in ("uses", "digests", "resolver")}


def hashes_used(fields):
    return {tuple(use[:3]) for use in fields.get("uses", {}).values() if use[2]}


def test_whole_anchors_are_those_of_the_first_release(repo, look):
    repo.write(FILES)
    made = {text: anchor(look(), text, path) for text, path in FINDINGS}
    goldens = format_1_sets()
    del goldens["`max_depth` is fixed"]  # a new anchor on Rust may be made with a grammar
    del goldens["`max_surge` must stay below the replicas"]  # and one on YAML rests on keys
    for text, golden in goldens.items():
        assert made[text]["version"] == 2
        anchors = in_version_1(made[text])["anchors"]
        assert list(map(without_uses, anchors)) == list(map(without_uses, golden["anchors"]))
        for new, old in zip(anchors, golden["anchors"], strict=True):
            assert hashes_used(new) >= hashes_used(old)
    schemes = {each.path: each.scheme for stored in made.values() for each in anchors_of(stored)}
    assert [schemes[path] for path in ("shop/cart.py", "web/api.ts", "store/store.go")] == [
        "python/1",
        "typescript/1",
        "go/1",
    ]
    assert schemes["deploy.yml"] == "keys/1"


def test_the_first_releases_anchors_are_fresh_when_every_file_must_be_parsed(repo, look):
    repo.write(FILES)
    repo.write({path: repo.read(path) + "\n" for path in FILES})
    statuses = {text: judge(look(), [each]).status for text, each in format_1_sets().items()}
    assert statuses.pop("It is generated") == "unverified"
    assert set(statuses.values()) == {"fresh"}


@pytest.mark.parametrize("spelling", [dict, in_version_1])
def test_a_text_anchor_stays_text_when_its_file_gets_a_grammar(repo, look, monkeypatch, spelling):
    code = "function max_depth() {\n  return 4\n}\n// of the tree\n"
    repo.write({"a.later": code, "copy.js": code})
    sets = [spelling(anchor(look(), "`max_depth` is fixed", "a.later"))]
    grammar = registry.language_of("a.ts")._replace(extensions=("later",))
    monkeypatch.setitem(registry._BY_EXTENSION, "later", grammar)

    new = anchor(look(), "`max_depth` is fixed", "a.later")
    assert [(each.symbol, each.scheme) for each in anchors_of(new)] == [
        ("max_depth", "typescript/1")
    ]

    def verdict():
        return judge(look(), sets)[:2]

    repo.write({"a.later": code + "\n"})
    assert verdict() == ("fresh", "")
    repo.write({"a.later": code.replace("tree", "heap")})
    assert verdict() == ("suspect", "a.later changed, though in no line that the finding names")
    repo.write({"a.later": code.replace("()", "(n)")})
    assert verdict() == ("stale", "a.later changed in lines that hold `max_depth`")
    repo.delete("a.later")
    assert verdict() == ("stale", "a.later is gone")
    repo.write({"b.later": code})
    assert verdict() == ("fresh", "the file moved from a.later to b.later")
    keys = {key for key, _ in keys_of_finding("a.later", sets)}
    assert keys & keys_of_file(look().tree, "b.later")


@pytest.fixture
def stored(repo, look):
    repo.write({"pay.py": CHARGE})
    return anchor(look(), "charge_card is not idempotent", "pay.py")


def test_unknown_keys_pass_through(repo, look, memory, stored, tmp_path):
    stored["anchors"][0]["literals"] = {"1": [2]}
    stored["commit"] = "abc"
    assert merged([stored], checked_sets([Screen(look()).for_git(stored)])) == [stored]
    file = tmp_path / "findings.jsonl"
    file.write_text(json.dumps({"content": "It pays", "file_path": "pay.py", "anchors": [stored]}))
    memory.import_file(file)
    repo.write({"pay.py": f"# Payments\n{CHARGE}"})
    assert [each["status"] for each in memory.list_all()] == ["fresh"]
    memory.export_file(tmp_path / "again.jsonl")
    assert json.loads((tmp_path / "again.jsonl").read_text())["anchors"] == [stored]


@pytest.mark.parametrize(
    "unknown",
    [
        {"scheme": "python/2", "uses": ["another", "shape"]},
        {"scheme": "cobol/1"},
        {"kind": "macro"},
    ],
)
def test_an_unknown_scheme_or_kind_makes_only_that_anchor_unverified(repo, look, stored, unknown):
    stored["anchors"].append({**stored["anchors"][0], "path": "other.py", **unknown})
    assert checked_sets([stored]) == [stored]
    assert Screen(look()).for_git(stored)["anchors"][1]["fingerprint"] == "withheld"
    verdict = judge(look(), [stored])
    assert verdict.status == "unverified"
    assert verdict.reason.endswith("which is unknown here: upgrade stilltrue")
    assert [(each["path"], each["line"]) for each in verdict.places] == [
        ("pay.py", 1),
        ("other.py", None),
    ]
    repo.edit("pay.py", "1", "2")
    assert judge(look(), [stored])[:2] == ("stale", "charge_card changed")


def test_a_finding_confirmed_by_a_later_release_is_not_called_stale(repo, look, stored):
    repo.edit("pay.py", "1", "2")
    confirmed = anchor(look(), "charge_card is not idempotent", "pay.py")
    confirmed["anchors"][0]["scheme"] = "python/2"
    assert judge(look(), [stored, confirmed]).status == "unverified"
    assert judge(look(), [confirmed, stored]).status == "stale"


@pytest.mark.parametrize(
    "damage",
    [
        {"path": None},
        {"path": "a\0"},
        {"kind": []},
        {"scheme": None},
        {"lines": [1]},
        {"uses": {"a": ["b"]}},
        {"members": []},
        {"named": {"a": 1}},
        {"digests": "abc"},
        {"twins": 3},
        {"source": 3},
        {"packed": []},
        {"packed": {"members": "no-hash"}},
        {"packed": {"files": {"a.py": [1, {}]}}},
    ],
)
def test_a_damaged_anchor_is_unverified_or_refused(look, stored, damage):
    stored["anchors"][0].update(damage)
    verdict = judge(look(), merged([stored, stored]))
    assert verdict.status == "unverified"
    assert "is damaged" in verdict.reason
    with pytest.raises(InvalidInputError, match="anchors"):
        checked_sets([stored])


def test_confirming_anchors_the_same_definition_in_a_known_scheme(memory, stored, tmp_path):
    stored["anchors"][0]["scheme"] = "python/2"
    file = tmp_path / "findings.jsonl"
    file.write_text(json.dumps({"content": "It pays", "file_path": "pay.py", "anchors": [stored]}))
    memory.import_file(file)
    (finding,) = memory.list_all()
    confirmed = memory.confirm(finding["id"])
    assert (confirmed["status"], confirmed["symbols"]) == ("fresh", ["charge_card"])


def test_loading_sets_imports_nothing_slow():
    code = "import sys, stilltrue.freshness.sharing.foreign; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "stilltrue.freshness.sharing.foreign" in modules
    assert not {"pydantic", "tree_sitter"}.intersection(modules)
