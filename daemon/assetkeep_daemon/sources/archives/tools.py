"""The user's own unpacking programs, for the compression that no suitable library reads."""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from functools import cache

from assetkeep_daemon.sources.disk import CHUNK_BYTES
from assetkeep_shared.errors import Unreadable

MAX_TOOL_SILENCE_SECONDS = 30
RAR_TOOLS = "unrar, unar, bsdtar or a 7-Zip with RAR support"
SEVEN_ZIP = "7-Zip (7z)"
_PROGRAM_ENDING = ".exe" if sys.platform == "win32" else ""
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def find_program(*names: str) -> str | None:
    """Installers leave these off the PATH, and a daemon started at login has a short one."""
    if sys.platform == "win32":
        programs = os.environ.get("PROGRAMFILES", r"C:\Program Files")
        usual = [os.path.join(programs, "7-Zip"), os.path.join(programs, "WinRAR")]
    else:
        usual = ["/opt/homebrew/bin", "/usr/local/bin"]
    # Given a bare name, Windows would look in the current folder first.
    folders = [folder for folder in os.get_exec_path() + usual if os.path.isabs(folder)]
    paths = (os.path.join(folder, name + _PROGRAM_ENDING) for name in names for folder in folders)
    return next(filter(None, map(shutil.which, paths)), None)


@cache
def _says(program: str, argument: str, words: bytes) -> bool:
    try:
        return words in b"".join(output_of([program, argument]))
    except (OSError, Unreadable):
        return False


def seven_zip() -> list[str] | None:
    """Like `rar_tool`, a command that takes an archive and prints its files end to end."""
    program = find_program("7zz", "7z", "7za")
    return [program, "e", "-so", "-p-", "-spd"] if program else None


def rar_tool() -> list[str] | None:
    # Debian's `unrar` may be another program, and its 7-Zip lists RAR but lacks the decoder, number 40305.
    if (program := find_program("unrar")) and _says(program, "-?", b"Alexander Roshal"):
        return [program, "p", "-inul", "-p-", "-cfg-"]
    if (command := seven_zip()) and _says(command[0], "i", b"40305"):
        return command
    if program := find_program("unar"):
        return [program, "-q", "-nr", "-o", "-"]
    if (program := find_program("bsdtar", "tar")) and _says(program, "--version", b"bsdtar"):
        return [program, "-xOf"]
    return None


def output_of(command: Sequence[str]) -> Iterator[bytes]:
    """The program is ended when its output is no longer wanted, or when it falls silent."""
    nothing = subprocess.DEVNULL
    with subprocess.Popen(
        command, bufsize=0, stdin=nothing, stdout=subprocess.PIPE, stderr=nothing, creationflags=_NO_WINDOW
    ) as process:
        assert process.stdout
        waiting_since: float | None = None
        finished, stalled = threading.Event(), threading.Event()

        def watch() -> None:
            while not finished.wait(MAX_TOOL_SILENCE_SECONDS / 10):
                since = waiting_since
                if since and time.monotonic() - since > MAX_TOOL_SILENCE_SECONDS:
                    stalled.set()
                    process.kill()

        threading.Thread(target=watch, daemon=True).start()
        try:
            while True:
                waiting_since = time.monotonic()
                chunk = process.stdout.read(CHUNK_BYTES)
                waiting_since = None
                if not chunk:
                    break
                yield chunk
        finally:
            finished.set()
            process.kill()
    if stalled.is_set():
        raise Unreadable(
            f"{os.path.basename(command[0])} gave nothing for {MAX_TOOL_SILENCE_SECONDS} seconds."
        )
