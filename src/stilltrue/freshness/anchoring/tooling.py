"""Anchors a finding such as "we test with vitest" to the manifest keys that name the tool."""

import re
from collections.abc import Iterator

from stilltrue.freshness.reading.source import may_hold_secrets
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.prose.patterns import IN_BACKTICKS

_AFTER_A_VERB_OF_USE = re.compile(r"(?i)\b(?:uses?|using|with|via|by|run) (\w[\w-]*)")
_HOLDS_TASKS = re.compile(r"(?:^|\.)(?:scripts|tasks)$")
_HOLDS_TOOLS = re.compile(r"(?i)^tool$|dependenc|^require")


def keys_of_tools(snapshot: Snapshot, text: str) -> Iterator[tuple[str, str]]:
    """Yield the path and key of each task that a text runs, and each tool that it says is used."""
    in_code = {word for span in IN_BACKTICKS.findall(text) for word in span.split()}
    tools = in_code | {word.lower() for word in _AFTER_A_VERB_OF_USE.findall(text)}
    manifests = (path for path in snapshot.files if "/" not in path and not may_hold_secrets(path))
    for path in sorted(manifests) if tools else ():
        outline = snapshot.keys(path)
        keys = outline.keys.values() if outline else ()
        tasks = [it for it in keys if it.short_name in in_code and _HOLDS_TASKS.search(it.owner)]
        used = [it for it in keys if it.short_name in tools and _HOLDS_TOOLS.search(it.owner)]
        # The runner's table holds other tasks too, which the finding says nothing about.
        used = [it for it in used if not any(it.holds(task.name) for task in tasks)]
        yield from ((path, key.name) for key in (*tasks, *used))
