"""Reading what is written in a photo."""
