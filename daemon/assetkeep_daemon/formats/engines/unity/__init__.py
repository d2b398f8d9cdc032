"""Unity."""
