"""The file formats: how each is told, and a reader for each family."""
