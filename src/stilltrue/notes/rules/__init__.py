"""One rule for each kind of reference. `rule.py` says what a rule does."""
