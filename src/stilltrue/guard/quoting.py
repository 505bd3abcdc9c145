"""A finding's text inside a remark's message."""

from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.rendering import opening_words

_LIMIT = 400


def quote(finding: Finding) -> str:
    """Return the text on one line. It must end the message, so that it cannot pass for our own."""
    return f"> {opening_words(finding['content'], _LIMIT)}"
