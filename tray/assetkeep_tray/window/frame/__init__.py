"""What surrounds the panes: bars, banners, toasts and whole-window screens."""
