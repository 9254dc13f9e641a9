"""The Figure page: the saved figure at its true proportions, edited in place."""
