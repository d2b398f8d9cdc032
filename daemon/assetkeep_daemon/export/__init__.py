"""Copying assets into a game: first a plan, then a writer that follows it."""
