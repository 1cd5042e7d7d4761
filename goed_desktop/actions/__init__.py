"""What users do with the photos they found: copy, move, trash, list and tag."""
