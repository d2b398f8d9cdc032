"""One daemon for many tests, each with packs and games of its own."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import pytest

from assetkeep_shared.operations.browsing import GetAsset
from assetkeep_shared.operations.exporting import Export
from assetkeep_shared.operations.finding import ListAssets
from tests.daemon.export.judges.checker import Checker, files_in, unpacked
from tests.harness.daemon import Daemon, new_home

PROJECT_FILES = {
    "plain": {},
    "godot": {"project.godot": b"config_version=5\n"},
    "godot3": {"project.godot": b"config_version=4\n"},
    "unity": {"ProjectSettings/ProjectVersion.txt": b"m_EditorVersion: 6000.0.1f1\n", "Assets/.keep": b""},
    "unreal": {"Game.uproject": b'{"FileVersion": 3, "EngineAssociation": "5.3"}'},
}


def lay_out(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def names_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


def reasons(problems):
    return {Path(problem.path).name: problem.reason for problem in problems}


def every_asset(daemon, **filters):
    for offset in itertools.count(0, 200):
        page = daemon.call(ListAssets(offset=offset, limit=200, **filters))
        yield from page.items
        if offset + 200 >= page.total:
            return


@dataclass
class Pack:
    folder: Path
    bundle: int
    ids: dict

    def __getitem__(self, name):
        return self.ids[name]


class Studio(Daemon):
    def __init__(self, folder):
        super().__init__(new_home(folder / "home"))
        self._folders = (folder / str(number) for number in itertools.count())
        self._sources = {}

    def pack(self, files, name="kit"):
        folder = lay_out(next(self._folders) / name, files)
        bundle = self.add(folder, wait=False).root_bundle_id
        paths = {asset.id: Path(asset.path) for asset in every_asset(self, bundle_id=bundle)}
        self._sources |= {number: (folder, path.as_posix()) for number, path in paths.items()}
        return Pack(folder, bundle, {path.relative_to(folder).as_posix(): id for id, path in paths.items()})

    def game(self, engine="plain", files=None):
        return lay_out(next(self._folders) / "game", PROJECT_FILES[engine] | (files or {}))

    def export(self, dest, *ids, **options):
        return self.call(Export(asset_ids=list(ids), dest_dir=str(dest), **options))

    def details(self, asset_id):
        return self.call(GetAsset(id=asset_id))

    def assert_working(self, game, *reports):
        """By the checker's word, each asset in these reports still means what it did in its pack."""
        assets = [asset for report in reports for asset in report.assets]
        assert assets and not any(report.failed for report in reports)
        folders = {self._sources[asset.id][0] for asset in assets}
        library = {path: data for folder in folders for path, data in unpacked(files_in(folder)).items()}
        checker = Checker(library, lambda path: next(f for f in map(Path.as_posix, folders) if f in path))
        pairs = [(self._sources[asset.id][1], Path(asset.path).as_posix()) for asset in assets]
        assert checker.faults(files_in(game), pairs) == []


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("studio")) as running:
        yield running
