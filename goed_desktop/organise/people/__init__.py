"""Who is who: what the user has said of faces, what follows from it, and what to ask next."""
