"""The widgets of the open library and its indexing."""
