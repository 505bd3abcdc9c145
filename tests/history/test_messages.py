import pytest

from stilltrue.history.messages import (
    Description,
    describe,
    is_fix,
    is_routine,
    reason,
    tells_of_a_fix,
)

SQUASHED = """Cap the wait (#12)

<!-- Please describe your change -->
## Summary
A server can ask for a wait of years,
which overflows sleep.

- [x] I added tests
* fix typo
* Address review comments

Fixes #11
Signed-off-by: Ann Lee <ann@example.com>
Co-authored-by: Bo <bo@example.com>
"""


def test_paperwork_is_dropped():
    body = "A server can ask for a wait of years, which overflows sleep."
    assert describe(SQUASHED) == ("Cap the wait (#12)", body)


def test_a_merge_is_described_by_what_its_author_added():
    assert describe("Merge pull request #7 from ann/x\n\nCap it\n\nIt hung.") == (
        "Cap it (#7)",
        "It hung.",
    )
    assert describe("Merge branch 'main' into x\n\nConflicts:\n\ta.py") == ("", "")


def test_secrets_and_terminal_codes_are_not_passed_on():
    token = "ghp_" + "a1B2" * 9
    subject, body = describe(f"Use {token}\n\nIt was \x1b[2J {token}")
    assert token not in subject + body
    assert "\\x1b[2J" in body


def test_a_long_body_is_cut_to_its_cause():
    steps = " ".join(f"Step {n} of the work is listed here." for n in range(40))
    text = reason(describe(f"Cap\n\n{steps} It is capped because sleep overflows. {steps}"))
    assert len(text) <= 400
    assert "It is capped because sleep overflows." in text
    assert len(reason(describe("Cap\n\n" + "word " * 500))) <= 400


def test_a_reason_neither_repeats_the_subject_nor_lists_tests():
    message = """fix: cap the wait of retries (#12)

* Cap the wait of a retry
* A server can ask for years
* Add unit tests for `wait_for`
* test: cover the new maximum
* Update the tests, since they slept for a day
"""
    assert reason(describe(message)) == (
        "A server can ask for years. Update the tests, since they slept for a day"
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_squashed_steps_that_only_finish_a_change_do_not_make_it_a_fix(newline):
    steps = ["Accept any mapping", "Fix the type of Extensions", "Copy it, since callers reuse it"]
    message = "Loosen extensions (#9)" + "".join(f"\n\n* {step}" for step in steps)
    description = describe(message.replace("\n", newline))
    assert description.body == f"{steps[0]}\n{steps[2]}"
    assert not is_fix(description)


def test_a_pull_requests_number_does_not_make_a_repeat_new():
    assert reason(Description("Fix the slow upload", "Fix the slow upload (#627)")) == ""


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Fix a crash on empty input", True),
        ("Close the socket\n\nOtherwise it leaks.", True),
        ("fix: keep the comments of a file that is saved again", True),
        ("Ensure reap does not enter an infinite loop", True),
        ("Fix typo", False),
        ("docs: fix the example", False),
        ("Add a prefix option", False),
    ],
)
def test_fixes(message, expected):
    assert is_fix(describe(message)) == tells_of_a_fix(message) == expected


@pytest.mark.parametrize(
    ("author", "subject", "expected"),
    [
        ("dependabot[bot]", "Bump left-pad from 1 to 2", True),
        ("Ann", "Release 2.1.0 (#4)", True),
        ("Ann", "chore(release): v1.2.3", True),
        ("Ann", "Bump version", True),
        ("Ann", "Release the lock before waiting", False),
        ("copilot-swe-agent[bot]", "Fix the race", False),
    ],
)
def test_releases_and_updating_bots(author, subject, expected):
    assert is_routine(author, subject) == expected
