"""What changed code means for a finding's text, where a verdict speaks only of the code."""
