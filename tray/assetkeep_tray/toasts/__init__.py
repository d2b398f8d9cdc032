"""Passing notices with buttons."""
