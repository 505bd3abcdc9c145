"""Anchors that are written to a shared file, or are read from one."""
