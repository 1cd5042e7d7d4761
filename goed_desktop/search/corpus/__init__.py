"""A library's indexed photos, as the points that methods work on."""
