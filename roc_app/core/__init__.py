"""What every feature stands on: the project, the analysis, the cache and the shapes of results."""
