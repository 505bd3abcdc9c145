"""Finding anchored code that has moved or has another name."""
