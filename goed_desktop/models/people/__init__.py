"""Who is in the photos: loading and editing them, their portraits, and what is asked."""
