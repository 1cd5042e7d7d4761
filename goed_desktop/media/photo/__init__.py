"""Decoding photos: a module for each family of formats."""
