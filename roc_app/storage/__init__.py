"""Projects on disk, and writing any file safely."""
