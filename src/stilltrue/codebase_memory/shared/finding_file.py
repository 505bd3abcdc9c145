"""One finding as Markdown, with what is not its text in YAML front matter."""

import re
from typing import Any

import yaml

from stilltrue.checkout.text import printable
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.writing import DEFAULT_TYPE
from stilltrue.errors import InvalidInputError

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_CONFLICT = re.compile(r"^(<{7}|>{7}) ", re.MULTILINE)
_FIELD_BY_KEY = {
    "file": "file_path",
    "type": "finding_type",
    "symbols": "symbols",
    "metadata": "metadata",
    "replaces": "replaces",
    "replaced_when": "replaced_statuses",
    "replaced_by": "replaced_by",
    "created": "created_at",
    "revised": "revised_at",
    "forgotten": "forgotten",
    "retirement": "is_retirement",
    "settled_by": "settled_by",
    "settlings": "settlings",
    "text": "content",
}
# The others are text, even if they look like a number.
_TYPED_KEYS = ("metadata", "forgotten", "retirement")


def text_of(record: Record) -> str:
    """Write a record without its id and anchors. The same record always gives the same text."""
    fields = {**record._asdict(), "forgotten": record.is_forgotten and not record.is_retirement}
    fields["settled_by"] = record.settled_by
    is_revised = not record.is_forgotten and record.last_revised != record.created_at
    fields["revised_at"] = record.last_revised if is_revised else ""
    if record.finding_type == DEFAULT_TYPE:
        del fields["finding_type"]
    body = fields.pop("content") if _survives_as_markdown(record.content) else ""
    front = {key: fields[name] for key, name in _FIELD_BY_KEY.items() if fields.get(name)}
    is_plain = all(printable(text := str(value)) == text for value in front.values())
    header = yaml.safe_dump(front, sort_keys=False, allow_unicode=is_plain, width=1_000_000)
    return f"---\n{header}---\n{body}\n" if body else f"---\n{header}---\n"


def fields_of(text: str) -> dict[str, Any]:
    """Read the fields, named as a record's are."""
    if _CONFLICT.search(text):
        raise InvalidInputError("it holds a merge conflict. Resolve it.")
    match = _FRONT_MATTER.match(text)
    if not match and text.lstrip().startswith("---\n"):
        raise InvalidInputError("its front matter has no closing line of ---.")
    front = _front_matter(match[1]) if match else {}
    if unknown := sorted(front.keys() - _FIELD_BY_KEY):
        known = "file, type, symbols, metadata, replaces"
        raise InvalidInputError(f"{unknown[0][:80]} is not one of: {known}.")
    fields = {_FIELD_BY_KEY[key]: value for key, value in front.items() if value not in ("", None)}
    return {"content": text[match.end() if match else 0 :].strip(), **fields}


def _front_matter(header: str) -> dict[str, Any]:
    try:
        # A few aliases can stand for more data than the machine has room for.
        if "*" in header and any(isinstance(each, yaml.AliasToken) for each in yaml.scan(header)):
            raise InvalidInputError("its front matter uses a YAML alias. Write the value out.")
        front = yaml.load(header, yaml.BaseLoader) or {}
        if not isinstance(front, dict):
            raise InvalidInputError("its front matter must be lines of `key: value`.")
        if typed := [key for key in _TYPED_KEYS if key in front]:
            values = yaml.safe_load(header)
            front.update((key, values[key]) for key in typed)
    except InvalidInputError:
        raise
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        problem = getattr(error, "problem", None) or "it cannot be read"
        raise InvalidInputError(f"its front matter is not YAML: {problem}.") from error
    return front


def _survives_as_markdown(content: str) -> bool:
    """Tell whether git, an editor and `fields_of` would all leave the text as it is."""
    return content == printable(content).strip() and not _CONFLICT.search(content)
