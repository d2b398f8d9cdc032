"""The library in the test's own process, and ways to look at all of it."""

import os
import time
from pathlib import Path

from assetkeep_daemon.library.actor import Actor
from assetkeep_daemon.library.library import Library
from tests.harness.daemon import Caller

USER = Actor("command line", is_assistant=False)
ASSISTANT = Actor("a test assistant", is_assistant=True)


class InProcess(Caller):
    def __init__(self, home):
        self.home = home

    def start(self):
        self.library = Library(self.home)
        self.library.start()
        return self

    def stop(self):
        if self.library:
            self.library.close()
        self.library = None

    def call(self, request, actor=USER):
        return self.library.call(request, actor)


def write(folder, files):
    """Files by relative path, or a list of paths, each then holding its own name. They are a minute old."""
    for name, content in (files if isinstance(files, dict) else dict.fromkeys(files)).items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        content = os.fsencode(name) if content is None else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        then = time.time_ns() - 60 * 10**9
        os.utime(path, ns=(then, then))
    return Path(folder)
