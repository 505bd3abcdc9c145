"""Editing another program's JSON or TOML file, and keeping all that is not ours."""

import os
import shutil
from codecs import BOM_UTF8
from collections.abc import MutableMapping
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

from tomlkit.exceptions import TOMLKitError

from stilltrue.clients import json_text, toml_text
from stilltrue.errors import InvalidInputError

Table = MutableMapping[str, Any]


class ConfigFile:
    """Change `data`, then `save` the `new_text`. Every byte of the other values is kept."""

    def __init__(self, root: Path, name: str) -> None:
        self.name = name
        self._root = root
        self._path = inside(root, name)
        self._is_toml = name.endswith(".toml")
        self._parse = toml_text.parse if self._is_toml else json_text.parse
        self._edit = toml_text.edit if self._is_toml else json_text.edit
        try:
            self.exists = self._path.exists()
            self._saved = self._path.read_bytes() if self.exists else b""
            self.old_text = self._saved.decode("utf-8-sig")
            self.data: dict[str, Any] = self._parse(self.old_text)
        except (OSError, ValueError, RecursionError) as error:
            kind = "TOML" if self._is_toml else "JSON"
            raise self._refusal(f"it cannot be read as UTF-8 {kind} ({error})") from error
        if not isinstance(self.data, dict):
            raise self._refusal("it does not hold an object")

    def table(self, *keys: str) -> Table:
        """The table at these keys, which is added if it is missing."""
        table: Table = self.data
        for key in keys:
            table.setdefault(key, {})
            if not isinstance(table := table[key], MutableMapping):
                raise self._refusal(f"its {key} is not a table of names")
        return table

    def array(self, *keys: str) -> list[Any]:
        """The list at these keys, which is added if it is missing."""
        found = self.table(*keys[:-1]).setdefault(keys[-1], [])
        if not isinstance(found, list):
            raise self._refusal(f"its {keys[-1]} is not a list")
        return found

    def get(self, *keys: str) -> Any:
        value: Any = self.data
        for key in keys:
            value = value.get(key) if isinstance(value, MutableMapping) else None
        return value

    def delete(self, *keys: str) -> None:
        """Remove a value, and the tables that held nothing else."""
        if self.get(*keys) is not None:
            del self.get(*keys[:-1])[keys[-1]]
            self._delete_if_empty(keys[:-1])

    def drop(self, keys: tuple[str, ...], item: Any) -> None:
        """Take an item out of a list, and the list too if it held nothing else."""
        if isinstance(items := self.get(*keys), list) and item in items:
            items.remove(item)
            self._delete_if_empty(keys)

    def _delete_if_empty(self, keys: tuple[str, ...]) -> None:
        if not keys or self.get(*keys):
            return
        was_in_json = not self._is_toml and self.holding(self.old_text).get(*keys) is not None
        if not (was_in_json and json_text.has_comment_in(self.old_text, keys)):
            self.delete(*keys)

    @property
    def is_changed(self) -> bool:
        return self.data != self._parse(self.old_text)

    def new_text(self) -> str:
        """Return the text that holds `data`. It is empty if nothing is left in the file."""
        newline = "\r\n" if b"\r\n" in self._saved else "\n"
        with suppress(ValueError, TOMLKitError, RecursionError):
            text = self._edit(self.old_text, self.data, newline)
            if self._parse(text) == self.data:
                return text
        raise self._refusal("it is written in a form that cannot be edited safely")

    def holding(self, text: str) -> "ConfigFile":
        """Return this file as it would be read if it held `text`."""
        other = copy(self)
        other.old_text, other.data = text, self._parse(text)
        return other

    def save(self, text: str | None) -> None:
        """Write the file, or for None delete it and the folders that held nothing else."""
        if text is None:
            self._path.unlink()
            with suppress(OSError):
                for folder in self._path.relative_to(self._root).parents[:-1]:
                    (self._root / folder).rmdir()
            return
        bom = BOM_UTF8 if self._saved.startswith(BOM_UTF8) else b""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        # Swapped in whole, so that a full disk cannot leave half of the user's settings.
        draft = self._path.with_name(f"{self._path.name}.{os.urandom(4).hex()}")
        try:
            draft.write_bytes(bom + text.encode("utf-8", "backslashreplace"))
            if self._path.exists():
                shutil.copymode(self._path, draft)
            draft.replace(self._path)
        finally:
            draft.unlink(missing_ok=True)

    def _refusal(self, reason: str) -> InvalidInputError:
        return InvalidInputError(
            f"{self.name} was left untouched, as {reason}. "
            "Mend it, or add stilltrue by hand as docs/hosts/ shows."
        )


def inside(root: Path, name: str) -> Path:
    """A repository can hold a link to anywhere, and must not have a write follow it out."""
    path = Path(os.path.realpath(root / name))
    if not path.is_relative_to(root):
        raise InvalidInputError(f"{name} leads out of the repository by a link. Remove the link.")
    return path
