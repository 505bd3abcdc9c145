"""Finds a Go file's imports. They all come before its first declaration."""

import re

from stilltrue.languages.imports import BY_PATH, MENTIONED, Found, Import, with_lines

_COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/"
_TOKEN = re.compile(rf"""(?:[\s;().]++|{_COMMENT})*+(?:(\w++)|["`]([^"`\n]*+)["`])""")
_DECLARATIONS = ("func", "type", "var", "const")
_EMBED = re.compile(r"\n[ \t]*+//go:embed[ \t]++(.*)")
_PATTERN = re.compile(r"""["`]([^"`]++)["`]|(\S++)""")
_GO_COMMAND = re.compile(r'"(?:run|build|install)",([^\n)]*+)')
_PACKAGE_ARGUMENT = re.compile(r'"([\w.][\w./-]*+)"')


def scan(path: str, source: str) -> list[Import]:
    found: list[Found] = []
    at = 0
    while (token := _TOKEN.match(source, at)) and token[1] not in _DECLARATIONS:
        at = token.end()
        if token[2]:
            found.append((at, token[2], (), 0))
    for embed in _EMBED.finditer(source, at):
        for quoted, bare in _PATTERN.findall(embed[1]):
            found.append((embed.end(), quoted or bare, (), MENTIONED))
    if any(module == "os/exec" for _, module, _, _ in found):
        for command in _GO_COMMAND.finditer(source, at):
            for package in _PACKAGE_ARGUMENT.findall(command[1]):
                found.append((command.start(), package, (), MENTIONED | BY_PATH))
    return with_lines(source, sorted(found))
