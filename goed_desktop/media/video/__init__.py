"""Videos: opening, sampling and playing them. PyAV is slow to import, so this file does not."""
