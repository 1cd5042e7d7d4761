"""The public Library and Search, which join files to retrieval."""
