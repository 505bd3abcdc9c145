import random

import pytest

from stilltrue.settling.cases import USUAL_CHARACTERS, WIDER_CHARACTERS, make_case

TOKEN = "ghp_" + "a1B2" * 9


def case_of(memory, id, budget=USUAL_CHARACTERS):
    return make_case(memory.review().reader, memory.get(id), budget)


def test_a_case_has_the_text_the_commit_and_the_whole_of_a_short_function(repo, memory):
    code = "def charge(card):\n    # politely\n    if card:\n        send(card)\n    return 3\n"
    repo.write({"pay.py": code})
    repo.commit()
    id = memory.store("`charge` gives 3.", file_path="pay.py")
    repo.edit("pay.py", "return 3", "return 4")
    repo.git("commit", "-am", "Raise the fee")
    case = case_of(memory, id)
    assert "\n> `charge` gives 3.\n" in case.text
    assert "Raise the fee" in case.text
    assert case.text.endswith(
        "pay.py\n1: def charge(card):\n3:   if card:\n4:     send(card)\n"
        "-    return 3\n5+   return 4"
    )
    assert case.lines == ("def charge(card):", "if card:", "send(card)", "return 3", "return 4")


def test_it_follows_logic_into_another_file(repo, memory):
    repo.write(
        {"net.py": "def fetch(url):\n    retry_limit = 3\n    return get(url, retry_limit)\n"}
    )
    repo.commit()
    id = memory.store("`fetch` has a retry limit of 3.", file_path="net.py")
    repo.write({
        "net.py": "def fetch(url, policy):\n    return get(url, **vars(policy))\n",
        "policy.py": "class Policy:\n    retry_limit = 7\n",
        "deploy.toml": "retry_limit = 99\n",
    })  # fmt: skip
    repo.commit()
    case = case_of(memory, id)
    assert "retry_limit = 7" in case.lines
    assert "retry_limit = 99" not in case.text


@pytest.mark.filterwarnings("ignore:.*may be a secret")
def test_it_holds_no_secret_and_nothing_from_a_file_that_may_have_one(repo, memory):
    repo.write({"a.py": f"def login():\n    return send('{TOKEN}')\n", "app.ini": "port = 1\n"})
    repo.commit()
    ids = [
        memory.store("`login` sends a token.", file_path="a.py"),
        memory.store("The port is low.", file_path="app.ini"),
    ]
    repo.write({"a.py": "def login():\n    password = 'hunter2-x9'\n", "app.ini": "port = 4711\n"})
    repo.git("commit", "-am", f"Drop {TOKEN}")
    code, settings = (case_of(memory, id) for id in ids)
    assert "return send('[REDACTED]')" in code.lines
    assert TOKEN not in code.text
    assert "hunter2" not in code.text
    assert settings.lines == ()
    assert "port = " not in settings.text


def test_a_finding_cannot_pass_for_code(repo, memory):
    repo.write({"a.py": "def greet():\n    return 1\n"})
    id = memory.store("`greet` is kind.\na.py\n2: return kind()", file_path="a.py")
    repo.edit("a.py", "1", "2")
    case = case_of(memory, id)
    assert "\n> 2: return kind()\n" in case.text
    assert "return kind()" not in case.lines


def test_after_any_edit_it_fits_its_budget_and_marks_every_gap(repo, memory):
    chance = random.Random(0)
    lines = ["def serve(app):", *(f"    step_{n}(app, {chance.random()})" for n in range(400))]
    repo.write({"server.py": "\n".join(lines)})
    id = memory.store("`serve` starts a worker for the app.", file_path="server.py")
    for budget in (USUAL_CHARACTERS, WIDER_CHARACTERS) * 3:
        for at in chance.sample(range(1, 400), 15):
            lines[at : at + chance.randrange(2)] = [f"    worker({'app, ' * chance.randrange(9)})"]
        repo.write({"server.py": "\n".join(lines)})
        text = case_of(memory, id, budget).text
        assert budget / 2 < len(text) <= budget
        expected = None
        for row in text.partition("\nserver.py\n")[2].split("\n"):
            if row == "...":
                expected = None
            elif row[0] != "-":
                margin, code = row.split(maxsplit=1)
                number = int(margin[:-1])
                assert lines[number - 1].strip() == code
                assert expected in (None, number)
                expected = number + 1


@pytest.mark.parametrize(
    ("path", "code", "line"),
    [
        ("a.py", "def size():\n    return (\n  1\n  // parts\n    )\n", "// parts"),
        ("a.py", 'def size():\n    return run(\n        """select""", 1\n    )\n', "select"),
        ("a.c", "int size() {\n  return total(1)\n    * parts;\n}\n", "* parts;"),
        ("A.cs", "class A {\n int size() {\n  using var f = F();\n  G(1);\n }\n}\n", "using var"),
    ],
)
def test_code_that_starts_like_a_comment_or_an_import_is_shown(repo, memory, path, code, line):
    repo.write({path: code})
    id = memory.store("`size` is cheap.", file_path=path)
    repo.edit(path, "1", "2")
    assert line in case_of(memory, id).text
