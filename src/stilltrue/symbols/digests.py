"""Short hashes of files' contents, by which everything derived from a file is cached."""

from hashlib import blake2b

Digests = dict[str, str]
"""The digest of each of some files, by path."""


def digest_of(text: str | None) -> str:
    """Hash a file's text. A file that is missing, or is not text, has the digest ""."""
    return "" if text is None else blake2b(text.encode(), digest_size=8).hexdigest()
