"""The files of the repository in hand: listing them, naming them and reading them safely.

`Checkout` is the `Tree` on disk, and `revision.Revision` is the `Tree` of a commit.
"""

from stilltrue.checkout.files import Checkout
from stilltrue.checkout.paths import match_path, normalise
from stilltrue.checkout.tree import MAX_FILE_BYTES, Stamp, Tree, decode

__all__ = ["MAX_FILE_BYTES", "Checkout", "Stamp", "Tree", "decode", "match_path", "normalise"]
