"""A ranking or a list, laid out as tiles."""
