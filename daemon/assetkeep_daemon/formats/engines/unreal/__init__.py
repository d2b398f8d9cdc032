"""Unreal Engine 4 and 5."""
