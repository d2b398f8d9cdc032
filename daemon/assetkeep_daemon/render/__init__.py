"""Drawing previews on the CPU."""
