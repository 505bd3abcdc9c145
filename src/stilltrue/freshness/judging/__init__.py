"""Deciding whether anchored code is as it was. Start at `verdicts`."""
