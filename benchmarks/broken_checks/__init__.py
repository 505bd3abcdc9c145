"""The parts of `broken_calls.py`: seeded changes, and the checkers that judge them."""
