"""Where stilltrue keeps things on this machine: never inside the repository."""

import os
from hashlib import sha256
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Holds the default database."""
    return platformdirs.user_data_path("stilltrue", appauthor=False)


def caches_folder() -> Path:
    """Holds every cache. It may be deleted at any time."""
    return Path(
        os.environ.get("STILLTRUE_CACHE") or platformdirs.user_cache_dir("stilltrue", False)
    )


def cache_folder(root: Path) -> Path:
    """Holds what was derived from one checkout."""
    return caches_folder() / sha256(os.fsencode(root)).hexdigest()[:16]
