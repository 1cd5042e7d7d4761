"""The simulated user, protocols and metrics."""
