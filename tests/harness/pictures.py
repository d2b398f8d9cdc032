"""Small image files of every format, and a look at what Assetkeep makes of them."""

import io
import struct
import zipfile
import zlib

import numpy as np
import OpenEXR
import zstandard
from PIL import Image

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.sources.naming import library_path

RED, GREEN, BLUE, YELLOW = (220, 30, 30), (30, 180, 60), (30, 60, 220), (240, 220, 40)


def written(folder, name, data):
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    return library_path(file)


def previewed(path, **source):
    return Image.open(io.BytesIO(reading.draw(Source(path, **source)).image))


def encoded(picture, kind="PNG", **options):
    data = io.BytesIO()
    picture.save(data, kind, **options)
    return data.getvalue()


def quarters(width=32, height=16):
    """Red, green, blue and yellow in reading order, which shows any flip or swap of channels."""
    corners = Image.frombytes("RGB", (2, 2), bytes(RED + GREEN + BLUE + YELLOW))
    return corners.resize((width, height), Image.Resampling.NEAREST)


def shows_quarters(picture, tolerance=12):
    middles = picture.convert("RGB").resize((2, 2), Image.Resampling.NEAREST)
    return np.abs(np.asarray(middles, int) - np.asarray(quarters(2, 2))).max() <= tolerance


def light_of(picture):
    return ((np.asarray(picture, np.float32) / 255 + 0.055) / 1.055) ** 2.4


def png(width, height, depth, colour_type, filtered_rows, interlaced=False):
    packer = zlib.compressobj(1)
    pixels = b"".join(map(packer.compress, filtered_rows)) + packer.flush()
    header = struct.pack(">IIBBxx?", width, height, depth, colour_type, interlaced)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (b"IHDR" + header, b"IDAT" + pixels, b"IEND")
    )


def dds(size, pixels, dxgi_format, levels=1, cube=False):
    width, height = size
    header = struct.pack("<4s7I44x", b"DDS ", 124, 0x1007, height, width, 0, 0, levels)
    header += struct.pack("<2I4s20x2I12x", 32, 4, b"DX10", 0x1000, 0xFE00 if cube else 0)
    return header + struct.pack("<5I", dxgi_format, 3, 0, 1, 0) + pixels


def bc1(picture):
    return encoded(picture.convert("RGBA"), "DDS", pixel_format="DXT1")[128:]


def ktx2(size, levels, vulkan_format=43, scheme=0, notes=b""):
    pack = {0: bytes, 2: zstandard.compress, 3: zlib.compress}[scheme]
    notes_start = 80 + 24 * len(levels)
    index, body = b"", notes
    for level in levels:
        index += struct.pack("<3Q", notes_start + len(body), len(pack(level)), len(level))
        body += pack(level)
    fields = (vulkan_format, 1, *size, 0, 0, 1, len(levels), scheme, 0, 0, notes_start, len(notes))
    return b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<13I16x", *fields) + index + body


def exr(channels, compression=OpenEXR.ZIP_COMPRESSION):
    data = io.BytesIO()
    OpenEXR.File({"compression": compression, "type": OpenEXR.scanlineimage}, channels).write(data)
    return data.getvalue()


def radiance(light, packed=True):
    height, width, _ = light.shape
    _, exponents = np.frexp(light.max(axis=2, keepdims=True))
    pixels = np.dstack((np.ldexp(light, 8 - exponents), exponents + 128)).astype(np.uint8)
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % (height, width)
    if not packed:
        return header + pixels.tobytes()
    rows = []
    for row in pixels:
        rows.append(b"\2\2" + width.to_bytes(2))
        for run in row.T.reshape(-1, 8):
            rows.append(bytes((136, run[0])) if len(set(run)) == 1 else bytes((8, *run)))
    return header + b"".join(rows)


def psd(samples, mode=3, big=False, packed=True, layers=0, resources=()):
    """`samples` holds rows of channels, in the file's own sample type."""
    height, width, channels = samples.shape
    length = "Q" if big else "I"
    blocks = b"".join(
        struct.pack(">4sHHI", b"8BIM", number, 0, len(data)) + data + bytes(len(data) % 2)
        for number, data in resources
    )
    layer_info = struct.pack(f">{length}h", 2, layers) if layers else b""
    rows = [row.tobytes() for plane in samples.transpose(2, 0, 1) for row in plane]
    if packed:
        rows = [b"".join(bytes((3, *row[at : at + 4])) for at in range(0, len(row), 4)) for row in rows]
        rows.insert(0, b"".join(len(row).to_bytes(4 if big else 2) for row in rows))
    fields = (b"8BPS", 1 + big, channels, height, width, 8 * samples.itemsize, mode, 0, len(blocks))
    head = struct.pack(">4sH6xHIIHHII", *fields) + blocks + struct.pack(f">{length}", len(layer_info))
    return head + layer_info + int(packed).to_bytes(2) + b"".join(rows)


def krita(picture):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as document:
        document.writestr(zipfile.ZipInfo("mimetype"), "application/x-krita")
        document.writestr(zipfile.ZipInfo("mergedimage.png"), encoded(picture))
    return data.getvalue()


def svg(body, attributes='xmlns="http://www.w3.org/2000/svg" width="32" height="16"'):
    return f"<svg {attributes}>{body}</svg>".encode()


SVG_QUARTERS = "".join(
    f'<rect x="{place % 2 * 16}" y="{place // 2 * 8}" width="16" height="8" fill="rgb{colour}"/>'
    for place, colour in enumerate((RED, GREEN, BLUE, YELLOW))
)


class Aseprite:
    """Each method but `file` gives one chunk."""

    @staticmethod
    def file(size, *frames, bits=32):
        body = b"".join(
            _chunk(0xF1FA, struct.pack("<HH2xI", len(chunks), 100, len(chunks)) + b"".join(chunks))
            for chunks in frames
        )
        return struct.pack("<I5HI110x", 128 + len(body), 0xA5E0, len(frames), *size, bits, 1) + body

    @staticmethod
    def layer(visible=True, kind=0, depth=0, blend=0, opacity=255):
        fields = struct.pack("<3H4xHB3x", visible, kind, depth, blend, opacity)
        return _chunk(0x2004, fields + _string("Layer") + (bytes(4) if kind == 2 else b""))

    @staticmethod
    def cel(layer, picture, place=(0, 0)):
        fields = struct.pack("<HhhBH7x2H", layer, *place, 255, 2, *picture.size)
        return _chunk(0x2005, fields + zlib.compress(picture.tobytes()))

    @staticmethod
    def linked_cel(layer, frame):
        return _chunk(0x2005, struct.pack("<HhhBH7xH", layer, 0, 0, 255, 1, frame))

    @staticmethod
    def tilemap(layer, rows):
        fields = struct.pack("<HhhBH7x3HI22x", layer, 0, 0, 255, 3, len(rows[0]), len(rows), 32, 0x1FFFFFFF)
        return _chunk(0x2005, fields + zlib.compress(np.array(rows, "<u4").tobytes()))

    @staticmethod
    def tileset(colours, side):
        pixels = zlib.compress(b"".join(bytes((*colour, 255)) * side**2 for colour in colours))
        fields = struct.pack("<3I2H16x", 0, 2, len(colours), side, side) + _string("")
        return _chunk(0x2023, fields + struct.pack("<I", len(pixels)) + pixels)

    @staticmethod
    def palette(colours):
        entries = b"".join(bytes((0, 0, *colour, 255)) for colour in colours)
        return _chunk(0x2019, struct.pack("<3I8x", len(colours), 0, len(colours) - 1) + entries)

    @staticmethod
    def tags(*names):
        entries = b"".join(bytes(17) + _string(name) for name in names)
        return _chunk(0x2018, struct.pack("<H8x", len(names)) + entries)


def _chunk(kind, body):
    return struct.pack("<IH", 6 + len(body), kind) + body


def _string(text):
    return struct.pack("<H", len(text.encode())) + text.encode()
