"""Which Ruby files are tests, and how RSpec, Minitest and Rails are told to run them."""

import re
from collections.abc import Iterator, Sequence

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command, batches, nearest_with, path_argument
from stilltrue.languages.imports import Project, folder_of, inside, upwards

_TEST_FOLDERS = ("spec", "test", "tests")
_TEST_NAME = re.compile(r"_(spec|test)\.rb$")
_MAYBE_TEST_NAME = re.compile(r"(?:^|/)(?:test|spec|tc)_[^/]*+(?<=\.rb)$")
_CASE = re.compile(r"""\n[ \t]*+(?:def test_|(?:it|test|should|specify)[ (]++["'{d])""")
_HELPERS = ("spec/spec_helper.rb", "test/test_helper.rb", "test/helper.rb")
# The runner takes what is left in ARGV for its options.
_LOAD_ALL = "ARGV.shift(ARGV.size).each { |f| require File.expand_path(f) }"


def is_test_code(path: str) -> bool:
    """Return whether a file's name or folder says that it is a test or serves some."""
    return bool(_TEST_NAME.search(path)) or any(f"/{it}/" in f"/{path}" for it in _TEST_FOLDERS)


def is_test(path: str, source: str) -> bool:
    """Return whether a file is named like a test. Outside a test folder, it must have cases."""
    if "/templates/" in f"/{path}" and "<%" in source:  # a generator fills it in
        return False
    if name := _TEST_NAME.search(path):  # a model, or its factory, may be called `ab_test.rb`
        return bool(re.search(rf"(?:^|/){name[1]}s?/", path) or _CASE.search(source))
    is_named = _MAYBE_TEST_NAME.search(path) and "helper" not in path.rpartition("/")[2]
    inherits = is_test_code(path) and re.search(r"\bclass Test\w++ <", source)
    return bool(is_named and (_CASE.search(source) or inherits))


def needs_a_browser(project: Project, test: str) -> bool:
    """Return whether it is one of Rails' system tests, which `rails test` passes over."""
    home, found, _ = f"/{test}".partition("/test/system/")
    return bool(found) and inside(home[1:], "bin/rails") in project.files


def ruby_commands(project: Project, cases: Sequence[Case]) -> Iterator[Command]:
    """Yield a command for each project and runner. Only RSpec is given single cases."""
    groups: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    runners = {path: _runner(project, path) for path in dict.fromkeys(it.path for it in cases)}
    for case in cases:
        folder, runner = runners[case.path]
        line = f":{case.spans[0][0]}" if case.names and "rspec" in runner else ""
        groups.setdefault((folder, runner), []).append(path_argument(folder, case.path) + line)
    for (folder, runner), arguments in groups.items():
        yield from (Command(folder, (*runner, *batch)) for batch in batches(arguments))


def _runner(project: Project, test: str) -> tuple[str, tuple[str, ...]]:
    """Return the folder that a test is run from, and the command without its files."""
    folders = [*upwards(folder_of(test))]
    suite = next((f for f in folders[::-1] if f.rpartition("/")[2] in _TEST_FOLDERS), folders[0])
    marked = nearest_with(project, folder_of(suite), (".rspec", "Gemfile", "Rakefile", *_HELPERS))
    home = folder_of(suite) if marked is None else marked
    has_gemfile = nearest_with(project, home, ("Gemfile", "gems.rb")) is not None
    bundle = ("bundle", "exec") * has_gemfile
    is_spec = test.endswith("_spec.rb")
    helpers = (inside(home, name) for name in (_HELPERS[:1] if is_spec else _HELPERS[1:]))
    text = "".join(project.read(f) or "" for f in (test, *helpers) if f in project.files)
    is_minitest = re.search(r"Minitest::(?:Test|Spec)\b|minitest/(?:autorun|spec)", text)
    if "RSpec." in text or (is_spec and not is_minitest):
        return home, (*bundle, "rspec")
    if inside(home, "bin/rails") in project.files:
        return home, ("ruby", "bin/rails", "test")
    tests = path_argument(home, suite)
    autorun = 'require "minitest/autorun"; ' if is_minitest else ""
    return home, (*bundle, "ruby", "-Ilib", f"-I{tests}", "-e", autorun + _LOAD_ALL)
