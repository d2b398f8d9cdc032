"""DirectDraw Surface. Pillow's own reader refuses sRGB and float ones, and knows nothing of mipmaps."""

import io
import struct
from typing import Any, BinaryIO

from PIL import Image

from assetkeep_daemon.formats.images.limits import checked_size
from assetkeep_daemon.formats.images.surfaces import Layout, blocks, level_for, read_surface
from assetkeep_shared.errors import Unreadable

_HEADER = struct.Struct("<12x2I4x2I48xI4s5I4xI12x")
_HAS_ALPHA, _HAS_CODE, _IS_GREY, _IS_CUBE = 0x1, 0x4, 0x20000, 0x200

_BY_CODE = {
    b"DXT1": blocks("BC1"),
    **dict.fromkeys((b"DXT2", b"DXT3"), blocks("BC2")),
    **dict.fromkeys((b"DXT4", b"DXT5"), blocks("BC3")),
    **dict.fromkeys((b"ATI1", b"BC4U"), blocks("BC4")),
    **dict.fromkeys((b"ATI2", b"BC5U"), blocks("BC5")),
    b"BC5S": blocks("BC5S"),
    b"\x24\0\0\0": Layout("RGBA", "u2"),
    b"\x6f\0\0\0": Layout("L", "f2"),
    b"\x70\0\0\0": Layout("RG", "f2"),
    b"\x71\0\0\0": Layout("RGBA", "f2"),
    b"\x72\0\0\0": Layout("L", "f4"),
    b"\x73\0\0\0": Layout("RG", "f4"),
    b"\x74\0\0\0": Layout("RGBA", "f4"),
}
_BY_DXGI_FORMAT = {
    2: Layout("RGBA", "f4"),
    6: Layout("RGB", "f4"),
    10: Layout("RGBA", "f2"),
    11: Layout("RGBA", "u2"),
    16: Layout("RG", "f4"),
    24: Layout("RGBA", "u4", (0x3FF, 0x3FF << 10, 0x3FF << 20, 3 << 30)),
    **dict.fromkeys((27, 28, 29), Layout("RGBA")),
    34: Layout("RG", "f2"),
    35: Layout("RG", "u2"),
    41: Layout("L", "f4"),
    49: Layout("RG"),
    54: Layout("L", "f2"),
    56: Layout("L", "u2"),
    **dict.fromkeys((61, 65), Layout("L")),
    **{
        first + kind: blocks(name)
        for first, name in ((70, "BC1"), (73, "BC2"), (76, "BC3"), (97, "BC7"))
        for kind in range(3)
    },
    **dict.fromkeys((79, 80), blocks("BC4")),
    **dict.fromkeys((82, 83), blocks("BC5")),
    84: blocks("BC5S"),
    85: Layout("RGB", "u2", (0xF800, 0x7E0, 0x1F)),
    86: Layout("RGBA", "u2", (0x7C00, 0x3E0, 0x1F, 0x8000)),
    **dict.fromkeys((87, 90, 91), Layout("BGRA")),
    **dict.fromkeys((88, 92, 93), Layout("BGRX")),
    **dict.fromkeys((94, 95), blocks("BC6H")),
    96: blocks("BC6HS"),
    115: Layout("RGBA", "u2", (0xF00, 0xF0, 0xF, 0xF000)),
}


def describe(file: BinaryIO) -> dict[str, Any]:
    return _header(file)[0]


def load(file: BinaryIO, side: int) -> Image.Image:
    facts, layout = _header(file)
    if not layout:
        raise Unreadable("Its pixels are in a DDS format that cannot be previewed.")
    width, height, depth = facts["width"], facts["height"], facts.get("depth", 1)
    for _ in range(level_for(width, height, facts["mipmaps"], side)):
        file.seek(layout.units(width) * layout.units(height) * depth * layout.unit_bytes, io.SEEK_CUR)
        width, height, depth = (max(length // 2, 1) for length in (width, height, depth))
    return read_surface(file, layout, width, height, side)


def _header(file: BinaryIO) -> tuple[dict[str, Any], Layout | None]:
    height, width, depth, levels, flags, code, bits, *masks, caps = _HEADER.unpack(file.read(_HEADER.size))
    if not flags & _HAS_CODE:
        layout = _masked(flags, bits, masks)
    elif code == b"DX10":
        layout = _BY_DXGI_FORMAT.get(int.from_bytes(file.read(20)[:4], "little"))
    else:
        layout = _BY_CODE.get(code)
    facts: dict[str, Any] = {**checked_size(width, height), "mipmaps": min(max(levels, 1), 17)}
    facts["alpha"] = layout is not None and "A" in layout.channels
    if layout and layout.blocks:
        facts["compression"] = layout.blocks
    if caps & _IS_CUBE:
        facts["cubemap"] = True
    if caps & 0x200000:
        facts["depth"] = depth
    return facts, layout


def _masked(flags: int, bits: int, masks: list[int]) -> Layout | None:
    if bits not in (8, 16, 24, 32) or not any(masks):
        return None
    red, green, blue, alpha = masks
    grey = flags & _IS_GREY or not green | blue
    channels = {"L": red or alpha} if grey else {"R": red, "G": green, "B": blue}
    if flags & _HAS_ALPHA and alpha:
        channels["A"] = alpha
    return Layout("".join(channels), f"u{bits // 8}", tuple(channels.values()))
