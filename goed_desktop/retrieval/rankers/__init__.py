"""How each method orders the library."""
