"""The parts of definition_impact.py."""
