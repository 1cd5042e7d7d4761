"""Several methods on one search, side by side."""
