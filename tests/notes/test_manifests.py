import json

import pytest


@pytest.mark.parametrize(
    ("file", "text", "written", "old", "new"),
    [
        ("package.json", '{"dependencies": {"react": "^18.2.0"}}', "React 18", "18.2", "19.0"),
        ("package.json", '{"engines": {"node": ">=18"}}', "Node.js 18", "18", "22"),
        ("go.mod", "module a\n\ngo 1.24.0\n", "Go 1.24", "1.24", "1.25"),
        ("pyproject.toml", 'requires-python = ">=3.10"', "Python 3.10", "3.10", "3.12"),
        ("Cargo.toml", 'axum = { version = "0.7" }', "Axum v0.7", "0.7", "0.8"),
        ("Gemfile", 'gem "rails", "~> 7.1"', "Rails 7.1", "7.1", "8.0"),
        ("composer.json", '{"laravel/framework": "^11.0"}', "Laravel 11", "11", "12"),
        ("go.mod", "go 1.24.3", "Go toolchain is pinned to 1.24.3", "24", "25"),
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
        ("composer.json", '{"scripts": {"check-all": "x"}}', "composer check-all"),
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


def package(*scripts, **keys):
    return json.dumps({"scripts": dict.fromkeys(scripts, "echo ${A}"), **keys})


@pytest.mark.parametrize(
    ("command", "is_outdated"),
    [
        ("pnpm --filter @shop/web e2e", True),
        ("pnpm --filter=web run e2e", True),
        ("npm --prefix apps/web run e2e", True),
        ("npm run e2e -w apps/web", True),
        ("yarn workspace @shop/web e2e", True),
        ("bun run --cwd apps/web e2e", True),
        ("cd apps/web && npm run e2e", True),
        ("make -C apps/web e2e", True),
        ("npm run build", True),  # only the package has it now
        ("npm run prettier", True),
        ("npm run e2e", False),
        ("make e2e", False),
        ("pnpm -r build", False),
        ("pnpm --filter './apps/*' build", False),
        ("cd apps/web && npm run build", False),
        ("pnpm prettier", False),  # it runs the dependency
        ("pnpm install", False),
        ("pnpm run install", True),
    ],
)
def test_a_task_is_looked_up_where_its_command_runs(project, command, is_outdated):
    keys = {"devDependencies": {"prettier": "^3"}}
    project.save(
        {
            "package.json": package("e2e", "build", "prettier", "install", **keys),
            "apps/web/package.json": package("e2e", "build", name="@shop/web"),
            "Makefile": "e2e:\n",
            "apps/web/Makefile": "e2e:\n",
            "AGENTS.md": f"Run `{command}`.",
        }
    )
    project.write({"package.json": package("e2e", **keys), "apps/web/Makefile": ""})
    commit = project.save({"apps/web/package.json": package("build", name="@shop/web")})
    assert [reason.endswith(commit) for reason in project.reasons()] == [True] * is_outdated


def test_a_table_of_removed_commands_is_checked_for_its_replacements(project):
    table = "## Removed\n\n| Old | New |\n|---|---|\n| `make chk` | `make verify` |\n"
    project.save({"Makefile": "chk:\nverify:\n", "AGENTS.md": table})
    project.save({"Makefile": ""})
    assert project.reasons()[0].startswith("`make verify` was removed")
    assert "chk" not in project.reasons()[0]


def test_a_version_among_several_that_are_allowed_is_fresh(project):
    manifest = '{"require": {"laravel/framework": "%s"}}'
    project.save({"composer.json": manifest % "^11.0", "AGENTS.md": "Laravel 11"})
    project.save({"composer.json": manifest % "^10.0 || ^11.0"})
    assert project.alarms() == []
