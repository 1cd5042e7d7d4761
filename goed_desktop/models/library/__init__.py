"""The models of the open library and its indexing."""
