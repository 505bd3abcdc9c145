"""Compares a flagged finding's text with its code, for a contradiction, evidence and a commit."""
