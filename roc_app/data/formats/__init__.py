"""The file formats: how each is told, and a reader for each family that types its own columns."""
