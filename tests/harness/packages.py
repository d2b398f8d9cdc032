"""Packages built from `{name: bytes}`. Each builder returns the package's bytes."""

import hashlib
import io
import struct
import subprocess
import tarfile
import tempfile
import zipfile
import zlib
from pathlib import Path

from tests.harness.needs import program


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    """A name given as bytes is written as it is, without the UTF-8 flag."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            archive.writestr(_Spelt(name) if isinstance(name, bytes) else zipfile.ZipInfo(name), data, method)
    return out.getvalue()


class _Spelt(zipfile.ZipInfo):
    def __init__(self, spelling):
        super().__init__(spelling.hex())
        self.spelling = spelling

    def _encodeFilenameFlags(self):
        return self.spelling, self.flag_bits


def tar_of(files, compression="gz"):
    """`compression` is gz, bz2, xz or empty. A `TarInfo` in place of bytes makes a link or a device."""
    out = io.BytesIO()
    quick = {"compresslevel": 1} if compression == "gz" else {}
    with tarfile.open(fileobj=out, mode=f"w:{compression}", **quick) as archive:
        for name, data in files.items():
            entry, data = (data, b"") if isinstance(data, tarfile.TarInfo) else (tarfile.TarInfo(), data)
            entry.name, entry.size = name, len(data)
            archive.addfile(entry, io.BytesIO(data))
    return out.getvalue()


def guid_of(path):
    return hashlib.md5(path.encode()).hexdigest()


def unitypackage_of(files, previews=None):
    """An asset without a `.meta` among the files gets one, with `guid_of` its path."""
    parts = {}
    for path in dict.fromkeys(name.removesuffix(".meta") for name in files):
        guid = guid_of(path)
        if path in files:
            parts[f"./{guid}/asset"] = files[path]
        meta = f"fileFormatVersion: 2\nguid: {guid}\n".encode()
        parts[f"./{guid}/asset.meta"] = files.get(f"{path}.meta", meta)
        parts[f"./{guid}/pathname"] = f"{path}\n00".encode()
        if previews and path in previews:
            parts[f"./{guid}/preview.png"] = previews[path]
    return tar_of(parts)


def seven_zip_of(files, *switches):
    """Made by 7-Zip itself, which with `-tzip` makes zips too."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            path = Path(folder, "files", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        archive = Path(folder, "made.archive")
        command = [program("7z"), "a", "-t7z", "-mx1", *switches, archive, "."]
        if "-tzip" in switches:
            command.remove("-t7z")
        subprocess.run(command, cwd=Path(folder, "files"), check=True, capture_output=True)
        return archive.read_bytes()


def rar_of(files, *, compressed=False, solid=False):
    """RAR 5. Reading a `compressed` one needs an outside program."""
    blocks = [b"Rar!\x1a\x07\x01\x00", _rar_header(1, 0, 4 if solid else 0)]
    for index, (name, data) in enumerate(files.items()):
        packed = _rar_literals(data) if compressed and data else data
        method = (3 << 7 | (solid and index > 0) << 6 | 3 << 10) if compressed and data else 0
        crc, spelling = struct.pack("<I", zlib.crc32(data)), name.encode()
        header = _rar_header(2, 2, len(packed), 4, len(data), 0x20, crc, method, 0, len(spelling), spelling)
        blocks += [header, packed]
    return b"".join([*blocks, _rar_header(5, 0, 0)])


def _rar_number(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _rar_number(number >> 7)


def _rar_header(*fields):
    body = b"".join(field if isinstance(field, bytes) else _rar_number(field) for field in fields)
    body = _rar_number(len(body)) + body
    return struct.pack("<I", zlib.crc32(body)) + body


def _rar_literals(data):
    """One Huffman block in which each byte is its own code."""
    code_lengths = "".join("0001" if length in (0, 8) else "0000" for length in range(20))
    tables = code_lengths + "1" * 256 + "0" * (430 - 256)
    spare = -len(tables) % 8
    bits = (int(tables, 2) << 8 * len(data) | int.from_bytes(data)) << spare
    body = bits.to_bytes((len(tables) + spare) // 8 + len(data))
    flags, size = 0xC0 | 2 << 3 | 7 - spare, len(body).to_bytes(3, "little")
    return bytes([flags, 0x5A ^ flags ^ size[0] ^ size[1] ^ size[2]]) + size + body
