"""What a benchmark is given: scratch space, generated libraries and running daemons."""

import json
import os
import shutil
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.bench import generator
from tests.bench.filling import fill
from tests.harness.daemon import Daemon, new_home


@dataclass
class Bench:
    folder: Path
    """Generated trees and their libraries stay here, so that topics share them."""
    seed: int
    sizes: list[int]

    @property
    def scratch(self):
        return self._scratch

    @property
    def corpus(self):
        if not (folder := os.environ.get("ASSETKEEP_CORPUS")):
            raise SystemExit("Set ASSETKEEP_CORPUS to a folder of real assets.")
        return Path(folder).resolve()

    @contextmanager
    def topic(self):
        self._scratch = Path(tempfile.mkdtemp(dir=self.folder))
        try:
            yield self
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def tree(self, count):
        tree = self.folder / f"tree-{count}-{self.seed}"
        if not (whole := tree.with_suffix(".whole")).exists():
            shutil.rmtree(tree, ignore_errors=True)
            generator.generate(tree, count, self.seed)
            whole.touch()
        return tree

    def empty_daemon(self):
        return Daemon(new_home(tempfile.mkdtemp(dir=self.scratch)))

    def daemon(self, count, semantic=False):
        return self._filled(self.tree(count), f"library-{count}-{self.seed}", semantic)

    def corpus_daemon(self, semantic=False):
        return self._filled(self.corpus, "library-corpus", semantic)

    def processing(self, count):
        """The seconds of CPU and of the clock that reading and drawing that library took."""
        return json.loads((self.folder / f"library-{count}-{self.seed}" / "processed.json").read_text())

    @contextmanager
    def _filled(self, tree, name, semantic):
        home = new_home(self.folder / name)
        with Daemon(home) as daemon:
            if not (record := home.config / "processed.json").exists():
                record.write_text(json.dumps(fill(daemon, tree)))
            daemon.set("search.semantic", semantic)
            daemon.wait()
            yield daemon
