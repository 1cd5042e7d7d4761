"""Pixels in, numbers out: networks and measurements. Nothing here knows a library."""
