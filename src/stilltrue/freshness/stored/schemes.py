"""A scheme names the rules that made an anchor's hashes, such as `python/1` or `text/1`.

An anchor is always judged by its own scheme, whatever a new anchor on that file would get.
"""

from functools import lru_cache

from stilltrue.languages.registry import LANGUAGES, language_of
from stilltrue.languages.spec import Language

TEXT = "text/1"
"""Any file, compared line by line and without a grammar."""
KEYS = "keys/1"
"""The keys and values of a configuration file, whatever its layout, order and comments."""
PATH = "path/1"
"""Nothing of a file but that it exists."""

_KEY_FORMATS = {"json": "json", "jsonc": "json", "yaml": "yaml", "yml": "yaml", "toml": "toml"}

# Format 1 recorded no scheme. These are the extensions that its release parsed: never add to them.
_FORMAT_1 = {
    **dict.fromkeys(("py", "pyi"), "python/1"),
    **dict.fromkeys(("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"), "typescript/1"),
    "go": "go/1",
}


def scheme_for(path: str) -> str:
    """Return the scheme of an anchor that is made today on this file's code or text."""
    language = language_of(path)
    return _scheme_of(language) if language else TEXT


def key_format(path: str) -> str:
    """Return the format in which a file sets keys: `json`, `yaml`, `toml` or `go.mod`; else ""."""
    name = path.rpartition("/")[2].lower()
    return name if name == "go.mod" else _KEY_FORMATS.get(name.partition(".")[2].split(".")[-1], "")


def format_1_scheme(path: str) -> str:
    """Return the scheme of an anchor that was made on this file before schemes were recorded."""
    _, dot, extension = path.rpartition(".")
    return _FORMAT_1.get(extension, TEXT) if dot else TEXT


@lru_cache(maxsize=64)
def is_known(scheme: str) -> bool:
    """Return whether this release can judge the anchors of a scheme."""
    return scheme in (TEXT, KEYS, PATH, *map(_scheme_of, LANGUAGES))


def _scheme_of(language: Language) -> str:
    return f"{language.name}/{language.fingerprint_version}"
