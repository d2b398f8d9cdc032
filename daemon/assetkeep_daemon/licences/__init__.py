"""Which licence covers a file, and whom to credit."""
