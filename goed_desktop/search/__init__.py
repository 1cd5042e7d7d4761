"""From what was typed or marked to results."""
