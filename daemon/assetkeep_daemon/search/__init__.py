"""Finding assets by words, meaning, looks and filters."""
