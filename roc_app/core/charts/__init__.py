"""A chart described once, for the window and for saved figures to draw."""
