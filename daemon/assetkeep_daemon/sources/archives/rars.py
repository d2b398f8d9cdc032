"""RAR: listed by `rarfile`, and decompressed by the user's own program."""

import os
from collections.abc import Callable, Iterator
from typing import Any

import rarfile

from assetkeep_daemon.sources import scratch
from assetkeep_daemon.sources.archives import tools
from assetkeep_daemon.sources.archives.base import SolidArchive
from assetkeep_daemon.sources.archives.decoding import span
from assetkeep_daemon.sources.contents import (
    DAMAGED,
    ENCRYPTED,
    NOT_A_FILE,
    SPLIT,
    Contents,
    Place,
    clean_name,
)
from assetkeep_shared.errors import Unreadable

# Files that are compressed apart are still grouped, since starting a program for each would be slow.
_BLOCK_BYTES = 16 << 20
_STORED, _COMPRESSED = 0, 1
_END_MARKER = bytes.fromhex("1d77565103050400")
_OLD_END_MARKER = bytes.fromhex("c43d7b00400700")
_COPIES = (rarfile.RAR5_XREDIR_FILE_COPY, rarfile.RAR5_XREDIR_HARD_LINK)


class Rar(SolidArchive):
    def __init__(self, key: str, locate: Callable[[], str]) -> None:
        super().__init__(key, locate)
        self._blocks: list[list[Any]] = []
        self._preamble_size = 0

    def scan(self, contents: Contents) -> None:
        entries = self._entries(contents)
        self._preamble_size = entries[0].header_offset if entries else 0
        for entry in entries:
            if entry.is_dir():
                continue
            if entry.needs_password():
                contents.skip(entry.filename, ENCRYPTED)
            elif original := _original(entry, contents):
                contents.add(entry.filename, original)
            elif entry.is_symlink() or entry.file_redir:
                contents.skip(entry.filename, NOT_A_FILE)
            else:
                contents.add(entry.filename, self._place(entry))
        if self._blocks:
            _tool()

    def _entries(self, contents: Contents) -> list[Any]:
        entries = []
        ended = False

        def note(header: Any) -> None:
            nonlocal ended
            is_file = header.type == rarfile.RAR_BLOCK_FILE
            contents.count(header.filename if is_file else "", header.file_size if is_file else 0)
            if header.type == rarfile.RAR_BLOCK_MAIN and header.flags & rarfile.RAR_MAIN_VOLUME:
                raise Unreadable(SPLIT)
            ended |= header.type == rarfile.RAR_BLOCK_ENDARC
            if is_file:
                entries.append(header)

        with self.open() as file:
            try:
                archive = rarfile.RarFile(file, info_callback=note, errors="strict")
            except rarfile.NeedFirstVolume as error:
                raise Unreadable(SPLIT) from error
            except (rarfile.Error, OverflowError, TypeError, AttributeError) as error:
                raise Unreadable(DAMAGED) from error
            size = file.seek(0, os.SEEK_END)
            if not entries and archive.needs_password():
                raise Unreadable(ENCRYPTED)
            # Only the older format may do without an end marker.
            file.seek(0)
            if not ended and (not entries or file.read(8) == rarfile.RAR5_ID):
                raise Unreadable(DAMAGED)
        if entries and entries[-1].data_offset + entries[-1].compress_size > size:
            raise Unreadable(DAMAGED)
        return entries

    def _place(self, entry: Any) -> Place:
        digest = int.from_bytes((entry.blake2sp_hash or b"")[:4])
        if entry.compress_type == rarfile.RAR_M0 or not entry.compress_size:
            return Place(entry.file_size, entry.CRC, entry.data_offset, method=_STORED, hash=digest)
        if not self._blocks or (
            self.block_sizes[-1] > _BLOCK_BYTES and not entry.flags & rarfile.RAR_FILE_SOLID
        ):
            self._blocks.append([])
            self.block_sizes.append(0)
        block, offset = len(self._blocks) - 1, self.block_sizes[-1]
        self._blocks[-1].append(entry)
        self.block_sizes[-1] += entry.file_size
        return Place(entry.file_size, entry.CRC, offset, block, method=_COMPRESSED, hash=digest)

    def chunks(self, place: Place) -> Iterator[bytes]:
        if place.method == _STORED:
            with self.open() as file:
                yield from span(file, place.offset, place.size)
        else:
            yield from super().chunks(place)

    def decode(self, block: int, length: int) -> Iterator[bytes]:
        """The program gets an archive of this block's files alone, so no name need be spelt its way."""
        command = _tool()
        with scratch.temporary(".rar", length) as excerpt:
            with self.open() as file, open(excerpt, "wb") as out:
                out.writelines(span(file, 0, self._preamble_size))
                included = 0
                for entry in self._blocks[block]:
                    if included < length:
                        end = entry.data_offset + entry.compress_size
                        out.writelines(span(file, entry.header_offset, end - entry.header_offset))
                        included += entry.file_size
                file.seek(0)
                out.write(_END_MARKER if file.read(8) == rarfile.RAR5_ID else _OLD_END_MARKER)
            yield from tools.output_of([*command, excerpt])
        raise Unreadable(
            f"{os.path.basename(command[0])} could not unpack it: it is damaged, or needs unrar or 7-Zip."
        )


def _tool() -> list[str]:
    if command := tools.rar_tool():
        return command
    raise Unreadable(f"Reading this RAR needs {tools.RAR_TOOLS}; install one and import it again.")


def _original(entry: Any, contents: Contents) -> Place | None:
    """RAR can store a repeated file as a mention of the first."""
    if entry.file_redir and entry.file_redir[0] in _COPIES:
        return contents.places.get(clean_name(entry.file_redir[2]))
    return None
