"""A pytest plugin that writes calls.json: which lines call each function, and which tests run it.

It is loaded into the traced project's test run, from that project's top folder.
"""

import inspect
import json
import os
import re
import sys
import threading
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = os.getcwd() + os.sep
calling_lines = defaultdict(set)  # by a function's file and first line
running_tests = defaultdict(set)
test_places = {}
current_test = None


def record(frame, event, _argument):
    """Note a call. Returning None declines the events for its lines, which keeps the run quick."""
    code = frame.f_code
    if not code.co_filename.startswith(ROOT) or not code.co_flags & inspect.CO_OPTIMIZED:
        return
    if code.co_name.startswith("<"):  # a lambda in a default shares its function's first line
        return
    function = code.co_filename, code.co_firstlineno
    if current_test:
        running_tests[function].add(current_test)
    caller = frame.f_back
    # Library code, such as contextlib's, may stand between a function and its real caller.
    while caller and not caller.f_code.co_filename.startswith(ROOT):
        caller = caller.f_back
    lines = calling_lines[function]
    if caller and caller.f_lineno:
        lines.add((caller.f_code.co_filename, caller.f_lineno))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    global current_test
    current_test = re.sub(r"\[.*", "", item.nodeid, flags=re.DOTALL)
    test_places[current_test] = Path(item.location[0]).as_posix(), item.location[1] + 1
    sys.settrace(record)  # Python drops the tracer when a test overflows the stack
    try:
        return (yield)
    finally:
        current_test = None


def pytest_sessionfinish():
    sys.settrace(None)
    functions = [
        {
            "place": _relative(*function),
            "callers": sorted(_relative(*line) for line in lines),
            "tests": sorted(running_tests[function]),
        }
        for function, lines in sorted(calling_lines.items())
    ]
    Path(ROOT, "calls.json").write_text(json.dumps({"functions": functions, "tests": test_places}))


def _relative(file, line):
    return Path(file).relative_to(ROOT).as_posix(), line


threading.settrace(record)
sys.settrace(record)
