"""Findings about a codebase: kept, searched, and checked against the code on every read."""

from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.memory import CodebaseMemory

__all__ = ["CodebaseMemory", "Finding"]
