"""Has the user's own model decide whether flagged findings still hold, and checks what it says."""
