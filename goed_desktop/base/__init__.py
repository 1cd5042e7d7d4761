"""What every package needs: errors, progress, paths, locations and text."""
