"""The parts of benchmarks/languages.py. Only `checks` uses stilltrue."""
