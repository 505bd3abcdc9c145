import random

import pytest

from stilltrue.notes.references import references_of
from stilltrue.notes.statements import statements_of


def paths_in(text):
    found = (reference for each in statements_of(text) for reference in references_of(each))
    return [reference.text for reference in found if reference.kind == "path"]


@pytest.mark.parametrize(
    "text",
    [
        "`a.py` has been removed. Use `b.py`.",
        "Do not\nuse `a.py`. Use `b.py`.",
        "We no longer have `a.py`! Use `b.py`.",
        "The retired `a.py` is slow.\n\nUse `b.py`.",
        "Use `b.py` instead\nof running `a.py` or `c.py`.",
        "Rather than `a.py`, run `b.py`.",
        "It is (not `a.py`) `b.py`.",
        "- [x] Delete `a.py`\n- [ ] Test `b.py`",
        "~~`a.py`~~ `b.py`",
        "- ❌ `a.py`\n- ✅ `b.py`",
        "These were deleted:\n\n- `a.py`\n\nUse `b.py`.",
        "**Bad:**\n\n```sh\nrun a.py\n```\n\n**Good:**\n\n```sh\nrun b.py\n```",
        "```sh\n# Wrong\nrun a.py\n# Correct\nrun b.py\n```",
        "| Old | New |\n|---|---|\n| `a.py` | `b.py` |",
        "## Changelog\n\n### May\n\n`a.py`\n\n## Layout\n\n`b.py`",
        "```\n$ run b.py\nwrote a.py\n```",
        "# Shop 2.0 Migration Guide\n\n`a.py`\n\n# Layout\n\n`b.py`",
        "<!-- `a.py` -->\n\n`b.py`",
    ],
)
def test_what_is_named_as_gone_or_bad_is_left_out(text):
    assert paths_in(text) == ["b.py"]


@pytest.mark.parametrize(
    "text",
    [
        "Legacy transport is in `b.py`.",
        "Never edit `b.py` by hand.",
        "Instead of guessing use `b.py`.",
        "Raise rather than print in `b.py`.",
        "`b.py` removes expired rows.",
        "## Database migrations\n\n`b.py`",
        "## Before you commit\n\n```sh\n# Before pushing\nrun b.py\n```",
        "Write `<!-- stilltrue: ignore-file -->` in `b.py`.",
    ],
)
def test_words_that_only_resemble_that_are_kept(text):
    assert paths_in(text) == ["b.py"]


@pytest.mark.parametrize(
    "text",
    [
        "- `a.py` <!-- stilltrue: ignore -->\n- `b.py`",
        "<!-- stilltrue: ignore -->\n- `a.py`\n- `b.py`",
        "<!-- stilltrue: ignore, since it is generated -->\n\nSee\n`a.py`.\n\n`b.py`",
        "<!-- stilltrue: ignore --> `a.py`\n\n`b.py`",
        "<!-- stilltrue: ignore -->\n```\nrun a.py\n```\n`b.py`",
        "```sh\nrun a.py  # stilltrue: ignore\nrun b.py\n```",
        "| x |\n|---|\n| `a.py` | <!-- stilltrue: ignore -->\n| `b.py` |",
        "| x |\n|---|\n| `a.py` <!-- stilltrue: ignore --> |\n| `b.py` |",
        "<!-- stilltrue: ignore-start -->\na.py\n\nc.py\n<!-- stilltrue: ignore-end -->\nb.py",
    ],
)
def test_a_comment_exempts_a_statement(text):
    assert paths_in(text) == ["b.py"]


def test_a_comment_exempts_a_file():
    assert paths_in("`a.py`\n\n<!-- stilltrue: ignore-file -->\n") == []


def test_any_text_gives_statements_on_its_own_lines():
    pieces = [
        *("`", "```", "\n", "\n\n", "---\n", "| ", "|---|", "- ", "> ", "# ", "    ", "<a>", "\\"),
        *("<!--", "-->", "stilltrue: ignore", "[", "](", ")", "├── ", "a/b.py", "A.b(", "../"),
        *("\f", "\u2028", "é", "Go 1.2", "make x", "~~", "*", "%00", ". "),
    ]
    for seed in range(500):
        text = "".join(random.Random(seed).choices(pieces, k=40))
        for statement in statements_of(text):
            assert 1 <= statement.line <= statement.end_line <= text.count("\n") + 1, seed
            assert all(reference.written for reference in references_of(statement)), seed


def test_wrapping_changes_no_reference():
    text = (
        "Use `run tests/a.py --all` with React 18 and `make check`. The old `b.py` is slow. "
        "Names such as `load_all(path, mode)` are in [the guide](docs/c.md)."
    )

    def references(text):
        return [reference for each in statements_of(text) for reference in references_of(each)]

    expected = references(text)
    assert len(expected) == 5
    for seed in range(50):
        chance = random.Random(seed)
        assert references("".join(word + chance.choice(" \n") for word in text.split())) == expected
