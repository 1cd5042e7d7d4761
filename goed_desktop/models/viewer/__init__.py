"""The models of one photo or video, shown large."""
