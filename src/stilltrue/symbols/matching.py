"""Which of a file's definitions someone means by a name. People leave owners out, or add some."""

import re
from difflib import get_close_matches
from posixpath import splitext

from stilltrue.checkout.paths import listed
from stilltrue.languages.outline import Outline
from stilltrue.languages.registry import LANGUAGES, language_of
from stilltrue.prose.patterns import WORD
from stilltrue.symbols.spelling import Spelling

# Prose says `self.total` or `this.total` of any language.
_RECEIVERS = {word.lstrip("$") for language in LANGUAGES for word in language.receivers}
_DATA_FILE = re.compile(
    r"[\w.]+\.(?:cfg|conf|csv|db|env|html|ini|jsonl?|lock|log|md|sqlite3?|toml|txt|xml|ya?ml)"
)


def is_file_name(name: str) -> bool:
    """Return whether a dotted name reads as a file's, as `logs.db` does and `self.db` does not."""
    return bool(_DATA_FILE.fullmatch(name)) and name.partition(".")[0] not in _RECEIVERS


def definitions_given(outline: Outline, path: str, symbol: str, spelling: Spelling) -> list[str]:
    """Return the definition whose name a caller gave, or all whose names end with it."""
    defined, dotted = outline.definitions, spelling.dotted(symbol)
    for written in (symbol, dotted, spelling.without_marks(dotted)):
        name = without_qualifiers(outline, path, written)
        if names := [name] if name in defined else [n for n in defined if n.endswith(f".{name}")]:
            return names
    return []


def near_names(name: str, outline: Outline) -> str:
    """Return a sentence with the definitions that a wrong name may mean; "" if there are none."""
    functions = (each for each in outline.definitions.values() if each.kind == "function")
    if name not in outline.imports and (around := [f.name for f in functions if name in f.tokens]):
        return f"That name is inside {listed(around)}: give the definition around it."
    defined = list(outline.definitions)
    close = get_close_matches(name, defined, n=5, cutoff=0.5)
    close = close or [n for n in defined if get_close_matches(name, n.split(".")[-1:])]
    if close:
        return f"Did you mean {listed(close)}?"
    return f"It defines {listed(defined)}." if defined else ""


def definitions_named(outline: Outline, path: str, name: str) -> list[str]:
    """Return the definitions that a dotted name can mean. A field stands for its class."""
    defined = outline.definitions
    head, _, rest = name.partition(".")
    members = [each for each in defined.values() if each.owner and each.kind != "constant"]
    if not rest or (head in _RECEIVERS and "." not in rest):
        top_level = [name] if name in defined else []
        spellings = (rest or name, f"#{rest or name}")  # people leave out the `#` of a private name
        return top_level + [each.name for each in members if each.short_name in spellings]
    if (private := ".#".join(name.rsplit(".", 1))) in defined and name not in defined:
        name = private
    if name in defined and defined[name].kind != "constant":
        return [name]
    if head in outline.namespaces and (inner := without_qualifiers(outline, path, name)) != name:
        return definitions_named(outline, path, inner)
    if head in defined:
        is_file = is_file_name(name) and name.rpartition(".")[2] not in defined[head].tokens
        return (
            [] if is_file and defined[head].kind != "class" else [_innermost_class(outline, name)]
        )
    if _is_imported(outline, path, head):
        return []
    instance = head.replace("_", "").lower()  # `session.refresh`, for Session or UserSession
    of_instance = [
        each.name
        for each in members
        if each.short_name == rest and each.owner.lower().endswith(instance)
    ]
    if of_instance:
        return of_instance
    shorter = rest if head in _path_parts(path) else without_qualifiers(outline, path, name)
    return definitions_named(outline, path, shorter) if shorter != name else []


def without_qualifiers(outline: Outline, path: str, name: str) -> str:
    """Drop what only leads to this file: `Cart.total` for `App.Cart.total` or `this.total`."""
    parts = name.split(".")
    if name in outline.definitions or _is_imported(outline, path, parts[0]):
        return name
    if len(parts) == 2 and parts[0] in _RECEIVERS:
        return parts[1]
    # A Ruby module is a definition too, so the name starts after the last one that leads on.
    while parts[1:] and {*parts[:2]} <= outline.namespaces:
        parts = parts[1:]
        if (shorter := ".".join(parts)) in outline.definitions:
            return shorter
    for start in range(1, len(parts)):
        rest = ".".join(parts[start:])
        is_defined = rest in outline.definitions or parts[start] in outline.definitions
        if is_defined and _is_namespace_of(outline, path, parts[start - 1]):
            return rest
    return name


def _innermost_class(outline: Outline, name: str) -> str:
    """Return the class that holds a field, or else the definition that the name starts with."""
    owner = name.rpartition(".")[0]
    while "." in owner:
        definition = outline.definitions.get(owner)
        if definition and definition.kind == "class":
            break
        owner = owner.rpartition(".")[0]
    return owner


def _is_imported(outline: Outline, path: str, word: str) -> bool:
    """Return whether a word leads to another file. One such as `crate` may lead back here."""
    language = language_of(path)
    return word in outline.imports and not (language and word in language.keywords)


def _is_namespace_of(outline: Outline, path: str, word: str) -> bool:
    """Return whether a file's path, or its code before the first definition, has this word."""
    language = language_of(path)
    if word in _RECEIVERS or _is_imported(outline, path, word) or not language:
        return False
    if word in outline.namespaces:
        return True
    if word in language.keywords or word.lower() in _path_parts(path.lower()):
        return True
    first_line = min(each.extent[0] for each in outline.definitions.values())
    heading = "\n".join(outline.lines[: first_line - 1])
    return word in WORD.findall(heading) and word in outline.whole.tokens


def _path_parts(path: str) -> list[str]:
    return splitext(path)[0].split("/")
