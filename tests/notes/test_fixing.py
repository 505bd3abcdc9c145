import os
import random

import pytest

from stilltrue.notes.fixing import apply_fixes
from stilltrue.notes.linter import run_linter

BODY = "(rows):\n    kept = [row for row in rows if row.price > 0]\n    return sorted(kept)\n"
CODE = {
    "src/old/cart.py": "CART = 1\n",
    "src/tax.py": f"def load_all{BODY}",
    "src/my café.txt": "menu\n",
    "vendored/src/old/cart.py": "OTHER = 2\n",
}
REWRITTEN = [
    ("See `src/old/cart.py`.", "See `lib/new/cart.py`."),
    ("Edit ./src/old/cart.py:12, twice", "Edit ./lib/new/cart.py:12, twice"),
    ("[src/old/cart.py](src/old/cart.py#L1)", "[lib/new/cart.py](lib/new/cart.py#L1)"),
    ("[Menu](src/my%20caf%C3%A9.txt)", "[Menu](lib/menu.txt)"),
    ("`src\\old\\cart.py`", "`lib\\new\\cart.py`"),
    ("`src/old/*.py` é 日本", "`lib/new/*.py` é 日本"),
    ("`$CLAUDE_PROJECT_DIR/src/old/`", "`$CLAUDE_PROJECT_DIR/lib/new/`"),
    ("Call `load_all(rows)`\tor `tax.load_all`  ", "Call `read_all(rows)`\tor `tax.read_all`  "),
    ("`load_all` is quick. We removed `load_all`.", "`read_all` is quick. We removed `load_all`."),
]
KEPT = [
    "`vendored/src/old/cart.py` and `load_all_rows`",
    "https://example.com/src/old/cart.py",
    "~~`src/old/cart.py`~~",
    "`src/old/cart.py` <!-- stilltrue: ignore -->",
    "Do not use `load_all`.",
]


def fix(project):
    return list(apply_fixes(run_linter(project.root)))


def refactor(project):
    project.delete("src/old/cart.py")
    project.delete("src/my café.txt")
    project.write({"lib/new/cart.py": "CART = 1\n", "lib/menu.txt": "menu\n"})
    project.write({"src/tax.py": f"def read_all{BODY}"})


@pytest.mark.parametrize("seed", range(8))
def test_a_fix_changes_the_references_and_no_other_byte(project, seed):
    pick = random.Random(seed)
    pairs = [*REWRITTEN, *((line, line) for line in KEPT)]
    pairs = pick.sample(pairs, len(pairs))
    endings = pick.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
    before = after = pick.choice(["", "\ufeff"])
    for number, (old, new) in enumerate(pairs, 1):
        start, end = pick.choice(["", "- ", "> ", "# "]), pick.choice(endings) * 2
        end = pick.choice(["", end]) if number == len(pairs) else end
        before, after = before + start + old + end, after + start + new + end
    file, link, twin = (project.root / name for name in ("AGENTS.md", "CLAUDE.md", "twin.md"))
    file.write_bytes(before.encode())
    file.chmod(pick.choice([0o600, 0o644, 0o755]))
    link.symlink_to(file.name)
    os.link(file, twin)
    mode = file.stat().st_mode
    project.save(CODE)
    refactor(project)
    if seed % 2:
        project.save()

    assert fix(project)
    assert file.read_bytes() == twin.read_bytes() == after.encode()
    assert link.is_symlink()
    assert file.stat().st_mode == mode
    assert project.alarms() == []
    assert fix(project) == []


def test_a_link_stays_relative_to_its_file(project):
    text = "[a](../src/old/cart.py), [b](old/cart.py), [c][d], `old/cart.py`\n\n[d]: /src/old/\n"
    project.save({**CODE, "src/AGENTS.md": text})
    refactor(project)
    fix(project)
    assert (project.root / "src/AGENTS.md").read_text() == (
        "[a](../lib/new/cart.py), [b](../lib/new/cart.py), [c][d], `../lib/new/cart.py`\n\n"
        "[d]: /lib/new/\n"
    )


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("`a/x.py`", {"a/x.py": "X = 1\n"}, {"b/x.py": "X = 1\n", "c/x.py": "X = 1\n"}),
        ("`a/x.py`", {"a/x.py": ""}, {"b/y.py": ""}),
        ("`a/x.py`", {"a/x.py": "X = 1\n"}, {"b c/x.py": "X = 1\n"}),
        ("`a/b/`", {"a/b/x": "x", "a/b/y": "y"}, {"c/x": "x", "d/y": "y"}),
        ("`load_all`", {"a.py": f"def load_all{BODY}"}, {"a.py": f"def a_1{BODY}def a_2{BODY}"}),
        (
            "`load_all`",
            {"a.py": f"def load_all{BODY}"},
            {"a.py": f"def drop_all{BODY.replace('> 0', '< 9')}"},
        ),
    ],
    ids=["copied twice", "empty", "needs quotes", "split folder", "two twins", "other code"],
)
def test_a_doubtful_successor_is_reported_and_not_written(project, text, before, after):
    project.save({**before, "AGENTS.md": text})
    project.git("rm", "--", *before)
    project.save(after)
    assert fix(project) == []
    assert [status for _, status, _ in project.alarms()] == ["stale"]
