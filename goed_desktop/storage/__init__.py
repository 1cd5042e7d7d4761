"""What the user made: searches and marks."""
