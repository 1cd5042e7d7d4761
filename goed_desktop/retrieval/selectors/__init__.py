"""What each method asks about."""
