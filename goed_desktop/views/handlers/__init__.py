"""What each command does: ask the user what is needed, then tell the models."""
