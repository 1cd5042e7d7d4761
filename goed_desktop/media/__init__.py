"""Bytes to pixels, frames and metadata."""
