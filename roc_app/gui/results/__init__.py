"""The Results page: every table and paragraph, with a contents list."""
