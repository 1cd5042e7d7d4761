"""The models of the open search."""
