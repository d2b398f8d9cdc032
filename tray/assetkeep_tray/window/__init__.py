"""The library window. It draws what the daemon says, and asks for everything off its own thread."""
