"""For a child process that takes its orders on standard input."""

import os
import sys
from typing import BinaryIO


def claim_stdin() -> BinaryIO:
    """On Windows a library that looks at standard input as it loads waits for any read of it to end."""
    claimed = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return claimed
