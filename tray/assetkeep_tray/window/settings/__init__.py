"""The settings dialog, a module for each page."""
