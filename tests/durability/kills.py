"""Kills a busy daemon at random moments, and checks after each that nothing is lost.

python -m tests.durability.kills [--kills 200] [--seed 1]
"""

import argparse
import itertools
import os
import random
import shutil
import sqlite3
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil

from assetkeep_daemon.ingest.scan import FILES_A_COMMIT
from assetkeep_shared.client import Client
from assetkeep_shared.errors import DaemonNotRunning
from assetkeep_shared.operations.browsing import ListTags
from assetkeep_shared.operations.exporting import Export
from assetkeep_shared.operations.finding import ListAssets
from assetkeep_shared.operations.importing import GetImportStatus, ImportPath
from assetkeep_shared.operations.organising import AddTag, Redo, Remove, RemoveTag, Undo
from assetkeep_shared.operations.running import CheckHealth
from tests.harness.daemon import Daemon, eventually, new_home
from tests.harness.library import write
from tests.harness.models import png
from tests.harness.packages import zip_of

TAGS = ("red", "green", "blue")
FILES_IN_FOLDER = 250
FEW_FOLDERS, FOLDERS_FOR_THREE_COMMITS = 1, 3 * FILES_A_COMMIT // FILES_IN_FOLDER
KILLS_A_LIBRARY = 20


class Tagging:
    """Tags, undoes and redoes. It knows what the library must hold, give or take the call in flight."""

    def __init__(self, ids, chance):
        self._ids, self._chance = ids, chance
        self.tagged = self.if_it_landed = frozenset()
        self.answered = Counter()

    def work(self, call, may_undo):
        """`may_undo` says that no import is adding entries of its own to the history."""
        earlier, undone = [], []
        while True:
            choice = self._chance.random() if may_undo() else None
            if choice is None:
                self._edit(call)
            elif choice < 0.35 and earlier:
                undone.append(self.tagged)
                self._send(call, Undo(), earlier.pop())
            elif choice < 0.5 and undone:
                earlier.append(self.tagged)
                self._send(call, Redo(), undone.pop())
            elif (before := self._edit(call)) != self.tagged:
                earlier.append(before)
                undone.clear()

    def check(self, daemon):
        found = frozenset((asset.id, tag) for asset in daemon.assets(any_tags=TAGS) for tag in asset.tags)
        assert found in (self.tagged, self.if_it_landed), "an acknowledged write is lost, or one is half done"
        counts = {tag.name: tag.asset_count for tag in daemon.call(ListTags()).items}
        assert counts == Counter(tag for _, tag in found)
        self.tagged = self.if_it_landed = found

    def _edit(self, call):
        before, tag, ids = self.tagged, self._chance.choice(TAGS), self._chance.sample(self._ids, 30)
        pairs = {(one, tag) for one in ids}
        if self._chance.random() < 0.6:
            self._send(call, AddTag(tag=tag, asset_ids=ids), before | pairs)
        else:
            self._send(call, RemoveTag(tag=tag, asset_ids=ids), before - pairs)
        return before

    def _send(self, call, request, outcome):
        self.if_it_landed = outcome
        call(request)
        self.tagged = outcome
        self.answered[type(request).__name__] += 1


class Importing:
    """Imports a new pack, with a package in it."""

    def __init__(self, pack, folders):
        pictures = {f"tile {shade}.png": png((shade, 0, 0)) for shade in range(10)}
        self._pack = write(pack, {"tiles.zip": zip_of(pictures)})
        for folder in range(folders):
            first = write(pack / f"part {folder}", ["note.txt"]) / "note.txt"
            for file in range(1, FILES_IN_FOLDER):
                os.link(first, first.with_stem(f"note {file}"))
        self._size = folders * FILES_IN_FOLDER + len(pictures)
        self.status = None

    @property
    def ended(self):
        return bool(self.status and self.status.ended)

    def work(self, call):
        self.status = call(ImportPath(path=str(self._pack)))
        while not self.ended:
            self.status = call(GetImportStatus(import_id=self.status.import_id, wait_seconds=45))

    def check(self, daemon):
        self.status = status = daemon.call(GetImportStatus(import_id=self.status.import_id, wait_seconds=45))
        assert (status.state, status.imported, status.packages) == ("done", self._size, 1)
        assert daemon.call(ListAssets(bundle_id=status.root_bundle_id)).total == self._size
        newest = next(label for label in daemon.labels() if "Imported" in label)
        assert newest == f"Imported {self._size:,} assets"

    def remove(self, daemon):
        """Reading so many files would take most of the test's time."""
        daemon.call(Remove(bundle_ids=[self.status.root_bundle_id]))


class Exporting:
    """Exports one bundle again and again, each time to a new place."""

    def __init__(self, bundle_id, contents, folder):
        self._bundle_id, self._contents, self._folder = bundle_id, contents, folder
        self._whole = []
        self.unfinished = None

    def work(self, call):
        for number in itertools.count():
            self.unfinished = self._folder / str(number)
            self._export(call, self.unfinished)
            self._whole.append(self.unfinished)

    def check_files(self):
        """Returns whether the kill came in the midst of writing."""
        for dest in self._whole:
            assert self._found(dest) == self._contents
        found = self._found(self.unfinished) if self.unfinished else {}
        assert all(content == self._contents.get(name) for name, content in found.items()), "a partial file"
        return 0 < len(found) < len(self._contents)

    def check(self, daemon):
        if self.unfinished:
            self._export(daemon.call, self.unfinished)
            assert self._found(self.unfinished) == self._contents
        shutil.rmtree(self._folder, ignore_errors=True)

    def _export(self, call, dest):
        report = call(Export(bundle_ids=[self._bundle_id], dest_dir=str(dest)))
        assert (report.state, report.failed) == ("done", [])

    def _found(self, dest):
        """Where a file cannot be written without a name, a hidden draft may stay behind."""
        return {path.name: path.read_bytes() for path in dest.rglob("[!.]*") if path.is_file()}


class Trial:
    """One library, killed many times."""

    def __init__(self, folder, chance):
        self._folder, self._chance = folder, chance
        self.daemon = Daemon(new_home(folder / "home"))
        self.met = Counter()

    def run(self, kills):
        with self.daemon:
            self._stock()
            for number in range(kills):
                self._kill_once(number)
        return self.met + self._tagging.answered

    def _stock(self):
        loose = {f"loose {number}.dat": self._chance.randbytes(200_000) for number in range(40)}
        packed = {f"packed {number}.dat": self._chance.randbytes(200_000) for number in range(20)}
        kit = write(self._folder / "kit", loose | {"more.zip": zip_of(packed)})
        self._bundle_id, self._contents = self.daemon.add(kit).root_bundle_id, loose | packed
        self._tagging = Tagging([asset.id for asset in self.daemon.assets()], self._chance)
        first, started = Importing(self._folder / "first pack", FOLDERS_FOR_THREE_COMMITS), time.monotonic()
        first.work(self.daemon.call)
        self._import_seconds = time.monotonic() - started
        first.remove(self.daemon)

    def _kill_once(self, number):
        """Even turns fall on a large import, and odd ones on the reading and undoing after a small one."""
        large = number % 2 == 0
        importing = Importing(
            self._folder / f"pack {number}", FOLDERS_FOR_THREE_COMMITS if large else FEW_FOLDERS
        )
        exporting = Exporting(self._bundle_id, self._contents, self._folder / "game")
        with ThreadPoolExecutor() as threads:
            clients = [
                threads.submit(self._client, importing.work),
                threads.submit(self._client, exporting.work),
                threads.submit(self._client, self._tagging.work, lambda: importing.ended),
            ]
            eventually(lambda: importing.status if large else importing.ended)
            time.sleep(self._chance.uniform(0, 1.5 * self._import_seconds if large else 0.6))
            workers = self._kill()
        for client in clients:
            client.result()
        eventually(lambda: not any(map(_is_alive, workers)))
        half_imported = self._check_file()
        self.met.update(
            {
                "kills": 1,
                "kills during an import": not importing.ended,
                "of them between its commits": half_imported,
                "kills while an export wrote": exporting.check_files(),
                "kills with workers running": bool(workers),
            }
        )
        self._start_again()
        for activity in (importing, self._tagging, exporting):
            activity.check(self.daemon)
        assert self.daemon.call(CheckHealth()).problems == []
        if large:
            importing.remove(self.daemon)
        self.daemon.wait()

    def _start_again(self):
        """Now and then it is killed once more, as it takes up what it was doing."""
        self.daemon.start()
        if self._chance.random() < 0.25:
            self.daemon.kill()
            self.daemon.start()
            self.met["more kills while recovering"] += 1

    def _client(self, work, *arguments):
        with Client(self.daemon.home) as client, suppress(DaemonNotRunning):
            work(client.call, *arguments)

    def _kill(self):
        """It is frozen first, so that it starts no worker between the count and the kill."""
        process = psutil.Process(self.daemon.process.pid)
        process.suspend()
        workers = process.children(recursive=True)
        self.daemon.kill()
        return workers

    def _check_file(self):
        """On a copy, so that the daemon recovers the journal itself. Tells if an import is part done."""
        copy = self._folder / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir()
        for part in self.daemon.home.data.glob("library.db*"):
            shutil.copy(part, copy)
        with closing(sqlite3.connect(copy / "library.db")) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
            return any(connection.execute("SELECT 1 FROM imports WHERE active AND state != 'done'"))


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, met = random.Random(options.seed), Counter()
    while (left := options.kills - met["kills"]) > 0:
        with tempfile.TemporaryDirectory() as folder:
            met += Trial(Path(folder), chance).run(min(left, KILLS_A_LIBRARY))
        print(", ".join(f"{count:,} {what}" for what, count in met.items()), flush=True)
    print("Nothing was lost.")


if __name__ == "__main__":
    main()
