"""The templates, and the few functions that they call. Whatever they print is escaped."""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from stilltrue.checkout.text import printable
from stilltrue.codebase_memory.listing import UNCHECKED
from stilltrue.redaction import redact
from stilltrue.web.selection import NO_FILE, STATUSES, Selection, address

_CODE_SPAN = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_UNITS = {"year": 31_536_000, "month": 2_592_000, "day": 86_400, "hour": 3_600, "minute": 60}


def make_templates(options: Sequence[str] = ()) -> Environment:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    templates = Environment(
        loader=PackageLoader("stilltrue.web"),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        NO_FILE=NO_FILE,
        STATUSES=STATUSES,
        UNCHECKED=UNCHECKED,
        address=address,
        options=f" {join(options)}" if options else "",
        selection=Selection(),
    )
    templates.filters.update(
        ago=_ago,
        code_spans=_CODE_SPAN.split,
        counted=_counted,
        json=partial(json.dumps, ensure_ascii=False),
        number="{:,}".format,
        redact=redact,
    )
    return templates


def _visible(value: object) -> object:
    """Control codes and direction overrides are spelled out, so text cannot disguise itself."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _ago(moment: str) -> str:
    seconds = (datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()
    for unit, length in _UNITS.items():
        if seconds >= length:
            return f"{_counted(int(seconds // length), unit)} ago"
    return "just now"
