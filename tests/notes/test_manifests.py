import pytest


@pytest.mark.parametrize(
    ("file", "text", "written", "old", "new"),
    [
        ("package.json", '{"dependencies": {"react": "^18.2.0"}}', "React 18", "18.2", "19.0"),
        ("package.json", '{"engines": {"node": ">=18"}}', "Node.js 18", "18", "22"),
        ("go.mod", "module a\n\ngo 1.24.0\n", "Go 1.24", "1.24", "1.25"),
        ("pyproject.toml", 'requires-python = ">=3.10"', "Python 3.10", "3.10", "3.12"),
        ("Cargo.toml", 'axum = { version = "0.7" }', "Axum v0.7", "0.7", "0.8"),
    ],
)
def test_a_version_that_matched_and_does_not_now_is_stale(project, file, text, written, old, new):
    project.save({file: text, "AGENTS.md": f"Built on {written}."})
    project.edit(file, old, new)
    commit = project.save()
    assert project.alarms() == [(1, "stale", written)]
    assert project.reasons()[0].startswith(f"`{written}` was changed {commit}, and {file} now has")


@pytest.mark.parametrize(
    "text",
    [
        "Effects run twice since React 18.",
        "Batching was added in React 18.",
        "There has been a change in the way that roots are made in `react` version `18`.",
    ],
)
def test_a_version_that_dates_an_event_stays_true(project, text):
    project.save(
        {"package.json": '{"react": "18.2.0"}', "AGENTS.md": f"{text}\n\nWe use React 18."}
    )
    project.save({"package.json": '{"react": "19.0.0"}'})
    assert project.alarms() == [(3, "stale", "React 18")]


def test_versions_that_say_nothing(project):
    before = '{"react": "18.2.0", "vite": "5.0.0", "zod": "3.0.0"}'
    project.save({"package.json": before, "AGENTS.md": "React 18, Vite 4 and Zod 3."})
    after = '{"react": "18.3.1", "vite": "6.0.0", "zod": "4.0.0"}'
    project.save({"package.json": after, "old/package.json": '{"zod": "3.0.0"}'})
    assert project.alarms() == []


@pytest.mark.parametrize(
    ("file", "text", "command"),
    [
        ("Makefile", "check-all: lint\n\ttrue\n", "make check-all"),
        ("justfile", "check-all *args:\n  true\n", "just check-all"),
        ("Taskfile.yml", "tasks:\n  check-all:\n    cmd: x\n", "task check-all"),
        ("package.json", '{"scripts": {"check-all": "x"}}', "npm run check-all"),
        ("package.json", '{"scripts": {"check-all": "x"}}', "pnpm check-all"),
    ],
)
def test_a_task_that_is_gone_is_suspect(project, file, text, command):
    project.save({file: text, "AGENTS.md": f"Run `{command}`, and make sure it passes."})
    project.edit(file, "check-all", "verify")
    commit = project.save()
    assert project.alarms() == [(1, "suspect", command)]
    assert project.reasons() == [f"`{command}` was removed from {file} {commit}"]


def test_a_task_that_moved_to_an_included_file_or_a_script_is_fresh(project):
    before = {"Makefile": "lint:\n", "mise.toml": '[tasks."test:unit"]\n'}
    project.save({**before, "AGENTS.md": "`make lint`, `mise run test:unit`"})
    project.save({"Makefile": "", "a/b.mk": "lint:\n", "mise.toml": "", "mise-tasks/test/unit": ""})
    assert project.alarms() == []


def test_a_version_may_start_a_sentence(project):
    project.save({"package.json": '{"react": "18.2.0"}', "AGENTS.md": "A shop. React 18 draws it."})
    project.save({"package.json": '{"react": "19.0.0"}'})
    assert project.alarms() == [(1, "stale", "React 18")]
