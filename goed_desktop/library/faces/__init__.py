"""The faces of a library: their cache, their table, and the names that searches go by."""
