import pytest

from stilltrue.notes import format_alarm, lint

CODE = "".join(f"value_{number} = {number}\n" for number in range(20))


def test_a_deleted_file_is_stale_and_the_commit_is_named(project):
    project.save({"src/a.py": CODE, "AGENTS.md": "# Notes\n\nStart in\n`src/a.py`.\n"})
    assert lint(project.root) == []
    commit = project.remove("src/a.py", message="Drop a")
    (alarm,) = lint(project.root)
    assert alarm == {
        "file": "AGENTS.md",
        "line": 3,
        "end_line": 4,
        "text": "Start in\n`src/a.py`.",
        "reference": "src/a.py",
        "status": "stale",
        "reason": f"`src/a.py` was removed {commit}",
    }
    assert format_alarm(alarm) == f"AGENTS.md:3 stale: `src/a.py` was removed {commit}"


def test_a_file_and_its_folder_are_followed_through_several_moves(project):
    project.save({"src/db/a.py": CODE, "AGENTS.md": "- `src/db/a.py`\n- `src/db/`\n"})
    project.move("src/db", "lib/db")
    commit = project.save(message="Move")
    project.move("lib/db", "core/store")
    project.save()
    assert project.reasons() == [
        f"`src/db/a.py` moved to `core/store/a.py` {commit}",
        f"`src/db/` moved to `core/store/` {commit}",
    ]


def test_an_uncommitted_move_counts(project):
    project.save({"src/a.py": CODE, "AGENTS.md": "See `src/a.py`."})
    project.move("src/a.py", "src/b.py")
    assert project.reasons() == ["`src/a.py` moved to `src/b.py` in an uncommitted change"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_file_that_was_moved_and_edited_is_followed_before_the_commit_too(project, ending):
    project.save({"src/a.py": CODE, "AGENTS.md": "See `src/a.py`."})
    (project.root / "src/a.py").unlink()
    (project.root / "src/b.py").write_text(CODE + "more = 1\n", newline=ending)
    (project.root / "src/c.py").write_text(CODE[: len(CODE) // 2])
    assert project.reasons() == ["`src/a.py` moved to `src/b.py` in an uncommitted change"]


@pytest.mark.parametrize(
    "new_files",
    [
        {"src/b.py": "value_1 = 1\n"},
        {"src/b.py": CODE + CODE.replace("value", "other") * 3},
        {"src/b.py": CODE + "b = 1\n", "src/c.py": CODE + "c = 1\n"},
        {"src/b.py": ""},
    ],
    ids=["a line of it", "mostly other code", "two as alike", "empty"],
)
def test_a_new_file_is_not_taken_for_a_deleted_one_on_weak_grounds(project, new_files):
    project.save({"src/a.py": CODE, "AGENTS.md": "See `src/a.py`."})
    (project.root / "src/a.py").unlink()
    for path, text in new_files.items():
        (project.root / path).write_text(text)
    assert project.reasons() == ["`src/a.py` was removed in an uncommitted change"]


def test_a_file_that_moved_is_not_also_the_new_home_of_a_similar_one(project):
    project.save({"src/a.py": CODE, "src/b.py": CODE + "b = 1\n", "AGENTS.md": "See `src/a.py`."})
    (project.root / "src/a.py").unlink()
    project.move("src/b.py", "src/c.py")
    assert project.reasons() == ["`src/a.py` was removed in an uncommitted change"]


@pytest.mark.parametrize(
    "text",
    [
        "See src/db/a.py.",
        "See (`src/db/a.py:12`).",
        "Run `pytest src/db/a.py::test_a -q`.",
        "See [it](src/db/a.py#L3).",
        "See [a.py](mdc:src/db/a.py).",
        "See [it][a].\n\n[a]: ./src/db/a.py",
        "@src/db/a.py",
        "See `src\\db\\a.py`.",
        "See `db/a.py`.",
        "See `a.py`.",
        "Models are `src/db/*.py`.",
        "Add `src/db/<name>.py`.",
        "Run `go test ./src/db/...`.",
        "| File |\n|---|\n| `src/db/a.py` |",
        "> 1. **src/db/a.py**",
        "```sh\npython src/db/a.py\n```",
        "<rules>\nRead `src/db/a.py`\n</rules>",
        "---\nglobs: src/db/**/*.py\n---\n",
        "\ufeff# Title\r\n\r\nSee `src/db/a.py`.\r\n",
    ],
)
def test_every_way_of_writing_a_path(project, text):
    project.save({"src/db/a.py": CODE, "src/b.py": "", "AGENTS.md": text.encode()})
    project.remove("src/db")
    (reason,) = project.reasons()
    assert [status for _, status, _ in project.alarms()] == ["stale"]
    assert reason.count("was removed") == 1


def test_a_path_is_read_against_its_file_first(project):
    notes = {"web/AGENTS.md": "- `src/a.py`\n- [b](../b.py)\n"}
    project.save({"web/src/a.py": CODE, "api/src/a.py": "", "b.py": "b = 1", **notes})
    project.remove("web/src/a.py", "b.py")
    assert project.alarms() == [(1, "stale", "src/a.py"), (2, "stale", "../b.py")]


def test_a_namesake_does_not_hide_a_move(project):
    project.save({"src/types.py": CODE, "x/src/types.py": "", "AGENTS.md": "`src/types.py`"})
    project.move("src/types.py", "core/schemas.py")
    commit = project.save()
    assert project.reasons() == [f"`src/types.py` moved to `core/schemas.py` {commit}"]


def test_a_partial_path_that_still_fits_after_a_move_is_fresh(project):
    project.save({"src/db/a.py": CODE, "AGENTS.md": "`db/a.py` and `a.py`"})
    project.move("src/db", "lib/db")
    project.save()
    assert project.alarms() == []


@pytest.mark.parametrize(
    "drawing",
    [
        "app/\n├── src/\n│   ├── a.py  # one\n│   └── b.py\n└── c.py",
        ".\n|-- src\n|   |-- a.py\n|   `-- b.py\n`-- c.py",
        "\nsrc/\n  a.py   one\n  b.py   two\nc.py",
    ],
)
def test_a_drawn_tree_is_read_line_by_line(project, drawing):
    files = {"src/a.py": CODE, "src/b.py": "", "c.py": "", "other/a.py": ""}
    project.save({**files, "AGENTS.md": f"```\n{drawing}\n```".encode()})
    project.remove("src/a.py")
    assert [(line, status) for line, status, _ in project.alarms()] == [(4, "stale")]


def test_a_drawing_of_another_project_says_nothing(project):
    drawing = "```\nyour-app/\n├── one.py\n├── two.py\n└── setup.py\n```"
    project.save({"setup.py": CODE, "AGENTS.md": drawing})
    project.remove("setup.py")
    assert project.alarms() == []


def test_a_path_that_was_already_deleted_is_suspect(project):
    project.save({"src/a.py": CODE, "b.py": ""})
    commit = project.remove("src/a.py", "b.py")
    project.save({"AGENTS.md": "- `src/a.py`\n- `b.py`\n- `src/never.py`\n"})
    assert project.alarms() == [(1, "suspect", "src/a.py")]
    assert project.reasons() == [f"`src/a.py` was removed {commit}"]


def test_what_only_looks_like_a_lost_path_says_nothing(project):
    text = """\
        - Build into `dist/app.js`.
        - Type `/review`.
        - Name components in PascalCase, e.g. `Field.tsx`.
        - See [`src/gone.py`](https://example.com/src/gone.py).
        - It writes `state.json`.
        """
    gone = ["dist/app.js", "review/a.py", "ui/Field.tsx", "src/gone.py", "fixtures/state.json"]
    project.save({**dict.fromkeys(gone, "x"), "AGENTS.md": text})
    project.remove(*gone)
    project.save({".gitignore": "dist/\n"})
    assert project.alarms() == []


def test_a_folder_that_holds_only_ignored_leftovers_is_gone(project):
    project.save({"old/a.py": CODE, ".gitignore": "*.pyc\n", "AGENTS.md": "See `old/`."})
    project.write({"old/a.pyc": ""})
    project.remove("old/a.py")
    assert project.alarms() == [(1, "stale", "old/")]


def test_a_submodule_is_not_gone(project):
    project.add_submodule("lib", {"a.py": CODE, "AGENTS.md": "`src/b.py`"})
    project.save({"src/b.py": "", "AGENTS.md": "See `lib/` and `lib/a.py`."})
    project.remove("src/b.py")
    assert project.alarms() == []
    project.git("submodule", "deinit", "lib")
    assert project.alarms() == []


def test_a_project_in_a_subfolder_of_its_repository(project):
    project.save({"app/src/a.py": "def load_all(): ...", "app/AGENTS.md": "`src/a.py` `load_all`"})
    commit = project.remove("app/src/a.py")
    (alarm,) = lint(project.root / "app")
    assert alarm["reason"] == f"`src/a.py` was removed {commit}; `load_all` was removed {commit}"


def test_a_lone_name_that_the_code_still_spells_may_be_a_file_of_its_users(project):
    project.save({"shop.toml": "", "AGENTS.md": "Look for `shop.toml`.\n\nSee [ours](shop.toml)."})
    project.remove("shop.toml")
    assert project.alarms() == [(1, "stale", "shop.toml"), (3, "stale", "shop.toml")]
    project.save({"settings.py": 'NAME = "shop.toml"\n'})
    assert project.alarms() == [(1, "suspect", "shop.toml"), (3, "stale", "shop.toml")]


@pytest.mark.parametrize(
    "noise",
    [
        "[x](src/a%00b.md)",
        f"[x]({'a' * 200_000}.md)",
        " ".join(f"`{number:0200}/a.py`" for number in range(200)),
    ],
    ids=["null", "long", "many"],
)
def test_paths_that_no_command_could_hold_hide_no_alarm(project, noise):
    project.save({"src/a.py": "", "AGENTS.md": f"`src/a.py`\n\n{noise}"})
    project.remove("src/a.py")
    assert project.alarms() == [(1, "stale", "src/a.py")]


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("See `My App/café menu.py`.", "My App/café menu.py"),
        ("See `My\nApp/`.", "My App/"),
        ("See `café menu.py`.", "café menu.py"),
        ('Run `python "My App/café menu.py"`.', "My App/café menu.py"),
        ("```sh\npython 'My App/café menu.py'\n```", "My App/café menu.py"),
    ],
)
def test_a_path_with_spaces_is_read_whole(project, text, reference):
    project.save({"My App/café menu.py": CODE, "AGENTS.md": text})
    assert project.alarms() == []
    commit = project.remove("My App")
    assert project.reasons() == [f"`{reference}` was removed {commit}"]


def test_without_history_a_command_is_not_taken_for_a_path_with_spaces(tmp_path):
    (tmp_path / "run.py").write_text(CODE)
    (tmp_path / "AGENTS.md").write_text("Run `python run.py`.")
    assert lint(tmp_path) == []


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("`python ${CLAUDE_SKILL_DIR}/scripts/go.py`", "stale"),
        ("`${CLAUDE_PLUGIN_ROOT}/ship/scripts/go.py`", "stale"),
        ("`$CLAUDE_PROJECT_DIR/kit/ship/scripts/go.py`", "stale"),
        ("[it](${CLAUDE_SKILL_DIR}/scripts/go.py)", "stale"),
        ("`scripts/{go,stay}.py`", "stale"),
        ("`kit/ship/scripts/{stay.sh, go.py}`", "stale"),
        ("[it](my%20caf%C3%A9.txt)", "stale"),
        ("`kit/**/*.py`", "suspect"),
        ("`backend/**/*.php`", "stale"),
        ("`$OUT/scripts/go.py`", None),
        ("`kit/**/*.{sh,py}`", None),
        ("`kit/*/scripts/*.sh`", None),
        ("`kit/**/*.log`", None),
    ],
)
def test_a_path_behind_a_variable_braces_a_pattern_or_an_encoding(project, text, status):
    gone = ["kit/ship/scripts/go.py", "kit/ship/my café.txt", "backend/a.php"]
    kept = ["kit/ship/scripts/stay.sh", "apps/backend/b.php"]
    project.save({**{path: path for path in gone + kept}, "kit/ship/SKILL.md": f"See {text}."})
    project.remove(*gone)
    assert [found for _, found, _ in project.alarms()] == ([status] if status else [])
