"""The pane on the right: what is selected, or the history."""
