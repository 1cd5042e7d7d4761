"""Find every photo you mean, by saying yes or no to a few."""
