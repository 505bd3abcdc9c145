"""What `tests --commands` prints is run by a real shell, and by the real runners."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.host_support import stilltrue

pytestmark = pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")

# Read on import, because each test runs with another home and without the STILLTRUE_* variables.
RUNNERS = os.environ.get("STILLTRUE_TEST_RUNNERS")
RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or str(Path.home() / ".rustup")
MAVEN_REPOSITORY = Path.home() / ".m2/repository"


@pytest.fixture(autouse=True)
def _offline_runners(monkeypatch, tmp_path_factory):
    folders = [Path(sys.executable).parent, *([Path(RUNNERS, "env/bin")] if RUNNERS else [])]
    for name, value in {
        "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
        "NO_COLOR": "1",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "npm_config_update_notifier": "false",
        "npm_config_offline": "true",
        "GOCACHE": str(tmp_path_factory.getbasetemp() / "go"),
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
        "GOFLAGS": "-buildvcs=false -vet=off",
        "CGO_ENABLED": "0",
        "CARGO_NET_OFFLINE": "true",
        "RUSTUP_HOME": RUSTUP_HOME,
    }.items():
        monkeypatch.setenv(name, value)


def needs(program):
    if not shutil.which(program):
        (pytest.fail if RUNNERS else pytest.skip)(f"no {program}: see .ci/runners")


def start(repo, files):
    repo.write({".gitignore": "node_modules\n__pycache__\ntarget\nCargo.lock\ntest-results\n"})
    repo.write(files)
    repo.commit()


def run(folder, *arguments):
    """Pipe the commands to a shell, and return its status and all that was printed."""
    printed = stilltrue(folder, "tests", "--commands", *arguments)
    done = subprocess.run(
        ["sh", "-e"], cwd=folder, input=printed.stdout, capture_output=True, encoding="utf-8"
    )
    return done.returncode, printed.stdout + printed.stderr + done.stdout + done.stderr


CART = "def total(x):\n    return sum(x)\n"
TEST = "from cart import total\ndef test_total():\n    assert total([1]) == 1\n"
ODD_FOLDERS = ["-dash", "@at", "it's a $HOME", "app/[id]", "(shop)"]


def test_pytest_is_given_any_path(repo):
    folders = [*ODD_FOLDERS, "line\nbreak", "##[x"]
    start(repo, {"cart.py": CART} | {f"{f}/test_{n}.py": TEST for n, f in enumerate(folders)})
    repo.edit("cart.py", "sum(x)", "0")
    status, output = run(repo.root)
    assert (status, f"{len(folders)} failed" in output) == (1, True), output


@pytest.mark.parametrize(
    ("settings", "source"),
    [
        ("", f"import pytest\npytest.importorskip('absent')\n{TEST}"),
        ("", "from cart import total\nif 0:\n    def test_total(): total([])"),
        ("", "import cart\nclass TestA:\n    if 0:\n        def test_total(self): cart.total([])"),
        ("python_functions = check_*", TEST),
        ("addopts = -m slow", TEST),
    ],
)
def test_a_case_that_pytest_does_not_collect_is_no_failure(repo, settings, source):
    start(repo, {"cart.py": CART, "pytest.ini": f"[pytest]\n{settings}", "test_a.py": source})
    repo.edit("cart.py", "sum(x)", "0")
    status, output = run(repo.root, "--first", 2)
    assert (status, "collected" in output) == (0, True), output


@pytest.mark.parametrize(
    "files",
    [
        {"pytest.ini": "[pytest]\ntestpaths = tests"},
        {"pytest.ini": "[pytest]\naddopts = --ignore e2e"},
        {"pytest.ini": "[pytest]\nnorecursedirs = e*"},
        {"conftest.py": "collect_ignore = ['e2e/test_b.py']"},
    ],
)
def test_what_pytest_leaves_out_is_not_run(repo, files):
    tests = {"tests/test_a.py": TEST, "e2e/test_b.py": f"import absent\n{TEST}"}
    start(repo, {"cart.py": CART, **tests, **files})
    status, output = run(repo.root, "cart.py")
    assert (status, "1 passed" in output) == (0, True), output
    assert "conftest.py" in files or "leaves out e2e/test_b.py" in output


def test_each_project_is_run_in_its_folder_and_cannot_swallow_the_next_line(repo):
    project = {"pyproject.toml": "", "cart.py": CART, "tests/test_a.py": TEST}
    start(repo, {f"{f}/{name}": text for f in ("-a", "b c") for name, text in project.items()})
    status, output = run(repo.root / "-a/tests", repo.root)
    assert (status, output.count("1 passed")) == (0, 2), output
    assert output.count("</dev/null") == 1


def test_json_has_each_folder_and_its_arguments(repo):
    start(repo, {"uv.lock": "", "a/setup.py": "", "a/cart.py": CART, "a/test_a.py": TEST})
    done = stilltrue(repo.root, "tests", "a/cart.py", "--commands", "--json", "--first", 1)
    arguments = ["uv", "run", "python", "-m", "pytest", "test_a.py::test_total"]
    assert json.loads(done.stdout)["commands"] == [{"folder": "a", "arguments": arguments}]


@pytest.mark.parametrize("path", ["a.test.js", "mistyped.js"])
def test_an_error_fails_the_shell_too(repo, path):
    start(repo, {"a.test.js": "it('has no runner', () => {})"})
    status, output = run(repo.root, path)
    assert (status, output.splitlines()[0]) == (1, "false")


JAVASCRIPT = {
    "jest": ("jest", "", r"Tests:.* (\d+) passed"),
    "vitest": ("vitest run", "import { it } from 'vitest'", r"Tests +(\d+) passed"),
    "mocha": ("mocha '**/*.test.js'", "", r"(\d+) passing"),
    "@playwright/test": ("", "import { test as it } from '@playwright/test'", r"(\d+) passed"),
    "node": ("node --test", "const { it } = require('node:test')", r"pass (\d+)"),
}


@pytest.mark.parametrize("runner", JAVASCRIPT)
def test_javascript_runners_run_every_file_and_then_one_case(repo, runner):
    if not RUNNERS:
        pytest.skip("no JavaScript runners: see .ci/runners")
    script, heading, passes = JAVASCRIPT[runner]
    manifest = {"scripts": {"test": script} if script else {}, "devDependencies": {runner: "*"}}
    files = {
        "web/package.json": json.dumps(manifest),
        "web/cart.js": "function total(x) { return x }\nmodule.exports = { total }\n",
    }
    for folder in ODD_FOLDERS:
        cart = "../" * len(folder.split("/")) + "cart.js"
        load = "import cart from '%s'" if "import" in heading else "const cart = require('%s')"
        check = "() => { if (cart.total(1) !== 1) throw new Error() }"
        files[f"web/{folder}/a.test.js"] = (
            f"{heading}\n{load % cart}\n"
            f'it("sums {folder}", {check})\nit("sums more in {folder}", {check})\n'
        )
    start(repo, files)
    (repo.root / "web/node_modules").symlink_to(Path(RUNNERS, "node_modules"))
    repo.edit("web/cart.js", "return x", "return +x")
    for arguments, expected in (((), 2 * len(ODD_FOLDERS)), (("--first", 1), 1)):
        status, output = run(repo.root, *arguments)
        assert status == 0, output
        assert sum(map(int, re.findall(passes, output))) == expected, output


def test_go_runs_each_module_and_no_package_that_it_cannot_build(repo):
    needs("go")
    test = 'package p\nimport ("testing"; "m/cart")\nfunc TestA(t *testing.T) { cart.Total(1) }\n'
    start(
        repo,
        {
            "go.mod": "module m\ngo 1.21\n",
            "cart/cart.go": "package cart\nfunc Total(x int) int { return x }\n",
            "plain/a_test.go": test,
            "tagged/a_test.go": f"//go:build integration\n\n{test}",
            "other/a_plan9_test.go": test,
            "nested/go.mod": "module n\ngo 1.21\nrequire m v0.0.0\nreplace m => ../\n",
            "nested/a_test.go": test,
        },
    )
    status, output = run(repo.root, "cart/cart.go")
    assert (status, sorted(re.findall(r"^ok\s+(\S+)", output, re.M))) == (0, ["m/plain", "n"])
    assert "leaves out tagged/a_test.go" in output


def test_cargo_is_given_the_feature_that_a_module_needs(repo):
    needs("cargo")
    start(
        repo,
        {
            "a b/Cargo.toml": '[package]\nname="a"\nversion="0.1.0"\n[features]\nx=[]\nnightly=[]',
            "a b/src/lib.rs": '#[cfg(feature = "x")]\npub mod cart;\n'
            '#[cfg(feature = "nightly")]\nmod fast;',
            "a b/src/cart.rs": "mod sums;\npub fn total(x: i32) -> i32 { x }",
            "a b/src/cart/sums.rs": "#[test]\nfn sums() { assert_eq!(super::total(1), 1) }",
            "a b/src/fast.rs": "#[test]\nfn fast() { absent() }",
        },
    )
    repo.edit("a b/src/cart.rs", "{ x }", "{ x + 1 }")
    status, output = run(repo.root)
    assert (status, "1 failed" in output) == (101, True), output
    assert "leaves out a b/src/fast.rs" in output


@pytest.mark.skipif(
    not shutil.which("mvn")
    or not (MAVEN_REPOSITORY / "org/apache/maven/surefire/surefire-junit-platform/3.5.4").exists(),
    reason="needs Maven, with Surefire 3.5.4 and JUnit 5.13.4 in its local repository",
)
def test_maven_runs_nested_classes_and_no_integration_test(repo):
    def artifact(tag, group, name, version, more=""):
        parts = f"<groupId>{group}</groupId><artifactId>{name}</artifactId>"
        return f"<{tag}>{parts}<version>{version}</version>{more}</{tag}>"

    plugins = {"compiler": "3.14.0", "resources": "3.3.1", "surefire": "3.5.4"}
    pom = f"""<project><modelVersion>4.0.0</modelVersion>
        <groupId>a</groupId><artifactId>a</artifactId><version>1</version>
        <properties><maven.compiler.release>17</maven.compiler.release></properties><dependencies>
        {artifact("dependency", "org.junit.jupiter", "junit-jupiter", "5.13.4")}
        </dependencies><build><plugins>"""
    # Without this, Maven 3.8 adds a version of its own, which it would have to download.
    utils = artifact("dependency", "org.codehaus.plexus", "plexus-utils", "3.6.0")
    more = f"<dependencies>{utils}</dependencies>"
    for name, version in plugins.items():
        pom += artifact("plugin", "org.apache.maven.plugins", f"maven-{name}-plugin", version, more)
    test = """import org.junit.jupiter.api.*;
        class %s {
          @Nested class Inner {
            @Test void sums() { Assertions.assertEquals(1, Cart.total(1)); }
          }
        }"""
    start(
        repo,
        {
            "pom.xml": f"{pom}</plugins></build></project>",
            ".mvn/maven.config": f"--offline\n-Dmaven.repo.local={MAVEN_REPOSITORY}\n",
            "src/main/java/Cart.java": "class Cart { static int total(int x) { return x; } }",
            "src/test/java/CartTest.java": test % "CartTest",
            "src/test/java/CartIT.java": test % "CartIT",
        },
    )
    repo.edit("src/main/java/Cart.java", "return x", "return 0")
    status, output = run(repo.root, "--first", 5)
    assert (status, "Running CartIT" in output) == (1, False), output
    assert "Tests run: 1, Failures: 1" in output, output


RUBY_CART = {"gem/lib/cart.rb": "class Cart\n  def total = 1\nend\n"}


def test_rspec_runs_files_and_single_examples(repo):
    needs("rspec")
    spec = (
        "RSpec.describe Cart do\n  it('sums') { expect(Cart.new.total).to eq 1 }\n"
        "  it('is a class') { expect(1).to eq 1 }\nend\n"
    )
    helpers = {"gem/.rspec": "--require spec_helper", "gem/spec/spec_helper.rb": "require 'cart'"}
    start(repo, RUBY_CART | helpers | {f"gem/spec/{f}/cart_spec.rb": spec for f in ODD_FOLDERS})
    repo.edit("gem/lib/cart.rb", "= 1", "= 2")
    status, output = run(repo.root)
    assert (status, "10 examples, 5 failures" in output) == (1, True), output
    status, output = run(repo.root, "--first", "1")
    assert (status, "1 example, 1 failure" in output) == (1, True), output


@pytest.mark.parametrize("suite", ["test", "spec"])
def test_minitest_runs_every_file(repo, suite):
    needs("ruby")
    test = f"require '{suite}_helper'\ndescribe(Cart) {{ it {{ assert Cart.new.total == 1 }} }}"
    files = {f"gem/{suite}/{folder}/cart_{suite}.rb": test for folder in ODD_FOLDERS}
    files[f"gem/{suite}/{suite}_helper.rb"] = "require 'minitest/autorun'\nrequire 'cart'"
    start(repo, RUBY_CART | files)
    repo.edit("gem/lib/cart.rb", "= 1", "= 2")
    status, output = run(repo.root)
    assert (status, "5 runs, 5 assertions, 5 failures" in output) == (1, True), output


@pytest.mark.parametrize(
    ("tool", "name", "text"),
    [
        ("make", "Makefile", "check:\n\t$(CC) -Isrc src/cart.c tests/test_cart.c && ./a.out\n"),
        (
            "cmake",
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\nproject(shop C)\nenable_testing()\n"
            "include_directories(src)\nadd_executable(cart src/cart.c tests/test_cart.c)\n"
            "add_test(NAME cart COMMAND cart)\n",
        ),
    ],
    ids=["make", "cmake"],
)
def test_c_tests_are_built_and_run(repo, tool, name, text):
    needs(tool)
    needs("cc")
    test = '#include <stdio.h>\n#include "cart.h"\nint main(void) { puts("ran"); return total(); }'
    files = {
        "src/cart.h": "int total(void);\n",
        "src/cart.c": '#include "cart.h"\nint total(void) { return 0; }\n',
        "tests/test_cart.c": test,
    }
    start(repo, files | {name: text})
    repo.edit("src/cart.c", "return 0", "return 1")
    status, output = run(repo.root)
    assert (status != 0, "\nran\n" in output) == (True, True), output
