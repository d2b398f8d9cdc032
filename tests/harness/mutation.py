"""Damaging a test's own input, to see that a parser answers with a result or a clean error."""

import contextlib
import tracemalloc

from hypothesis import strategies as st

from assetkeep_shared.errors import Unreadable

MEMORY_BOUND = 200_000_000
_TELLING = (
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"\x7f\xff\xff\xff",
    b"\x01",
    b"-1",
    b"9e99",
)


@st.composite
def damaged(draw, original):
    """`original` after a few cuts, overwrites, deletions and repeats."""
    data = bytearray(original)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, max(len(data) - 1, 0)))
        piece = draw(st.sampled_from(_TELLING) | st.binary(min_size=1, max_size=8))
        match draw(st.sampled_from(("overwrite", "overwrite", "overwrite", "truncate", "delete", "repeat"))):
            case "overwrite":
                data[at : at + len(piece)] = piece
            case "truncate":
                del data[at:]
            case "delete":
                del data[at : at + len(piece)]
            case "repeat":
                data[at:at] = data[at : at + 16 * len(piece)]
    return bytes(data)


@contextlib.contextmanager
def cleanly(memory=MEMORY_BOUND):
    """Passes if the block ends or raises `Unreadable`, and Python and numpy stay within `memory`."""
    tracemalloc.start()
    try:
        with contextlib.suppress(Unreadable):
            yield
        assert tracemalloc.get_traced_memory()[1] < memory
    finally:
        tracemalloc.stop()
