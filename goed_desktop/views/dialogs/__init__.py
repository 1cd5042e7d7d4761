"""Dialogs. None blocks: each is opened, and calls back."""
