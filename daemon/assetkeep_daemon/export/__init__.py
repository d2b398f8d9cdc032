"""Copying assets into a game: `planning` decides what goes where, and `writing` carries that out."""
