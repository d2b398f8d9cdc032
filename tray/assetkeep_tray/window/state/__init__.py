"""What the window knows: the daemon's state, the results in view and the selection."""
