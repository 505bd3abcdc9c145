"""Host aliases in the user's SSH configuration.

The file is read here because `ssh -G` would cost each hook a process, and would run the commands
of `Match exec`. So `Match` blocks are passed over.
"""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

_DEEPEST_INCLUDE = 4
_TUNNEL_ENDS = ("localhost", "127.0.0.1", "::1")


def real_host(alias: str) -> str:
    """Return the `HostName` that `~/.ssh/config` gives to `alias`, or else `alias` itself."""
    host = next(_host_names(alias, os.path.expanduser("~/.ssh/config"), depth=0), alias)
    # Tunnels to different servers all begin on this machine, so that address tells nothing.
    return alias if host in _TUNNEL_ENDS else host.replace("%h", alias)


def _host_names(alias: str, file: str, depth: int) -> Iterator[str]:
    """Yield each `HostName` that applies to `alias`. SSH takes the first."""
    applies = True
    for keyword, values in _settings(file):
        if keyword == "host":
            applies = _matches(alias, values)
        elif keyword == "match":
            applies = False
        elif applies and keyword == "hostname":
            yield from values
        elif applies and keyword == "include" and depth < _DEEPEST_INCLUDE:
            for pattern in values:
                folder = os.path.expanduser("~/.ssh")
                from glob import glob  # which few configurations need

                for included in sorted(glob(os.path.expanduser(pattern), root_dir=folder)):
                    yield from _host_names(alias, os.path.join(folder, included), depth + 1)


def _settings(file: str) -> Iterator[tuple[str, list[str]]]:
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as opened:
            lines = opened.readlines()
    except OSError:
        return
    for line in lines:
        words = re.findall(r'"[^"]*"|[^\s=]+', line.partition("#")[0])
        if words:
            keyword, *values = (word.strip('"') for word in words)
            yield keyword.lower(), values


def _matches(alias: str, patterns: list[str]) -> bool:
    matching = [each for each in patterns if fnmatchcase(alias, each.removeprefix("!"))]
    return bool(matching) and not any(each.startswith("!") for each in matching)
