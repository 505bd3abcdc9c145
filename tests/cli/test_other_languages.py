"""impact and tests in languages whose imports are not read."""

from tests.host_support import stilltrue


def test_a_language_on_no_list_is_answered_from_names(repo):
    repo.write({"cart.roc": "total = 1", "app.roc": "import Cart", "test/cart_test.roc": "check"})
    impact = stilltrue(repo.root, "impact", "cart.roc")
    assert impact.returncode == 0
    assert "app.roc" in impact.stdout
    assert "test/cart_test.roc" in impact.stdout
    assert stilltrue(repo.root, "tests", "cart.roc").stdout == "test/cart_test.roc\n"


def test_having_no_command_fails_the_pipe_also_with_first(repo):
    repo.write({"lib/cart.ex": "", "test/cart_test.exs": "", "test/test_helper.exs": ""})
    done = stilltrue(repo.root, "tests", "lib/cart.ex", "--first", "3", "--commands")
    assert (done.returncode, done.stdout) == (2, "false\n")
    assert "No runner is known for test/cart_test.exs." in done.stderr


def test_another_languages_command_does_not_pass_for_them_or_swallow_the_failure(repo):
    repo.write({"cart.ex": "", "cart_test.exs": "", "test_a.py": "def test(): ..."})
    done = stilltrue(repo.root, "tests", "cart.ex", "--commands")
    command, last = done.stdout.splitlines()
    assert ("</dev/null" in command, last) == (True, "false")
    assert stilltrue(repo.root, "tests", "cart.ex", "--first", "1", "--commands").returncode == 2
