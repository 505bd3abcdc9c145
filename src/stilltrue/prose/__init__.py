"""Words in text and in identifiers: their stems, their parts, and which of them look like code."""

from stilltrue.prose.identifiers import looks_like_code, split_identifier
from stilltrue.prose.stems import is_filler, stem, stems_in

__all__ = ["is_filler", "looks_like_code", "split_identifier", "stem", "stems_in"]
