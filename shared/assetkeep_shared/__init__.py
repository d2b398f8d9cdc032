"""What the daemon and its clients have in common."""

__version__ = "0.1.0"
