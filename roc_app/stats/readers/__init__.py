"""Studies in which several readers judge the same cases, and both are samples."""
