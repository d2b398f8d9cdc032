"""Running the user's own FFmpeg, for video and for the few sound formats that need it."""

import subprocess

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.sources.archives.tools import find_program
from assetkeep_daemon.sources.opening import on_disk
from assetkeep_shared.errors import Unreadable

MAX_SECONDS = 20
# Playlists are left out: whatever its extension, one would lead FFmpeg to other files and to URLs.
_CONTAINERS = "mov,matroska,ogg,avi,asf,mpeg,mpegts,mpegvideo,flv,gif,aac,wav,mp3"
_INPUT = ("-v", "error", "-protocol_whitelist", "file", "-format_whitelist", _CONTAINERS)


def is_installed() -> bool:
    return bool(find_program("ffmpeg") and find_program("ffprobe"))


def run(program: str, source: Source, before: str, after: str = "") -> bytes:
    """The output of `ffmpeg` or `ffprobe`, given these options before and after the file."""
    if not is_installed():
        raise Unreadable(f"Install FFmpeg to see previews of {source.extension.upper()} files.")
    with on_disk(source.path) as path:
        try:
            return subprocess.run(
                [
                    find_program(program) or program,
                    *_INPUT,
                    *before.split(),
                    "-i",
                    f"file:{path}",
                    *after.split(),
                ],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=True,
                timeout=MAX_SECONDS,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ).stdout
        except subprocess.TimeoutExpired:
            raise Unreadable(f"FFmpeg took more than {MAX_SECONDS} seconds over it.") from None
