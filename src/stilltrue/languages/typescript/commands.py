"""Reads the command lines in a package's `scripts` as the settings that they stand for."""

import re
from collections.abc import Iterator

_WORD = re.compile(r"""(?:'[^']*+'|"[^"]*+"|[^\s'"&|;])++|[&|;]""")
_SHORT_OPTIONS = {"r": "require", "c": "config", "C": "config"}
_TAKES_ONE_VALUE = re.compile(
    r"require|import|(?:experimentalL|l)oader|preload|file|config(?:File)?|opts|reporter|ui|grep"
    r"|root(?:Dir)?|dir|ignore|exclude|extension|project|workspace|env(?:File|ironment)?|helper"
    r"|timeout|global(?:Setup|Teardown)|test(?:Environment|Reporter\w*|GlobalSetup)|watch\w+|[Rtgui]"
)
_TAKES_A_LIST = re.compile(r"setupFiles\w*|testMatch|testRegex|roots|projects|spec")


def commands(script: str) -> Iterator[list[str]]:
    """Yield the words of each command, without their quotes."""
    words: list[str] = []
    for word in [*_WORD.findall(script), ";"]:
        if word not in ("&", "|", ";"):
            words.append(word.replace('"', "").replace("'", ""))
        elif words:
            yield words
            words = []


def options(words: list[str]) -> dict[str, list[str]]:
    """Return the values of each option, named as in a configuration file. The rest are `spec`."""
    values: dict[str, list[str]] = {}
    name = "spec"
    for word in words:
        if word.startswith("-"):
            flag, _, word = word.lstrip("-").partition("=")
            name = _SHORT_OPTIONS.get(flag) or camel_case(flag)
            values.setdefault(name, [])
            if not word and not (_TAKES_ONE_VALUE.fullmatch(name) or _TAKES_A_LIST.fullmatch(name)):
                name = "spec"
        if word:
            values.setdefault(name, []).append(word)
            name = name if _TAKES_A_LIST.fullmatch(name) else "spec"
    return values


def camel_case(name: str) -> str:
    head, *rest = name.split("-")
    return head + "".join(map(str.capitalize, rest))
