"""`.anim` is Unity's animation clip, and also Godot's binary one."""

from typing import cast

from assetkeep_daemon.formats.base import Inspection, Reader, Reference, Source
from assetkeep_daemon.formats.engines.godot import binary, resources
from assetkeep_daemon.formats.engines.mentions import Changes
from assetkeep_daemon.formats.engines.unity import assets


def _reader(start: bytes) -> Reader:
    return cast(Reader, resources if start.startswith(binary.MAGICS) else assets)


def inspect(source: Source) -> Inspection:
    with source.open() as file:
        start = file.read(4)
    return _reader(start).inspect(source)


def references(data: bytes) -> list[Reference]:
    return _reader(data).references(data)


def rewrite(data: bytes, changes: Changes) -> bytes:
    return _reader(data).rewrite(data, changes)
