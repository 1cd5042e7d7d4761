"""What the user has said: words, examples, marks and filters."""
