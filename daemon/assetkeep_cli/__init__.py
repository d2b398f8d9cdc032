"""The command line and the stdio bridge."""
