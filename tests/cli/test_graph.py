"""impact and tests, as processes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.host_support import stilltrue

SOURCES = {
    "auth/tokens.py": "def sign(): ...\n",
    "auth/session.py": "from auth.tokens import sign\n",
    "app.py": "import auth.session\n",
    "tests/conftest.py": "",
    "tests/test_app.py": "import app\ndef test(): ...\n",
    "tests/test_tokens.py": "import auth.tokens\ndef test(): ...\n",
    "tests/test_other.py": "def test(): assert False\n",
    "settings.yaml": "",
    "README.md": "",
}
SELECTED = ["tests/test_tokens.py", "tests/test_app.py"]


@pytest.fixture
def root(repo):
    repo.write(SOURCES)
    repo.commit()
    return repo.root


def lines(folder, *arguments):
    done = stilltrue(folder, *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_impact_draws_a_tree(root):
    assert lines(root / "auth", "impact", "tokens.py", "--depth", "0") == [
        "Impact of changing auth/tokens.py",
        "Dependents (4):",
        "├── auth/session.py:1 (sign)",
        "│   └── app.py:1",
        "│       └── tests/test_app.py:1",
        "└── tests/test_tokens.py:1",
        "All dependents (4), by distance: 2 at 1, 1 at 2, 1 at 3",
        "Tests to run, nearest first (2):",
        *(f"  {test}" for test in SELECTED),
        "Direct dependencies: none",
    ]


def test_impact_as_json_and_with_findings(root, memory):
    memory.store("`sign` is not safe across threads.", file_path="auth/tokens.py")
    assert "not safe across threads" in "".join(lines(root, "impact", "tokens.py"))
    tokens, app = json.loads("".join(lines(root, "impact", "tokens.py", "app.py", "--json")))
    assert [
        (d["importer"], d["line"], d["names"], d["distance"]) for d in tokens["dependents"]
    ] == [
        ("auth/session.py", 1, ["sign"], 1),
        ("tests/test_tokens.py", 1, [], 1),
    ]
    assert (tokens["tests"], len(tokens["findings"])) == (SELECTED, 1)
    assert (app["dependencies"], app["findings"]) == (["auth/session.py"], [])


def test_why(root):
    assert lines(
        root, "impact", "session.py", "conftest.py", "test_other.py", "--why=test_app.py"
    ) == [
        "tests/test_app.py:1",
        "  → app.py:1",
        "  → auth/session.py",
        "tests/test_app.py [implicit]",
        "  → tests/conftest.py",
        "tests/test_app.py does not depend on tests/test_other.py.",
    ]


def test_the_tests_of_uncommitted_changes_go_straight_to_pytest(repo, root):
    repo.edit("auth/tokens.py", "...", "pass")
    assert lines(root, "tests") == SELECTED
    from_inside = lines(root / "tests", "tests")
    assert from_inside == ["test_tokens.py", "test_app.py"]
    command = [sys.executable, "-m", "pytest", "-o", f"pythonpath={root.as_posix()}", *from_inside]
    done = subprocess.run(command, cwd=root / "tests", capture_output=True, text=True)
    assert "2 passed" in done.stdout


def test_since_with_deleted_files(repo, root):
    repo.delete("auth/session.py")
    repo.delete("tests/test_other.py")
    repo.commit()
    assert lines(root, "tests", "--since", "HEAD~1") == ["tests/test_app.py"]
    assert lines(root / "auth", "tests", "session.py") == ["../tests/test_app.py"]
    assert "Nothing has changed" in stilltrue(root, "tests").stderr


def test_a_folder_stands_for_its_files(root):
    assert lines(root, "tests", "auth/") == SELECTED


def test_configuration_selects_every_test_and_prose_none(root):
    done = stilltrue(root, "tests", "settings.yaml", "tokens.py")
    assert done.stdout.split() == [*SELECTED, "tests/test_other.py"]
    assert "cannot judge settings.yaml" in done.stderr
    done = stilltrue(root, "tests", "README.md", "--json")
    assert "No test is known to reach README.md" in done.stderr
    assert json.loads(done.stdout) == {
        "changed": ["README.md"],
        "tests": [],
        "unjudged": [],
        "untested": ["README.md"],
    }


def test_code_that_no_test_reaches_is_named_and_selects_its_package(repo, root):
    repo.write({"auth/plugin.py": ""})
    done = stilltrue(root, "tests")
    assert sorted(done.stdout.split()) == sorted([*SELECTED, "tests/test_other.py"])
    assert "No test is known to reach auth/plugin.py" in done.stderr
    assert "widened to the package's tests" in done.stderr


def test_the_files_that_init_writes_select_no_test(root):
    for client in ("claude", "cursor", "vscode", "codex", "gemini"):
        lines(root, "init", client)
    done = stilltrue(root, "tests")
    assert done.stdout == ""
    assert ".mcp.json" in done.stderr


@pytest.mark.parametrize("path", ["package.json", "babel.config.js", "tests/data/sample.py"])
def test_configuration_and_data_select_every_test_even_as_code(repo, root, path):
    repo.write({path: "{}", "version.js": "require('./package.json')"})
    done = stilltrue(root, "tests", path)
    assert "tests/test_other.py" in done.stdout
    assert f"cannot judge {path}" in done.stderr


def test_go_is_given_packages_and_one_language_can_be_chosen(repo, root):
    repo.write(dict.fromkeys(["a_test.go", "db/a_test.go", "db/b_test.go", "ui/a.test.ts"], ""))
    assert sorted(lines(root, "tests", "--language", "go")) == [".", "./db"]
    assert lines(root, "tests", "--language", "typescript") == ["ui/a.test.ts"]


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("impact auth/token.py", "Did you mean: auth/tokens.py"),
        ("impact settings.yaml", "cannot judge"),
        ("tests auth/token.py", "Did you mean: auth/tokens.py"),
        ("tests --since nowhere", "git knows no commit nowhere"),
    ],
)
def test_a_mistake_is_one_line(root, arguments, remedy):
    done = stilltrue(root, *arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert remedy in done.stderr


def test_a_plain_folder_is_read_but_not_the_home_folder(tmp_path):
    (tmp_path / "a.py").touch()
    (tmp_path / "test_a.py").write_text("import a")
    assert lines(tmp_path, "tests", "a.py") == ["test_a.py"]
    assert "--root" in stilltrue(Path.home(), "tests", "a.py").stderr


@pytest.mark.parametrize("changed", ["src/Cart.scala", "src", "build.sbt"])
def test_a_language_whose_imports_are_not_read_never_gives_an_empty_success(repo, changed):
    repo.write({"src/Cart.scala": "", "build.sbt": "", "release.py": ""})
    done = stilltrue(repo.root, "tests", changed)
    assert (done.returncode, done.stdout) == (2, "")
    assert "does not read the imports of .scala files" in done.stderr
    assert "Every test" not in done.stderr


def test_nor_does_a_language_that_is_not_recognised(repo):
    repo.write({"cart.cob": ""})
    done = stilltrue(repo.root, "tests")
    assert (done.returncode, done.stdout) == (2, "")
    assert "cannot judge cart.cob, and knows of no test" in done.stderr


def test_doctor_names_the_languages_whose_imports_are_not_read(repo):
    repo.write({"Cart.scala": "", "app.py": ""})
    checks = json.loads(stilltrue(repo.root, "doctor", "--json").stdout)
    (check,) = (check for check in checks if check["subject"] == "imports")
    assert check["ok"]
    assert "imports of .scala files" in check["state"]


@pytest.mark.parametrize("changed", ["src/lib.rs", "settings.yaml"])
def test_pytest_is_not_handed_the_options_of_cargo(repo, root, changed):
    crate = {"Cargo.toml": '[package]\nname = "core"', "src/lib.rs": "#[test]\nfn runs() {}"}
    repo.write(crate | {"pyproject.toml": ""})
    done = stilltrue(root, "tests", changed)
    assert sorted(done.stdout.splitlines()) == sorted([*SELECTED, "tests/test_other.py"])
    assert "--language rust" in done.stderr
    assert "--lib" in stilltrue(root, "tests", changed, "--language", "rust").stdout


def test_another_languages_tests_are_printed_by_name(repo):
    repo.write(dict.fromkeys(["lib/cart.ex", "test/a_test.exs", "test/cart_test.exs"], ""))
    done = stilltrue(repo.root, "tests", "lib/cart.ex")
    assert (done.returncode, done.stdout) == (0, "test/cart_test.exs\ntest/a_test.exs\n")
    assert "only by name" in done.stderr
    assert lines(repo.root, "tests", "lib/cart.ex", "--first", "1") == ["test/cart_test.exs"]
    assert "  test/cart_test.exs" in lines(repo.root, "impact", "lib/cart.ex", "--symbol", "f")
    done = stilltrue(repo.root, "tests", "lib/cart.ex", "--commands")
    assert (done.returncode, done.stdout) == (2, "false\n")


def test_a_test_without_a_runner_is_never_left_out_in_silence(repo, root):
    repo.write({"tests/login.robot": ""})
    done = stilltrue(root, "tests", "auth/")
    assert (done.returncode, done.stdout.split()) == (2, SELECTED)
    assert "Run tests/login.robot too" in done.stderr
