"""Helpers that several languages use to read source text and syntax trees."""
