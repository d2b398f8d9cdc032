"""One reader for each kind of archive."""
