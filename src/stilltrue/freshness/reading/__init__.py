"""Reading from code what an anchor records. Anchoring and judging both do it."""
