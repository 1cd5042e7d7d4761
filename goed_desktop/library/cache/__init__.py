"""What has been computed of each picture, by its hash. All of it can be deleted."""
