"""Where templates, such as Rails' views, spell a definition's name. They are never parsed."""

import re
from collections.abc import Iterator

from stilltrue.languages.imports import Project, with_lines
from stilltrue.languages.registry import family_of

# Each matches code and passes over prose. An open bracket runs to the end, to take linear time.
_PERCENT = r"<%(?!#).*?(?:%>|\Z)"
_BRACES = r"\{[{%].*?(?:[}%]\}|\Z)"
_DOLLAR = r"[$*#]\{[^}]*+"
_INDENTED = r"(?m:^[ \t]*+-|[={(])[^\n]*+"
_RAZOR = r"@(?:code|functions)?\s*+\{.*?(?:\n\}|\Z)|@[^\n<]*+|=\"\w++\""
_BLADE = rf"{_BRACES}|\{{!!.*?(?:!!\}}|\Z)|@php\b(?!\().*?(?:@endphp|\Z)|@[^\n]*+"
_CODE = {
    "ruby": {".erb": _PERCENT, ".haml": _INDENTED, ".slim": _INDENTED, ".jbuilder": ".+"},
    "php": {".blade.php": _BLADE, ".twig": _BRACES, ".phtml": r"<\?.*?(?:\?>|\Z)"},
    "csharp": {".cshtml": _RAZOR, ".razor": _RAZOR, "xaml": r'"[^"]*+"?'},
    "python": dict.fromkeys((".html", ".jinja", ".jinja2", ".j2"), _BRACES),
    "go": dict.fromkeys((".html", ".tmpl", ".gohtml"), _BRACES),
    "jvm": {".jsp": f"{_PERCENT}|{_DOLLAR}", ".ftl": _DOLLAR, ".html": _DOLLAR},
}
# There, the methods of a helper or of the class behind a page need no receiver.
_LENDS_ITS_METHODS = re.compile(r"(?:helper|controller|component)\.rb$|(?:razor|xaml)\.cs$")


def lines_in_templates(project: Project, path: str, symbol: str) -> Iterator[tuple[str, int]]:
    """Yield each template and line whose code may use a definition of this file."""
    kinds = _CODE.get(family_of(path) or "", {})
    endings, (owner, _, name) = tuple(kinds), symbol.rpartition(".")
    needs_receiver = owner and not _LENDS_ITS_METHODS.search(path)
    before = r"(?:\.|->|::)" if needs_receiver else r"(?<![\w$])"
    spelled = re.compile(rf"{before}{re.escape(name)}(?!\w)")
    for template in sorted(file for file in project.files if file.endswith(endings)):
        if name in (text := project.read(template) or ""):
            code = next(kinds[ending] for ending in endings if template.endswith(ending))
            found = (
                (use.start(), name, (), 0)
                for part in re.finditer(code, text, re.DOTALL)
                for use in spelled.finditer(text, *part.span())
            )
            yield from ((template, line) for _, _, line, _ in with_lines(text, found))
