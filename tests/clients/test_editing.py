"""`init` edits the user's files, and `--remove` gives them back byte for byte."""

import json
import os
import random
import shutil
import tomllib

import pytest

from stilltrue.checkout.jsonc import parse_json
from stilltrue.clients import json_text
from stilltrue.clients.known import CLIENTS
from stilltrue.clients.setup import plan_addition, plan_removal

TOML = ".codex/config.toml"
EMPTY_JSON = ["", "\n", "{}", "{ }\n", "{\n}\n", '{\n  "KEY": {}\n}\n', '{"KEY":{},"hooks":{}}']
FULL_JSON = [
    '{"KEY":{"docs":{"url":"http://a//b"}},"n":1.50,"s":"\\u00e9 /* */ ,}"}',
    '{\n  // ours\n  "KEY": {"docs": {"command": "docs-server"},}\n}\n',
    '// Top.\n{\n\t"KEY": {\n\t\t"a": {}, // why\n\t\t// "b": {}\n\t},\n}\n// End.',
    '{\n    "KEY": {\n        "a": {"args": [1,2,],} /* x */ // y  \n    }\n\n}\n\n',
    '{\n  "KEY": {\n    // None yet.\n  },\n  "inputs": []}',
    '{ "a": 1\n, "b": 2\n}\n',
    "{ /* Nothing. */ }\n",
]
EMPTY_TOML = ["", "\n\n", "[mcp_servers]\n", "mcp_servers = {}\n"]
FULL_TOML = [
    "# Only a comment",
    'model = "x"  # why\n\n\n',
    'mcp_servers.other.url = "y"\nmodel = "x"\n',
    '[mcp_servers.other]\nurl = "y"\n\n# About the TUI.\n[tui]\na = nan\n',
    "[mcp_servers]\n\tother = { url = 'y' }\n[[skills.config]]\npath = 'a'\n[[skills.config]]\n",
    'a = """\n[mcp_servers.stilltrue]\n# no\n"""\n"b=c" = [\n  [1], # one\n]\nd = 1979-05-27\n',
    '[ "mcp_servers" . \'a.b\' ]\nurl = "\u2028"\n[tui]\n[mcp_servers.third.env]\nA = "1"',
]
INLINE_TOML = ["mcp_servers = {a={url='y'} , b.url = 'z'} # inline\nmodel = 'x'\n"]
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "mixed": lambda text: text.replace("\n", "\r\n", 1).encode(),
}


def cases(json_texts, toml_texts):
    return [
        *(("cursor", text.replace("KEY", "mcpServers")) for text in json_texts),
        *(("codex", text) for text in toml_texts),
    ]


def parsed(file):
    text = file.read_text("utf-8-sig")
    return tomllib.loads(text) if file.suffix == ".toml" else parse_json(text)


def is_within(part, whole):
    remaining = iter(whole)
    return all(each in remaining for each in part)


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(
    ("client", "text"),
    cases([*EMPTY_JSON, *FULL_JSON, "// Later."], EMPTY_TOML + FULL_TOML + INLINE_TOML),
)
def test_init_only_adds_and_removal_gives_the_file_back(tmp_path, client, text, saved_as):
    file, original = tmp_path / CLIENTS[client].file, SAVED_AS[saved_as](text)
    file.parent.mkdir()
    file.write_bytes(original)
    plan_addition(tmp_path, client).apply()
    plan_addition(tmp_path, client, codebase="team").apply()
    server = parsed(file)[CLIENTS[client].servers_key]["stilltrue"]
    assert server["env"] == {"STILLTRUE_CODEBASE": "team"}
    assert is_within(original.replace(b" ", b""), file.read_bytes())
    if saved_as == "windows" and "\n" in text:
        assert b"\n" not in file.read_bytes().replace(b"\r\n", b"")
    plan_removal(tmp_path, client).apply()
    assert file.read_bytes() == original


@pytest.mark.parametrize(("client", "text"), cases(FULL_JSON, FULL_TOML))
def test_a_teammates_removal_gives_it_back_too(tmp_path, client, text):
    file = tmp_path / CLIENTS[client].file
    file.parent.mkdir()
    file.write_bytes(text.encode())
    plan_addition(tmp_path, client).apply()
    shutil.rmtree(os.environ["STILLTRUE_CACHE"])
    plan_removal(tmp_path, client).apply()
    assert file.read_bytes() == text.encode()


def test_what_the_user_wrote_after_init_stays(repo):
    repo.write({".mcp.json": '{"mcpServers": {}}'})
    plan_addition(repo.root, "claude").apply()
    repo.edit(".mcp.json", '"stilltrue": {', '"mine": {"url":"x"},\n    "stilltrue": {')
    plan_removal(repo.root, "claude").apply()
    assert '"mine": {"url":"x"}' in repo.read(".mcp.json")
    assert json.loads(repo.read(".mcp.json")) == {"mcpServers": {"mine": {"url": "x"}}}


def test_a_file_that_the_user_deleted_does_not_come_back(repo):
    repo.write({".mcp.json": "{}"})
    plan_addition(repo.root, "claude").apply()
    repo.delete(".mcp.json")
    plan_addition(repo.root, "claude").apply()
    plan_removal(repo.root, "claude").apply()
    assert not (repo.root / ".mcp.json").exists()


def test_a_new_table_does_not_part_a_comment_from_its_table(repo):
    text = '[mcp_servers.other]\nurl = "y"\n\n# About the TUI.\n[tui]\na = 1\n'
    repo.write({TOML: text})
    plan_addition(repo.root, "codex").apply()
    assert repo.read(TOML).startswith(f"{text}\n[mcp_servers.stilltrue]\n")


@pytest.mark.parametrize(
    "entry",
    [
        '[mcp_servers.stilltrue]\ncommand = "old" # Mine.\n[tui]\n',
        '[mcp_servers.stilltrue.env]\nA = "1" # Mine.\n[tui]\n',
        '[mcp_servers]\nstilltrue.command = "old" # Mine.\n[tui]\n',
        '[mcp_servers]\nstilltrue = { command = "old" } # Mine.\n[tui]\n',
        'mcp_servers.stilltrue.command = "old" # Mine.\n[tui]\n',
        'mcp_servers.stilltrue = { command = "old" } # Mine.\n[tui]\n',
        'mcp_servers = { stilltrue.command = "old" } # Mine.\n[tui]\n',
    ],
)
def test_an_entry_in_any_form_of_toml_is_completed_and_removed(repo, entry):
    repo.write({TOML: entry})
    plan_addition(repo.root, "codex", codebase="team").apply()
    server = parsed(repo.root / TOML)["mcp_servers"]["stilltrue"]
    assert server["command"].endswith("stilltrue")
    assert (server["args"], server["env"]["STILLTRUE_CODEBASE"]) == (["serve"], "team")
    assert "# Mine.\n" in repo.read(TOML)
    plan_removal(repo.root, "codex").apply()
    assert repo.read(TOML) == "[tui]\n"


def random_value(chance, depth=0):
    kind = chance.randrange(4 if depth < 3 else 2)
    if kind < 2:
        return chance.choice([1, None, "a", "// b", '"],', "é"])
    items = [random_value(chance, depth + 1) for _ in range(chance.randrange(4))]
    return items if kind == 2 else dict(zip(chance.sample("abcd", 4), items, strict=False))


def untidy(chance, value):
    def gap():
        return chance.choice(["", "", " ", "\n", "\n\t", " // c,\n", "/* } */"])

    if not isinstance(value, dict | list):
        return json.dumps(value)
    if isinstance(value, dict):
        parts = [f'"{key}"{gap()}:{gap()}{untidy(chance, each)}' for key, each in value.items()]
    else:
        parts = [untidy(chance, each) for each in value]
    inside = ",".join(gap() + part + gap() for part in parts)
    inside += chance.choice(["", ","]) + gap() if parts else gap()
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"


def test_any_json_can_be_edited_into_any_other():
    chance = random.Random(14)
    for _ in range(2000):
        old, new = ({"a": random_value(chance), "b": random_value(chance)} for _ in range(2))
        text = untidy(chance, old)
        assert parse_json(json_text.edit(text, new, "\n")) == new, text
        grown = json_text.edit(text, old | {"c": new}, "\n")
        assert json_text.edit(grown, old, "\n") == text
