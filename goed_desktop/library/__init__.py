"""Which files there are, what is known of each, and the features that describe them."""
