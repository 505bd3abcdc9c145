"""Putting off garbage collection during work that makes many objects and keeps them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_once() -> Iterator[None]:
    """Collect at the end, instead of walking the same live objects again each time they grow."""
    if not gc.isenabled():  # the host, or another thread, decides when it resumes
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        gc.collect(0)
