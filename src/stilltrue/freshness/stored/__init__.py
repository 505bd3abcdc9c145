"""The form in which anchors are stored, and the verdicts that are given on them."""
