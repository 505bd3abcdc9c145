"""Reading a large file leaves the garbage collector as the host set it."""

import gc

import pytest

from stilltrue.languages.reading import outline_of


@pytest.mark.parametrize("is_enabled", [True, False])
def test_the_collector_is_left_as_it_was(is_enabled):
    text = "// padding\n" * 10_000 + "fn total() {}\n"
    if not is_enabled:
        gc.disable()
    try:
        assert "total" in outline_of("cart.rs", text).definitions
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()
