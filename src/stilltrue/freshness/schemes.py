"""A scheme names the rules that made an anchor's hashes, such as `python/1` or `text/1`.

An anchor is always judged by its own scheme, whatever a new anchor on that file would get.
"""

from stilltrue.languages import LANGUAGES, Language, language_of

TEXT = "text/1"
"""Any file, compared line by line and without a grammar."""

# Format 1 recorded no scheme. These are the extensions that its release parsed: never add to them.
_FORMAT_1 = {
    **dict.fromkeys(("py", "pyi"), "python/1"),
    **dict.fromkeys(("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"), "typescript/1"),
    "go": "go/1",
}


def scheme_for(path: str) -> str:
    """The scheme of an anchor that is made on this file today."""
    language = language_of(path)
    return _scheme_of(language) if language else TEXT


def format_1_scheme(path: str) -> str:
    """The scheme of an anchor that was made on this file before schemes were recorded."""
    _, dot, extension = path.rpartition(".")
    return _FORMAT_1.get(extension, TEXT) if dot else TEXT


def is_known(scheme: str) -> bool:
    """Whether this release can judge the anchors of a scheme."""
    return scheme == TEXT or any(scheme == _scheme_of(language) for language in LANGUAGES)


def _scheme_of(language: Language) -> str:
    return f"{language.name}/{language.fingerprint_version}"
