"""The widgets of one photo or video, shown large."""
