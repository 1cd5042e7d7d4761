"""The grid of photos. It lays out and paints only what is in view, so any length is as fast."""
