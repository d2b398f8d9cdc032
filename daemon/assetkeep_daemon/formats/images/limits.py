"""How large an image may be, and how little of a large one need be read."""

from assetkeep_shared.errors import Unreadable

MAX_SIDE = 65_536
MAX_WHOLE_PIXELS = 16_384**2
"""For the encodings that can only be decoded all at once."""


def checked_size(width: int, height: int) -> dict[str, int]:
    if min(width, height) < 1:
        raise Unreadable("It is an image with no pixels.")
    if max(width, height) > MAX_SIDE:
        raise Unreadable(f"It claims {width:,} by {height:,} pixels; the limit is {MAX_SIDE:,} a side.")
    return {"width": width, "height": height}


def check_whole(width: int, height: int, most: int = MAX_WHOLE_PIXELS) -> None:
    if width * height > most:
        raise Unreadable(f"At {width:,} by {height:,} pixels it is too large to preview in this format.")


def stride(width: int, height: int, side: int) -> int:
    """Taking every so many rows and columns still leaves at least two samples each way for a pixel."""
    return max(max(width, height) // (2 * side), 1)
