"""The icon and its menu in the system's panel, through pystray."""
