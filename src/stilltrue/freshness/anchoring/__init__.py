"""Choosing the code that a finding is about, and recording it. Start at `capture`."""
