"""What files, their sidecars and their names say: dates, positions and words."""
