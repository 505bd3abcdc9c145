"""What governs a method from its class, read in the same way in every language."""
