"""`tests --first` and `tests -0`, as processes."""

import json
import subprocess
import sys

import pytest

from tests.host_support import PROGRAM, stilltrue

SOURCES = {
    "shop.py": """
        class Cart:
            def add(self): return 1
            def clear(self): return 2
        def tax(): return 3
        def ship(): return 4
    """,
    "tests/test_shop.py": """
        import shop
        def test_a(): assert shop.tax()
        def test_b(): assert shop.tax() > 0
        def test_c(): assert shop.Cart().add()
        class TestD:
            def test_e(self): assert shop.Cart().clear()
        def test_f(): assert shop.ship()
    """,
    "settings.yaml": "",
}


@pytest.fixture
def shop(repo):
    repo.write(SOURCES)
    repo.commit()
    return repo


def first(repo, *arguments):
    done = stilltrue(repo.root, "tests", "--first", *arguments)
    assert done.returncode == 0, done.stderr
    return [line.removeprefix("tests/test_shop.py::") for line in done.stdout.splitlines()]


def test_pytest_runs_the_case_for_the_changed_method(shop):
    shop.edit("shop.py", "return 2", "return 0")
    shop.edit("shop.py", "return 3", "return (3)  # only layout")
    chosen = stilltrue(shop.root, "tests", "--first", 1).stdout.split()
    assert chosen == ["tests/test_shop.py::TestD::test_e"]
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", *chosen]
    assert (
        "1 failed in"
        in subprocess.run(command, cwd=shop.root, capture_output=True, text=True).stdout
    )


def test_each_changed_definition_has_a_case_before_any_has_two(shop):
    shop.edit("shop.py", "return 3", "return 5")
    shop.commit()
    shop.edit("shop.py", "def ship(): return 4", "")
    assert first(shop, 1) == ["test_f"]
    assert first(shop, 2, "--since", "HEAD~") == ["test_a", "test_f"]


def test_an_edited_case_is_run(shop):
    shop.edit("tests/test_shop.py", "> 0", "> 1")
    assert first(shop, 1) == ["test_b"]


def test_line_ends_change_no_definition(shop):
    text = shop.read("shop.py").replace("return 4", "return 5")
    shop.write({"shop.py": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()})
    assert first(shop, 1) == ["test_f"]


def test_a_named_file_needs_no_commit(repo):
    repo.write(SOURCES)
    assert len(first(repo, 3, "shop.py")) == 3


def test_a_deleted_file_still_has_cases(shop):
    shop.delete("shop.py")
    assert len(first(shop, 2)) == 2


def test_a_change_that_cannot_be_judged_still_gives_cases_and_says_so(shop):
    shop.write({"settings.yaml": "a: 1"})
    done = stilltrue(shop.root, "tests", "--first", 1, "--json")
    answer = json.loads(done.stdout)
    assert answer["first"] == ["tests/test_shop.py::test_a"]
    assert answer["tests"] == ["tests/test_shop.py"]
    assert "cannot judge settings.yaml" in done.stderr
    assert "Every test is listed" not in done.stderr


def test_nul_ends_each_argument_and_a_piped_carriage_return_is_dropped(shop):
    shop.write({"tests/test_café's menu.py": "import shop\ndef test(): ..."})
    command = [PROGRAM, "tests", "-0", "shop.py\r"]
    printed = subprocess.run(command, cwd=shop.root, capture_output=True).stdout
    assert printed == "tests/test_shop.py\0tests/test_café's menu.py\0".encode()


@pytest.mark.parametrize("arguments", [("--first", 0), ("-0", "--json")])
def test_bad_options_are_refused(shop, arguments):
    done = stilltrue(shop.root, "tests", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
