"""What has been read in photos, and finding words in it."""
