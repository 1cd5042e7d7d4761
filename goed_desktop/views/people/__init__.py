"""The People tab: turning faces on, everyone, one person, and the questions."""
