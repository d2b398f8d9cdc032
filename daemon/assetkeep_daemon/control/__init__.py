"""The private socket through which the command line, the tray and the window reach the library."""
