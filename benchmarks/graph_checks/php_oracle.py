"""What Twig's suite really calls, by Xdebug's trace, and which of its tests a breakage fails."""

import random
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from graph_checks.spelled_calls import Call

# This stands in for Composer, so that only the system's packages are needed.
_BOOTSTRAP = r"""<?php
require_once 'Psr/Container/autoload.php';
spl_autoload_register(function ($class) {
    $name = strtr($class, '\\', '/');
    $path = preg_replace(['#^Twig/Tests/#', '#^Twig/#'], ['tests/', 'src/'], $name);
    if (is_file("$path.php")) require_once "$path.php";
});
"""
_TRACING = (
    "zend_extension=xdebug xdebug.mode=trace xdebug.start_with_request=yes xdebug.trace_format=1 "
    "xdebug.use_compression=0 xdebug.trace_output_name=trace xdebug.var_display_max_depth=0 "
    "xdebug.var_display_max_data=0 xdebug.var_display_max_children=0"
)
_METHOD = re.compile(r"Twig\\([\w\\]+)(?:->|::)(\w+)")
_BODY = re.compile(r"function \w+\([^{;]*\{")


def traced_calls(root: Path, files: list[str]) -> set[Call]:
    """Return the calls of methods in other files, from lines that spell the method or its class."""
    _failing(root, *_TRACING.split(), f"xdebug.output_dir={root.parent}")
    with (root.parent / "trace.xt").open(errors="replace") as trace:
        rows = (line.split("\t", 10) for line in trace if "\tTwig\\" in line)
        seen = {(row[5], row[8]) for row in rows if len(row) > 9}
    (root.parent / "trace.xt").unlink()
    calls = set()
    for function, path in seen:
        caller = path.removeprefix(f"{root}/")
        if (method := _METHOD.fullmatch(function)) and caller in files:
            home = f"src/{method[1]}.php".replace("\\", "/").replace("src/Tests/", "tests/")
            owner, name = Path(home).stem, method[2]
            spelled = (
                rf"new [\w\\]*\b{owner}\b|::{name}" if name == "__construct" else f"(->|::){name}"
            )
            if (
                home in files
                and home != caller
                and re.search(rf"(?:{spelled})\b", (root / caller).read_text())
            ):
                calls.add(Call(home, f"{owner}.{name}", caller))
    return calls


def breakages(root: Path, chance: random.Random) -> Iterator[tuple[str, set[str]]]:
    """Make one method throw after another. Those that fail no test are passed over."""
    before = _failing(root)
    files = sorted(root.glob("src/**/*.php"))
    for file in chance.sample(files, len(files)):
        source = file.read_text()
        if bodies := list(_BODY.finditer(source)):
            end = chance.choice(bodies).end()
            file.write_text(f"{source[:end]} throw new \\LogicException('broken');{source[end:]}")
            failing = _failing(root) - before
            file.write_text(source)
            if failing:
                yield file.relative_to(root).as_posix(), {path for path, _ in failing}


def _failing(root: Path, *settings: str) -> set[tuple[str, str]]:
    """Run the suite, and return each failing case with its file."""
    bootstrap, report = root.parent / "bootstrap.php", root.parent / "report.xml"
    bootstrap.write_text(_BOOTSTRAP)
    report.unlink(missing_ok=True)
    php = ["php", *(f"-d{each}" for each in settings), shutil.which("phpunit") or "phpunit"]
    options = ["--no-configuration", f"--bootstrap={bootstrap}", f"--log-junit={report}", "tests"]
    subprocess.run([*php, *options], cwd=root, capture_output=True, check=False, timeout=600)
    return {
        (Path(suite.attrib["file"]).relative_to(root).as_posix(), case.attrib["name"])
        for suite in ElementTree.parse(report).iter("testsuite")
        if "file" in suite.attrib
        for case in suite.iter("testcase")
        if case.find("error") is not None or case.find("failure") is not None
    }
