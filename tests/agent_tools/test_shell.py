import random

import pytest

from stilltrue.agent_tools.briefing import WHOLE_FILE
from stilltrue.agent_tools.prompts import mentions
from stilltrue.agent_tools.shell import parse


@pytest.fixture
def reads(repo):
    repo.write({"a.py": "", "b c.py": "", "src/d.py": "", "src/e.py": ""})

    def files_and_lines(command):
        found = ((f, read.lines) for read in parse(command).reads for f in read.files(repo.root))
        return {file.relative_to(repo.root).as_posix(): lines for file, lines in found}

    return files_and_lines


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat a.py 'b c.py' missing.py src", {"a.py": WHOLE_FILE, "b c.py": WHOLE_FILE}),
        ("cat -n a.py 2>/dev/null || echo none", {"a.py": WHOLE_FILE}),
        ("ls\ncat < a.py 2>&1", {"a.py": WHOLE_FILE}),
        ("LC_ALL=C cat a.py", {"a.py": WHOLE_FILE}),
        ("sed -n '10,40p' a.py", {"a.py": range(10, 41)}),
        ("sed -n '7,$p' a.py", {"a.py": range(7, WHOLE_FILE.stop)}),
        ("nl -ba a.py | sed -n 5,6p", {"a.py": range(5, 7)}),
        ("cat a.py; git log | head -3", {"a.py": WHOLE_FILE}),
        ("head a.py && head -n 50 src/d.py", {"a.py": range(1, 11), "src/d.py": range(1, 51)}),
        ("tail -n +30 a.py", {"a.py": range(30, WHOLE_FILE.stop)}),
        ("tail -n +30 a.py | head -5", {"a.py": range(30, 35)}),
        ("cd src && cat d.py", {"src/d.py": WHOLE_FILE}),
        ("cat src/*.py", {"src/d.py": WHOLE_FILE, "src/e.py": WHOLE_FILE}),
        (["bash", "-lc", "head -20 a.py"], {"a.py": range(1, 21)}),
        ("Get-Content -Path a.py", {"a.py": WHOLE_FILE}),
        ("# Let's look.\ncat a.py", {"a.py": WHOLE_FILE}),
        ("cat a.py > src/d.py", {}),
        ("cat > a.py <<EOF\ncat src/d.py\nEOF", {}),
        ("sed -i s/x/y/ a.py", {}),
        ("echo 'cat a.py'; python a.py", {}),
        ("cat 'a.py", {}),
    ],
)
def test_what_a_command_reads(reads, command, expected):
    assert reads(command) == expected


@pytest.mark.parametrize(
    "command",
    [
        "sed -Ei.bak s/a/b/ a.py",
        "echo x >> a.py",
        "ls && python fix.py",
        "echo $(rm a.py)",
        'echo "$(rm a.py)"',
        "echo `rm a.py`",
        "find . -name '*.py' -delete",
        "grep -l x . | xargs sed -i s/x/y/",
        "git checkout a.py",
        "python - <<EOF\nEOF",
        ["sh", "-c", "mv a.py b.py"],
    ],
)
def test_a_command_that_may_write(command):
    assert parse(command).may_write


@pytest.mark.parametrize(
    "command", ["git --no-pager diff | head", "grep -rni x . 2>/dev/null", "cd src; ls -la", ""]
)
def test_a_command_that_only_looks(command):
    assert not parse(command).may_write


def test_no_command_raises(repo):
    pieces = [*"'\"\\;&|()<>\n\0*[# ", "cat ", "cd ", "sed -n ", "9" * 30, "p", "head -", "sh -c "]
    chosen = random.Random(14)
    for _ in range(3000):
        for read in parse("".join(chosen.choices(pieces, k=8))).reads:
            assert read.files(repo.root) == []


def test_the_files_that_a_prompt_mentions():
    prompt = 'See @a.py, (@src/d.py#L5-9) and @"b c.py". Ask me@example.com about @e.py:7.'
    assert dict(mentions(prompt)) == {
        "a.py": WHOLE_FILE,
        "src/d.py": range(5, 10),
        "b c.py": WHOLE_FILE,
        "e.py": range(7, 8),
    }
