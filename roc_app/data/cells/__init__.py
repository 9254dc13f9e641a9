"""What a cell means: its number, its unit, or a question about it."""
