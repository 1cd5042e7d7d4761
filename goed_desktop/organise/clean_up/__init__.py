"""Of copies and of near-identical shots: which to keep and why, and which can be spared."""
