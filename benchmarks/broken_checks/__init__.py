"""The parts of `broken_calls.py`: seeded changes of signatures, and the checkers that judge them."""
