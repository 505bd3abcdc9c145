"""The patterns that cut a text into words, and that find what it writes as code."""

import re

WORD = re.compile(r"\w+")
WORD_OR_VERSION = re.compile(r"\d+(?:\.\d+)+|\w+")
"""A word, or a whole number with dots such as `3.11.2`."""
IN_BACKTICKS = re.compile(r"`+([^`]+)`+")
