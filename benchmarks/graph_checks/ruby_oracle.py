"""What a Ruby suite really calls, by TracePoint, and which of its files a breakage fails."""

import json
import os
import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from definition_checks.editing import Functions

from graph_checks.spelled_calls import Call
from stilltrue import ImportGraph

_TRACER = Path(__file__).parents[1] / "definition_checks/ruby_tracer.rb"
_BODY = re.compile(r"^ *def [\w.?!]+(?:\(.*\))?(?: *#.*)?$", re.MULTILINE)
_SLOW = {f"test/test_rake_{name}.rb" for name in ("functional", "backtrace", "file_utils")}
_RUN = """
require "test/unit"
Test::Unit::TestCase.prepend(Module.new do
  def run(*)
    file, = method(method_name).source_location
    super.tap { STDOUT.puts "\\nFAILED #{file} #{name}" unless passed? }
  end
end)
skipped = ARGV.shift(ARGV.size)
(Dir.glob("test/**/test_*.rb").sort - skipped).each { |file| require "./#{file}" }
"""


def traced_calls(root: Path, files: list[str]) -> set[Call]:
    """Return the calls of methods in other files, from lines that spell the method."""
    _ruby(root, str(_TRACER))
    functions, calls = Functions(root), set()
    for home, line, caller, at in json.loads((root / "calls.json").read_bytes()):
        if home != caller and {home, caller} <= {*files} and (symbol := functions.at(home, line)):
            code = (root / caller).read_text("utf-8").split("\n")[at - 1]
            if symbol.rpartition(".")[2] in re.findall(r"\w+[?!]?", code):
                calls.add(Call(home, symbol, caller))
    return calls


def breakages(root: Path, chance: random.Random) -> Iterator[tuple[str, set[str]]]:
    """Make one method raise after another. Those that fail no single test are passed over.

    The slow files, which start processes, are run only if the graph leaves them out.
    """
    before, graph = _failing(root), ImportGraph.from_directory(root)
    files = sorted(root.glob("lib/**/*.rb"))
    for file in chance.sample(files, len(files)):
        source = file.read_text("utf-8")
        if bodies := list(_BODY.finditer(source)):
            end = chance.choice(bodies).end()
            path = file.relative_to(root).as_posix()
            skipped = _SLOW.intersection(graph.select_tests([path]).tests)
            file.write_text(f"{source[:end]}\nraise 'broken'{source[end:]}", "utf-8")
            failing = _failing(root, *skipped) - before
            file.write_text(source, "utf-8")
            if failing:
                yield path, {test for test, _ in failing}


def _failing(root: Path, *skipped: str) -> set[tuple[str, str]]:
    """Run the suite, and return each failing case with its file."""
    output = _ruby(root, "-Ilib", "-Itest", "-e", _RUN, *skipped)
    return set(re.findall(rf"^FAILED {re.escape(str(root))}/(\S+) (.*)", output, re.MULTILINE))


def _ruby(root: Path, *arguments: str) -> str:
    # The processes that the tests start need no gems, and start several times faster without.
    environment = os.environ | {"HOME": str(root.parent), "RUBYOPT": "--disable-gems"}
    done = subprocess.run(
        ["ruby", "--enable-gems", *arguments],
        cwd=root,
        env=environment,
        capture_output=True,
        timeout=600,
    )
    return done.stdout.decode(errors="replace")
