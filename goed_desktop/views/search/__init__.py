"""The widgets of the open search."""
