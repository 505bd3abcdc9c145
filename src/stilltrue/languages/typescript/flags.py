"""How a scanned specifier is to be read. These add to the flags that all languages share."""

GLOB = 1 << 8
PREFIX = 1 << 9
"""Only its start is known."""
ADDRESS = 1 << 10
"""A URL, which is relative even without `./`."""
STYLE = 1 << 11
"""Named by a stylesheet."""
PATH = 1 << 12
"""A path in a string, from the file's folder or from where the program is started."""
MOCK = 1 << 13
"""A module that a test replaces."""
