import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from stilltrue import CodebaseMemory, StilltrueError
from stilltrue.clients.doctor import examine
from stilltrue.clients.hook_command import HookCommand, only_runs_us, program_of, quoted_program
from stilltrue.clients.known import CLIENTS
from stilltrue.clients.setup import clients_set_up, plan_addition, plan_removal
from tests.host_support import PROGRAM, add_worktree, examples

SETTINGS = ".claude/settings.local.json"
PAGES = {"claude": "claude-code.md"}


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    """As after `uv tool install`."""
    (tmp_path / "bin").mkdir()
    shutil.copy(PROGRAM, tmp_path / "bin")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)


@pytest.fixture
def activated(monkeypatch):
    """As in a virtual environment that only this shell knows of."""
    monkeypatch.setenv("PATH", str(Path(PROGRAM).parent), prepend=os.pathsep)


def parsed(repo, name):
    return (tomllib if name.endswith(".toml") else json).loads(repo.read(name))


def entry(repo, client):
    return parsed(repo, CLIENTS[client].file)[CLIENTS[client].servers_key]["stilltrue"]


def snapshot(repo):
    files = (path for path in repo.root.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in files}


@pytest.mark.parametrize("client", CLIENTS)
def test_it_writes_what_the_docs_show(repo, on_path, client):
    plan_addition(repo.root, client).apply()
    file = CLIENTS[client].file
    language = tomllib if file.endswith(".toml") else json
    (shown,) = examples(PAGES.get(client, f"{client}.md"), file.rpartition(".")[2])
    key = CLIENTS[client].servers_key
    assert parsed(repo, file)[key] == language.loads(shown)[key]
    assert not (repo.root / ".stilltrue").exists()


@pytest.mark.parametrize("client", CLIENTS)
def test_from_a_virtual_environment_the_command_starts_and_no_path_is_shared(
    repo, activated, client
):
    plan_addition(repo.root, client).apply()
    server = entry(repo, client)
    words = [server["command"], *server["args"]]
    command = [word.replace("${workspaceFolder}", str(repo.root)) for word in words]
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
    environment = os.environ | {"PATH": os.defpath}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=repo.root, env=environment, **pipes) as process:
        print(ping, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["result"] == {}

    for file in repo.git("ls-files", "--others", "--exclude-standard").splitlines():
        assert file in CLIENTS[client].files
        assert file == SETTINGS or Path(PROGRAM).parents[1].name not in repo.read(file)
        assert repo.root.parent.name not in repo.read(file)


@pytest.mark.parametrize("client", CLIENTS)
def test_twice_is_once_and_removal_leaves_nothing(repo, activated, client):
    plan_addition(repo.root, client, codebase="team").apply()
    assert entry(repo, client)["env"] == {"STILLTRUE_CODEBASE": "team"}
    assert plan_addition(repo.root, client).changes() == []
    plan_removal(repo.root, client).apply()
    assert snapshot(repo) == {}
    assert plan_removal(repo.root, client).changes() == []


def test_everything_else_is_kept(repo, activated):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint hook"}]}
    settings = {"hooks": {"PostToolUse": [theirs]}, "permissions": {"allow": ["Read"]}, "é": 1}
    servers = json.dumps({"mcpServers": {"other": {"command": "é"}}}, indent=4, ensure_ascii=False)
    repo.write(
        {
            SETTINGS: json.dumps(settings, indent="\t", ensure_ascii=False) + "\n",
            ".mcp.json": f"{servers}\n".replace("\n", "\r\n").encode("utf-8-sig"),
            ".codex/config.toml": '# Mine.\nmodel = "x"  # why\n\n[mcp_servers.other]\nurl = "y"\n',
            ".stilltrue/findings.jsonl": "{}\n",
        }
    )
    before = snapshot(repo)
    for client in ("claude", "codex"):
        plan_addition(repo.root, client).apply()
    assert parsed(repo, SETTINGS)["hooks"]["PostToolUse"][0] == theirs
    assert list(parsed(repo, ".codex/config.toml")["mcp_servers"]) == ["other", "stilltrue"]

    plan_removal(repo.root, "claude").apply()
    assert list((repo.root / ".stilltrue" / "bin").glob("stilltrue*"))  # Codex still needs it
    plan_removal(repo.root, "codex").apply()
    assert snapshot(repo) == before


@pytest.mark.parametrize(
    "config",
    [
        'mcp_servers = { other = { url = "y" } }\n',
        '[mcp_servers.other]\nurl = "y"\n[tui]\na = 1\n[mcp_servers.third]\nurl = "z"',
    ],
)
def test_inline_and_scattered_toml_tables(repo, on_path, config):
    repo.write({".codex/config.toml": config})
    plan_addition(repo.root, "codex", codebase="team").apply()
    written = parsed(repo, ".codex/config.toml")
    assert written["mcp_servers"].pop("stilltrue")["env"] == {"STILLTRUE_CODEBASE": "team"}
    assert written == tomllib.loads(config)
    plan_removal(repo.root, "codex").apply()
    assert parsed(repo, ".codex/config.toml") == tomllib.loads(config)


def test_the_users_options_to_the_server_and_the_hook_are_kept(repo, on_path):
    server = {"command": "uvx", "args": ["stilltrue", "serve", "--read-only"], "env": {"A": "1"}}
    hook = {"type": "command", "command": "/old/stilltrue hook --codebase x"}
    repo.write(
        {
            ".mcp.json": json.dumps({"mcpServers": {"stilltrue": server}}),
            SETTINGS: json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}}),
        }
    )
    plan_addition(repo.root, "claude").apply()
    assert entry(repo, "claude") == server | {"command": "stilltrue", "args": server["args"][1:]}
    assert parsed(repo, SETTINGS)["hooks"]["SessionStart"] == [
        {"hooks": [hook | {"command": "stilltrue hook --codebase x; exit 0"}]}
    ]


def test_the_hooks_of_an_earlier_init_are_widened_and_not_doubled(repo, on_path):
    plan_addition(repo.root, "claude").apply()
    current, earlier = parsed(repo, SETTINGS), parsed(repo, SETTINGS)
    earlier["hooks"]["PostToolUse"][0]["matcher"] = "Read|Edit|MultiEdit|Write|NotebookEdit"
    del earlier["hooks"]["Stop"]
    repo.write({SETTINGS: json.dumps(earlier)})
    plan_addition(repo.root, "claude").apply()
    assert parsed(repo, SETTINGS) == current


@pytest.mark.parametrize(
    "hook",
    [
        {"command": "/old/stilltrue", "args": ["hook", "--codebase", "x y"]},
        {"command": "uvx", "args": ["stilltrue", "hook", "--codebase", "x y"]},
    ],
)
def test_a_hook_in_exec_form_is_updated_and_not_doubled(repo, on_path, hook):
    repo.write({SETTINGS: json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})})
    plan_addition(repo.root, "claude").apply()
    updated = {"command": "stilltrue", "args": ["hook", "--codebase", "x y"]}
    assert parsed(repo, SETTINGS)["hooks"]["Stop"] == [{"hooks": [updated]}]
    plan_removal(repo.root, "claude").apply()
    assert snapshot(repo) == {}


@pytest.mark.parametrize(
    "hook",
    [
        {"command": "sh", "args": ["-c", "make; stilltrue hook"]},
        {"command": "sh -c 'make; stilltrue hook'"},
        {"command": "A=1 stilltrue hook"},
    ],
)
def test_a_users_wrapper_is_neither_changed_nor_doubled(repo, on_path, hook):
    own = {"hooks": {"Stop": [{"hooks": [hook]}]}}
    repo.write({SETTINGS: json.dumps(own)})
    plan_addition(repo.root, "claude").apply()
    assert parsed(repo, SETTINGS)["hooks"]["Stop"] == own["hooks"]["Stop"]
    plan_removal(repo.root, "claude").apply()
    assert parsed(repo, SETTINGS) == own


@pytest.mark.skipif(os.name == "nt", reason="runs the line in a POSIX shell")
@pytest.mark.parametrize("place", ["subfolder", "worktree"])
def test_from_a_virtual_environment_claudes_hooks_run_anywhere(repo, activated, tmp_path, place):
    earlier = {"command": '"${CLAUDE_PROJECT_DIR:-.}"/.stilltrue/bin/stilltrue hook'}
    repo.write({"src/a.py": ""})
    worktree = add_worktree(repo, tmp_path / "other")
    repo.write({SETTINGS: json.dumps({"hooks": {"SessionStart": [{"hooks": [earlier]}]}})})
    plan_addition(repo.root, "claude").apply()
    ((hook,),) = (group["hooks"] for group in parsed(repo, SETTINGS)["hooks"]["SessionStart"])
    folder = repo.root / "src" if place == "subfolder" else worktree.root
    done = subprocess.run(
        hook["command"],
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": os.defpath, "CLAUDE_PROJECT_DIR": str(folder)},
        input=b'{"hook_event_name": "SessionStart"}',
        capture_output=True,
    )
    assert b"recall_findings" in done.stdout


@pytest.mark.parametrize(
    ("path", "is_windows", "start"),
    [
        ("C:/v/stilltrue.exe", True, "C:/v/stilltrue.exe"),
        ("C:/O'Neil & Co/stilltrue.exe", True, "& 'C:/O''Neil & Co/stilltrue.exe'"),
        ("/my $v; é/stilltrue", False, "'/my $v; é/stilltrue'"),
        ("/git hooks/O'Neil/stilltrue", False, """'/git hooks/O'"'"'Neil/stilltrue'"""),
    ],
)
def test_a_programs_path_is_quoted_for_its_shell_and_known_again(path, is_windows, start):
    command = HookCommand(path, in_shell=quoted_program(path, is_windows=is_windows))
    hook = command.new_entry({})
    for _ in range(2):
        command.update(hook)
        assert hook["command"] == f"{start} hook"
    assert hook.get("shell") == ("powershell" if start.startswith("&") else None)
    assert only_runs_us(hook)
    assert program_of(hook) == path


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("cursor", '{"version": 1, "hooks": {}}'),
        ("cursor", '{\n  "hooks": {"stop": [{"command": "./audit.sh"}]}\n}\n'),
        ("codex", '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "a"}]}]}}'),
        ("gemini", '{\n  // Mine.\n  "ui": {"theme": "x"},\n  "hooks": {\n    // Later.\n  }\n}'),
    ],
)
def test_a_file_of_hooks_comes_back_byte_for_byte(repo, activated, client, text):
    repo.write({CLIENTS[client].hook_file.name: text.encode()})
    before = snapshot(repo)
    plan_addition(repo.root, client, codebase="a; b").apply()
    plan_addition(repo.root, client, codebase="other").apply()
    written = repo.read(CLIENTS[client].hook_file.name)
    assert f'hook --host {client} --codebase other"' in written
    assert "a; b" not in written
    plan_removal(repo.root, client).apply()
    assert snapshot(repo) == before


@pytest.mark.parametrize(
    ("server", "options"),
    [
        ({"args": ["serve", "--codebase", "team"]}, " --codebase team"),
        ({"env": {"STILLTRUE_CODEBASE": "team"}}, " --codebase team"),
        ({"env": {"STILLTRUE_CODEBASE": "${env:STILLTRUE_CODEBASE}"}}, ""),
    ],
)
def test_the_hooks_get_the_codebase_that_the_server_has(repo, on_path, server, options):
    repo.write({".cursor/mcp.json": json.dumps({"mcpServers": {"stilltrue": server}})})
    plan_addition(repo.root, "cursor").apply()
    (hook,) = parsed(repo, ".cursor/hooks.json")["hooks"]["stop"]
    assert hook["command"] == f"stilltrue hook --host cursor{options}"


@pytest.mark.skipif(os.name == "nt", reason="runs the line in a POSIX shell")
@pytest.mark.parametrize("client", ["claude", "copilot"])
def test_no_hook_that_copilot_loads_fails_once_stilltrue_is_gone(repo, activated, client):
    earlier = {"matcher": "Edit", "hooks": [{"command": "stilltrue hook"}]}
    repo.write({SETTINGS: json.dumps({"hooks": {"PreToolUse": [earlier]}})})
    plan_addition(repo.root, client).apply()
    for group in parsed(repo, CLIENTS[client].hook_file.name)["hooks"]["PreToolUse"]:
        (hook,) = group.get("hooks", [group])
        line = hook["command"].replace("stilltrue hook", "stilltrue-is-gone hook")
        done = subprocess.run(line, shell=True, input=b"{}", capture_output=True)
        assert (done.returncode, b"stilltrue-is-gone" in done.stderr) == (0, True)


@pytest.mark.parametrize(("first", "second"), [("claude", "copilot"), ("copilot", "claude")])
def test_a_server_that_two_clients_share_goes_with_the_last(repo, activated, first, second):
    plan_addition(repo.root, first).apply()
    assert clients_set_up(repo.root) == [first]
    plan_removal(repo.root, second).apply()
    plan_addition(repo.root, second).apply()
    assert clients_set_up(repo.root) == ["claude", "copilot"]
    plan_removal(repo.root, first).apply()
    assert clients_set_up(repo.root) == [second]
    plan_removal(repo.root, second).apply()
    assert snapshot(repo) == {}


def test_vscodes_server_moves_to_where_copilot_reads_it(repo, on_path):
    ours = {
        "command": "stilltrue",
        "args": ["serve", "--root", "${workspaceFolder}", "--read-only"],
    }
    repo.write({".vscode/mcp.json": json.dumps({"servers": {"stilltrue": ours, "other": {}}})})
    plan_addition(repo.root, "vscode").apply()
    assert parsed(repo, ".vscode/mcp.json") == {"servers": {"other": {}}}
    assert entry(repo, "copilot")["args"] == ["serve", "--read-only"]
    assert "--host vscode" in repo.read(".github/hooks/stilltrue.json")
    assert plan_addition(repo.root, "copilot").changes() == []
    plan_removal(repo.root, "vscode").apply()
    assert clients_set_up(repo.root) == []


def test_codex_gains_the_variables_that_an_earlier_entry_lacks(repo, on_path):
    earlier = '[mcp_servers.stilltrue]\nargs = ["serve"]\nenv_vars = ["MINE", "STILLTRUE_CACHE"]\n'
    repo.write({".codex/config.toml": earlier})
    plan_addition(repo.root, "codex").apply()
    passed = entry(repo, "codex")["env_vars"]
    assert {"MINE", "STILLTRUE_DATABASE", "XDG_DATA_HOME", "PGPASSWORD"} <= set(passed)
    assert len(passed) == len(set(passed))


@pytest.mark.parametrize("client", CLIENTS)
def test_doctor_finds_a_hook_that_is_missing_or_cannot_start(repo, activated, client):
    def faults():
        checks = examine(repo.root, CodebaseMemory)
        return [check.state for check in checks if check.subject == "hooks" and check.remedy]

    plan_addition(repo.root, client).apply()
    assert faults() == []
    name = CLIENTS[client].hook_file.name
    settings = parsed(repo, name)
    event, _ = settings["hooks"].popitem()
    (group,) = next(iter(settings["hooks"].values()))
    group.get("hooks", [group])[0]["command"] = "/gone/stilltrue hook"
    repo.write({name: json.dumps(settings)})
    assert faults() == [
        f"{name} has none for {event}",
        f"{name} starts /gone/stilltrue, which is not there",
    ]


def test_doctor_asks_for_init_when_the_hooks_are_an_older_set(repo, on_path):
    def hooks_check():
        repo.write({SETTINGS: json.dumps({"hooks": hooks})})
        (check,) = (each for each in examine(repo.root, CodebaseMemory) if each.subject == "hooks")
        return check

    plan_addition(repo.root, "claude").apply()
    group = {"hooks": [{"type": "command", "command": "stilltrue hook", "timeout": 15}]}
    hooks = {
        "SessionStart": [group],
        "UserPromptSubmit": [group],
        "PreToolUse": [group | {"matcher": "Edit|MultiEdit|Write|NotebookEdit"}],
        "PostToolUse": [group | {"matcher": "Read|Edit|MultiEdit|Write|NotebookEdit"}],
    }
    check = hooks_check()
    assert check.state.endswith("Stop")
    assert check.remedy == "Run `stilltrue init claude`."


def test_doctor_lists_no_events_for_a_teammate_who_has_no_hooks(repo, on_path):
    plan_addition(repo.root, "claude").apply()
    (repo.root / SETTINGS).unlink()
    (check,) = (each for each in examine(repo.root, CodebaseMemory) if each.subject == "hooks")
    assert check.state == f"{SETTINGS} has none"
    assert check.remedy == "Run `stilltrue init claude`."


def test_a_teammate_gets_the_link_and_changes_no_shared_file(repo, on_path):
    server = {"command": "./.stilltrue/bin/stilltrue", "args": ["serve"]}
    repo.write({".mcp.json": json.dumps({"mcpServers": {"stilltrue": server}})})
    plan = plan_addition(repo.root, "claude")
    assert [file.name for file in plan.changes()] == [SETTINGS]
    assert plan.needs_link


@pytest.mark.parametrize(
    ("client", "file", "content"),
    [
        ("claude", SETTINGS, '{"hooks": '),
        ("claude", SETTINGS, '{"hooks": {"SessionStart": {}}}'),
        ("claude", ".mcp.json", "[]"),
        ("claude", ".mcp.json", '{"mcpServers": []}'),
        ("claude", ".mcp.json", '{"mcpServers": {"stilltrue": {"args": "serve"}}}'),
        ("claude", ".mcp.json", '{"mcpServers": {"a": {}}, "mcpServers": {"b": {}}}'),
        ("cursor", ".cursor/mcp.json", "{}".encode("utf-16")),
        ("vscode", ".vscode/mcp.json", '{"stilltrue": 1\n/* An open comment.\n}'),
        ("copilot", ".mcp.json", "{,}"),
        ("codex", ".codex/config.toml", "[unclosed"),
    ],
)
def test_a_file_that_cannot_be_parsed_stops_everything(repo, activated, client, file, content):
    repo.write({file: content})
    before = snapshot(repo)
    with pytest.raises(StilltrueError, match=f"{file} was left untouched"):
        plan_addition(repo.root, client).apply()
    assert snapshot(repo) == before


@pytest.mark.skipif(os.name == "nt", reason="links take privileges on Windows")
@pytest.mark.parametrize("folder", [".cursor", ".stilltrue"])
def test_nothing_is_written_outside_the_repository(repo, activated, tmp_path, folder):
    (tmp_path / "outside").mkdir()
    (repo.root / folder).symlink_to(tmp_path / "outside")
    with pytest.raises(StilltrueError, match="leads out of the repository"):
        plan_addition(repo.root, "cursor").apply()
    assert list((tmp_path / "outside").iterdir()) == []


def test_a_database_goes_only_in_the_users_own_settings(repo, tmp_path):
    plan_addition(repo.root, "claude", database=str(tmp_path / "mine.db")).apply()
    assert parsed(repo, SETTINGS)["env"] == {"STILLTRUE_DATABASE": str(tmp_path / "mine.db")}
    assert "mine.db" not in repo.read(".mcp.json")
    for client, database in [("cursor", "mine.db"), ("claude", "postgresql://me:secret@db/x")]:
        with pytest.raises(StilltrueError, match="Set STILLTRUE_DATABASE"):
            plan_addition(repo.root, client, database=database)


def test_a_users_own_hook_and_database_outlive_init_and_its_removal(repo, activated):
    chained = {"matcher": "Edit", "hooks": [{"command": "ruff format . && stilltrue hook"}]}
    own = {"env": {"STILLTRUE_DATABASE": "postgresql://db"}, "hooks": {"PostToolUse": [chained]}}
    repo.write({SETTINGS: json.dumps(own)})
    plan_addition(repo.root, "claude").apply()
    kept, added = parsed(repo, SETTINGS)["hooks"]["PostToolUse"]
    assert (kept, added["matcher"].split("|")[0]) == (chained, "Read")
    plan_removal(repo.root, "claude").apply()
    assert parsed(repo, SETTINGS) == own


def test_removal_keeps_the_comment_on_the_next_table(repo):
    rest = "# Mine.\n[other]\na = 1\n"
    repo.write({".codex/config.toml": f'[mcp_servers.stilltrue]\ncommand = "x"\n\n{rest}'})
    plan_removal(repo.root, "codex").apply()
    assert repo.read(".codex/config.toml") == rest


def test_an_entry_that_uses_http_is_left_alone(repo):
    repo.write({".mcp.json": '{"mcpServers": {"stilltrue": {"url": "http://127.0.0.1:1/mcp"}}}'})
    with pytest.raises(StilltrueError, match="over HTTP"):
        plan_addition(repo.root, "claude")


def test_doctor_reads_what_would_change_the_clients_behaviour(repo, on_path):
    plan_addition(repo.root, "claude", codebase="mine").apply()
    repo.write({SETTINGS: json.dumps(parsed(repo, SETTINGS) | {"disableAllHooks": True})})
    repo.write({".vscode/mcp.json": '{"servers": {"stilltrue": {"command": "git"},}} // pasted'})
    remedies = {check.state: check.remedy for check in examine(repo.root, CodebaseMemory)}
    assert remedies[f"{SETTINGS} sets STILLTRUE_CODEBASE, so it uses another memory"] == ""
    assert remedies[f"{SETTINGS} turns them off"] == "Remove disableAllHooks."
    moved = "the server is in .vscode/mcp.json, which Copilot CLI does not read"
    assert remedies[moved] == "Run `stilltrue init vscode`."


def test_doctor_faults_a_broken_file_though_it_may_hold_comments(repo):
    repo.write({".vscode/mcp.json": '{"servers": {"stilltrue": '})
    (check,) = (each for each in examine(repo.root, CodebaseMemory) if each.subject == "VS Code")
    assert "cannot be read" in check.remedy


def test_doctor_counts_findings_until_they_are_shared(repo, memory, monkeypatch):
    def sharing():
        return [each for each in examine(repo.root, CodebaseMemory) if each.subject == "sharing"]

    monkeypatch.chdir(repo.root)
    memory.store("Deploys are on Thursdays.")
    (check,) = sharing()
    assert "not shared yet: 1; `stilltrue share`" in check.state
    assert not check.remedy
    memory.share()
    assert sharing() == []


@pytest.mark.parametrize("folder", [".", "apps/[shop] 2"])
def test_git_ignores_the_personal_settings(repo, on_path, folder):
    repo.write({f"{folder}/a.py": "", ".git/info/exclude": "mine", "mine": ""})
    for _ in range(2):
        plan_addition(repo.root / folder, "claude").apply()
    repo.commit()
    assert (repo.root / folder / SETTINGS).exists()
    assert [Path(path).name for path in repo.git("ls-files").splitlines()] == [".mcp.json", "a.py"]
    assert len(repo.read(".git/info/exclude").splitlines()) == 2


def test_git_ignores_the_personal_settings_in_a_worktree(repo, on_path, tmp_path):
    repo.commit()
    repo.git("worktree", "add", other := tmp_path / "other")
    plan_addition(other, "claude").apply()
    assert repo.git("-C", other, "status", "--porcelain").split() == ["??", ".mcp.json"]


def test_doctor_blames_only_the_file_that_is_broken(repo, on_path):
    plan_addition(repo.root, "claude").apply()
    repo.write({SETTINGS: f"{repo.read(SETTINGS)}oops"})
    checks = [each for each in examine(repo.root, CodebaseMemory) if each.subject == "Claude Code"]
    assert SETTINGS in checks[-1].remedy
    assert ".mcp.json" not in checks[-1].state
