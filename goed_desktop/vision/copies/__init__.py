"""Whether two pictures are one."""
