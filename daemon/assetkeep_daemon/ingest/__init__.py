"""Getting files into the library, and keeping it true to the disk."""
