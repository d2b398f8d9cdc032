"""Which library files need which others."""
