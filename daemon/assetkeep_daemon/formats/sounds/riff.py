"""What recorders, sound libraries and samplers write into a WAV file beside its samples."""

import html
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

MAX_CHUNKS = 10_000
_MAX_CHUNK_BYTES = 2**20
_INFO_FIELDS = {b"ISBJ": "subject", b"IKEY": "keywords"}
_IXML_FIELDS = {
    "note": "comment",
    "description": "description",
    "bwf_description": "description",
    "fxname": "title",
    "category": "category",
    "subcategory": "category",
    "keywords": "keywords",
    "library": "album",
    "project": "project",
    "scene": "scene",
}
_ELEMENT = re.compile(r"<(\w{1,32})>(?:<!\[CDATA\[([^<]*)\]\]>|([^<]*))</")
# Field recorders fill the description with their settings, one `sSPEED=023.976` to a line.
_SETTING = re.compile(r"^[a-z][A-Z][A-Z0-9]+=(?<!NOTE=).*|^[a-z]NOTE=", re.MULTILINE)


@dataclass(slots=True)
class Annotations:
    texts: list[tuple[str, str]] = field(default_factory=list)
    """Each with the name of the fact that it belongs under."""
    loop: tuple[int, int] | None = None
    """Its first and last sample."""


def annotations(file: BinaryIO) -> Annotations:
    found = Annotations()
    header = file.read(12)
    if header[8:] != b"WAVE":
        return found
    for name, body in _chunks(file):
        match name:
            case b"bext":
                found.texts.append(("description", _SETTING.sub("", _text(body[:256]))))
            case b"iXML":
                # Its writers are careless with escapes and padding, so an XML parser would refuse many.
                for tag, quoted, bare in _ELEMENT.findall(_text(body)):
                    if fact := _IXML_FIELDS.get(tag.lower()):
                        found.texts.append((fact, quoted or html.unescape(bare)))
            case b"smpl" if len(body) >= 52 and any(body[28:32]):
                found.loop = struct.unpack_from("<II", body, 44)
            case b"labl" | b"note":
                found.texts.append(("markers", _text(body[4:])))
            case _ if name in _INFO_FIELDS:
                found.texts.append((_INFO_FIELDS[name], _text(body)))
    return found


def _chunks(file: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    """Those in lists too, but not the samples."""
    long_data = 0
    for _ in range(MAX_CHUNKS):
        header = file.read(8)
        if len(header) < 8:
            return
        name, size = struct.unpack("<4sI", header)
        if name == b"LIST":
            file.read(4)
            continue
        end = file.tell() + (long_data if size == 0xFFFFFFFF else size)
        if name == b"ds64":
            long_data = int.from_bytes(file.read(16)[8:14], "little")
        elif name != b"data":
            yield name, file.read(min(size, _MAX_CHUNK_BYTES))
        # An odd size should be followed by a spare byte, which some writers forget.
        file.seek(end)
        if size % 2 and file.read(1).isalpha():
            file.seek(end)


def _text(data: bytes) -> str:
    return data.partition(b"\0")[0].decode(errors="replace")
