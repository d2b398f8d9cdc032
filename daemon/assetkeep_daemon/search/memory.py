"""Handing freed memory back to the system after heavy work."""

import ctypes
import sys


def release_freed_memory() -> None:
    """glibc keeps it otherwise, by tens of megabytes. Other allocators need no telling."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
