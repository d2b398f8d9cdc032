"""Small pieces that the panes are built from."""
