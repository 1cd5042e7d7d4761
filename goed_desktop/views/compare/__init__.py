"""The Compare view: by hand, the map of the pool, and automatically."""
