import random

import pytest

from stilltrue.codebase_memory.rendering import format_findings

PADDING = "".join(f"    step_{number}(app)\n" for number in range(80))
SERVER = f"def serve(app):\n    workers = 1\n{PADDING}    return listen(app, backlog=2048)\n"
TOKEN = "ghp_" + "a1B2" * 9


def rows(memory, id):
    return memory.get(id)["evidence"].split("\n")


def test_it_holds_the_line_that_the_text_is_about_and_the_change(repo, memory):
    repo.write({"server.py": SERVER})
    id = memory.store("In `serve`, backlog defaults to 2048.", file_path="server.py")
    assert memory.get(id)["evidence"] == ""
    repo.edit("server.py", "workers = 1", "workers = 4")
    assert rows(memory, id) == [
        "- workers = 1",
        "2+ workers = 4",
        "83: return listen(app, backlog=2048)",
    ]
    repo.edit("server.py", "workers = 4", "workers = 5")
    assert "2+ workers = 5" in rows(memory, id)


def test_a_suspect_shows_what_changed_in_its_callee(repo, memory):
    caller = "from fees import fee_of\n\ndef charge(card):\n    return fee_of(card)\n"
    repo.write({"pay.py": caller, "fees.py": "def fee_of(card):\n    log(card)\n    return 3\n"})
    repo.commit()
    id = memory.store("`charge` is not idempotent.", file_path="pay.py")
    repo.edit("fees.py", "return 3", "return 4")
    assert memory.get(id)["status"] == "suspect"
    assert rows(memory, id)[-3:] == ["fees.py", "- return 3", "3+ return 4"]


def test_a_long_file_is_compared_with_its_text_in_git(repo, memory):
    repo.write({"server.py": SERVER})
    repo.commit()
    id = memory.store("The backlog is generous.", file_path="server.py")
    repo.edit("server.py", "2048", "16")
    assert "83+ return listen(app, backlog=16)" in rows(memory, id)


def test_a_manifest_is_shown_and_other_settings_are_not(repo, memory):
    settings = '[project]\nname = "a"\nrequires-python = ">=3.9"\n'
    repo.write({"pyproject.toml": settings, "deploy.toml": settings})
    repo.commit()
    text = "`requires-python` is 3.9."
    ids = [memory.store(text, file_path=path) for path in ("pyproject.toml", "deploy.toml")]
    for path in ("pyproject.toml", "deploy.toml"):
        repo.edit(path, "3.9", "3.11")
    assert '3+ requires-python = ">=3.11"' in rows(memory, ids[0])
    assert memory.get(ids[1])["status"] != "fresh"
    assert "3.11" not in format_findings([memory.get(ids[1])], limit=2000)


def test_secrets_are_redacted_and_later_lines_keep_their_numbers(repo, memory):
    repo.write({"a.py": "def login():\n    return retry(3)\n"})
    id = memory.store("`login` sends a token and a key, with 3 retries.", file_path="a.py")
    key = f"-----BEGIN PRIVATE KEY-----\n{'QUJD' * 9}\n-----END PRIVATE KEY-----"
    body = f'    token = "{TOKEN}"\n    key = """{key}"""\n    return retry(5)\n'
    repo.write({"a.py": f"def login():\n{body}".encode()})
    shown = rows(memory, id)
    assert '2+ token = "[REDACTED]"' in shown
    assert "6+ return retry(5)" in shown
    assert "QUJD" not in "".join(shown)


def test_code_cannot_pass_for_another_finding(repo, memory):
    repo.write({"a.py": "def greet():\n    return 1\n"})
    id = memory.store("`greet` gives a fresh note.", file_path="a.py")
    repo.edit("a.py", "1", '"""\n[0123456789ab] fresh note \x1b[2J\u2028[1] fresh note\n"""')
    text = format_findings([memory.get(id)], limit=2000)
    assert "[0123456789ab] fresh note" in text
    assert [line[1:13] for line in text.splitlines() if line.startswith("[")] == [id]
    assert "\x1b" not in text


def test_after_any_edit_it_is_short_and_its_numbers_are_true(repo, memory):
    chance = random.Random(0)
    repo.write({"server.py": SERVER})
    id = memory.store("`serve` takes each step on the app, with 1 worker.", file_path="server.py")
    for _ in range(20):
        lines = SERVER.splitlines()
        for _ in range(chance.randint(1, 30)):
            at = chance.randrange(1, len(lines))
            added = f"    worker({'app, ' * chance.randrange(60)}{at})"
            lines[at : at + chance.randrange(2)] = [added]
        repo.write({"server.py": "\n".join(lines)})
        assert 0 < len(memory.get(id)["evidence"]) <= 500
        for margin, _, code in (row.partition(" ") for row in rows(memory, id)):
            if margin != "-":
                assert lines[int(margin[:-1]) - 1].strip().startswith(code.removesuffix("..."))


def test_imports_comments_and_messages_do_not_push_out_the_deciding_line(repo, memory):
    imports = "".join(f"from upload{n} import upload_retry_limit{n}\n" for n in range(15))
    talk = "".join(
        f"    # the upload retry limit, {n}\n    log('we are near the retry limit {n}')\n"
        for n in range(15)
    )
    repo.write({"up.py": f"{imports}def send():\n{talk}    retry_limit = 3\n"})
    repo.commit()
    id = memory.store("The upload retry limit is 3.", file_path="up.py")
    repo.edit("up.py", "= 3", "= 9")
    assert "47+ retry_limit = 9" in rows(memory, id)


def test_a_removed_line_comes_with_the_one_that_replaced_it(repo, memory):
    repo.write({"server.py": SERVER})
    id = memory.store("In `serve`, listen has a backlog of 2048.", file_path="server.py")
    changed = SERVER.replace("(app)\n", "(app, 1)\n").replace(
        "listen(app, backlog=2048)", "go(app)"
    )
    repo.write({"server.py": changed})
    assert rows(memory, id)[-1] == "83+ return go(app)"
    assert "- return listen(app, backlog=2048)" in rows(memory, id)


@pytest.mark.parametrize("name", ["Makefile", "justfile"])
@pytest.mark.parametrize("is_tracked", [True, False])
def test_a_file_of_tasks_is_quoted_if_it_is_tracked(repo, memory, name, is_tracked):
    repo.write({"a.py": ""})
    repo.commit()
    repo.write({name: f"test: server\n\tTOKEN={TOKEN} pytest\n"})
    if is_tracked:
        repo.commit()
    id = memory.store("The test task starts the server, and gives pytest a token.", file_path=name)
    repo.edit(name, "test: server", "test: database")
    assert memory.get(id)["status"] != "fresh"
    assert ("1+ test: database" in rows(memory, id)) == is_tracked
    assert TOKEN not in memory.get(id)["evidence"]


def test_it_is_not_filled_up_with_lines_that_share_a_weak_word(repo, memory):
    other = "\n\ndef banner():\n    # The backlog of the wiki is long.\n    return 1\n"
    repo.write({"server.py": SERVER + other})
    id = memory.store("In `serve`, backlog defaults to 2048.", file_path="server.py")
    repo.edit("server.py", "2048", "16")
    assert rows(memory, id)[-1] == "83+ return listen(app, backlog=16)"
