"""The window's state, workers and signals; no widgets."""
