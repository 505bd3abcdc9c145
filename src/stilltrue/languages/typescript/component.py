"""A Vue, Svelte or Astro component, read for the names that its script and its markup use."""

import re
from collections.abc import Iterator
from functools import cached_property

from stilltrue.languages.typescript.markup import split_markup
from stilltrue.languages.typescript.outline import TypeScriptOutline
from stilltrue.languages.typescript.usage import TypeScriptUsage
from stilltrue.languages.usage import Mention, Usage, trail_of

_NO_CODE = re.compile(r"(?s)<!--.*?(?:-->|\Z)|<style\b.*?(?:</style|\Z)")
# What is in braces, the value of a directive, and the tag of another component.
_CODE = re.compile(r"""\{([^{}]*+)|\s(?:[:@#]|v-)[\w.:-]*+="([^"]*+)"|<([A-Z][\w.]*+)""")
_STRING_OR_NAME = re.compile(r"""'[^'\n]*+'|"[^"\n]*+"|(?<![\w$.])([\w$]++(?:\??\.[\w$]++)*+)""")


class ComponentOutline(TypeScriptOutline):
    """The outline of a component's scripts, with each line where it is in the file."""

    def __init__(self, path: str, text: str) -> None:
        scripts, _ = split_markup(text)
        pairs = list(zip(text, scripts.ljust(len(text)), strict=False))
        code = "".join(written if written == "\n" else script for written, script in pairs)
        rest = "".join(" " if written == script != "\n" else written for written, script in pairs)
        super().__init__(f"{path}.ts", code)
        self.markup = _NO_CODE.sub(lambda match: "\n" * match[0].count("\n"), rest)

    @cached_property
    def usage(self) -> Usage:
        return _ComponentUsage(self)


class _ComponentUsage(TypeScriptUsage):
    def __init__(self, outline: ComponentOutline) -> None:
        super().__init__(outline, outline.grammar)
        self._markup = outline.markup

    def mentions(self, name: str) -> Iterator[Mention]:
        yield from super().mentions(name)
        line, counted = 1, 0
        for code in _CODE.finditer(self._markup):
            for found in _STRING_OR_NAME.finditer(self._markup, *code.span(code.lastindex or 0)):
                chain = tuple((found[1] or "").replace("?", "").split("."))
                if name in chain:
                    line += self._markup.count("\n", counted, found.start())
                    counted = found.start()
                    yield Mention(line, -1, [trail_of(chain[: chain.index(name) + 1])])
