"""Widgets: they draw, and emit what the user did."""
