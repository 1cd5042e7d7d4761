"""Computing what a library lacks, and forgetting what it no longer needs."""
