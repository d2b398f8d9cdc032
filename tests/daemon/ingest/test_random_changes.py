"""After any changes on disk, the library equals a fresh import, and each tag is still on its own file."""

import os
import random
import shutil

import pytest

from assetkeep_shared.operations.organising import AddTag
from assetkeep_shared.operations.running import CheckHealth
from tests.harness.daemon import eventually, new_home
from tests.harness.library import InProcess, write


class Disk:
    """Each file's first line names the tag that it must have, if any."""

    def __init__(self, root, seed):
        self.root, self.random, self.count = root, random.Random(seed), 0

    def files(self):
        return sorted(path for path in self.root.rglob("*.png"))

    def folders(self):
        return [self.root, *sorted(path for path in self.root.rglob("*") if path.is_dir())]

    def fresh(self, suffix="", folders=None):
        self.count += 1
        return self.random.choice(folders or self.folders()) / f"n{self.count}{suffix}"

    def fill(self, path, tag):
        self.count += 1
        write(path.parent, {path.name: f"{tag}\n{self.count}"})

    def change(self, edited):
        """`edited` holds files that were saved or moved unseen: one that has had both is past recognising."""
        file = self.random.choice(self.files())
        folder = self.random.choice(self.folders())
        tag = file.read_text().split("\n")[0]
        kind = self.random.choice(
            ["add", "folder", "move", "move folder", "save", "copy", "delete", "delete folder"]
        )
        inside = [path.read_text().split("\n")[0] for path in folder.rglob("*.png")]
        if kind == "add":
            self.fill(self.fresh(".png"), "")
        elif kind == "folder":
            self.fresh().mkdir()
        elif kind == "move" and edited.setdefault(tag, "moved") == "moved":
            file.rename(self.fresh(".png"))
        elif kind == "move folder" and folder != self.root:
            if all(edited.setdefault(one, "moved") == "moved" for one in inside):
                folder.rename(
                    self.fresh(
                        folders=[other for other in self.folders() if not other.is_relative_to(folder)]
                    )
                )
        elif kind == "save" and edited.setdefault(tag, "saved") == "saved":
            self.fill(draft := file.with_suffix(".tmp"), tag)
            draft.replace(file)
        elif kind == "copy" and not tag:
            shutil.copy2(file, self.fresh(".png"))
        elif kind == "delete" and len(self.files()) > 5:
            file.unlink()
        elif kind == "delete folder" and len(self.files()) - len(inside) > 5:
            shutil.rmtree(folder)

    def expected(self):
        return {str(path): (path.stat().st_size, path.read_text().split("\n")[0]) for path in self.files()}


def present(library):
    return {
        asset.path: (asset.size, "".join(asset.tags)) for asset in library.assets() if not asset.availability
    }


def filed(library):
    return {
        (path, os.path.basename(asset.path))
        for path, bundle in library.tree().items()
        for asset in library.assets(bundle_id=bundle.id)
        if not asset.availability
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("ASSETKEEP_SEEDS", 4))))
def test_the_library_ends_equal_to_a_fresh_import(library, tmp_path, seed):
    disk = Disk(tmp_path / "kit", seed)
    write(disk.root, {f"d{number % 3}/e{number % 2}/f{number}.png": f"tag{number}\n" for number in range(14)})
    library.add(disk.root)
    for asset in library.assets():
        library.call(AddTag(tag=f"tag{asset.name[1:-4]}", asset_ids=[asset.id]))
    for _ in range(6):
        if stopped := disk.random.random() < 0.5:
            library.stop()
        edited = {}
        for _ in range(8):
            disk.change(edited)
        if stopped:
            library.start()
        try:
            eventually(lambda: present(library) == disk.expected(), seconds=15)
        finally:
            assert present(library) == disk.expected()
        library.wait()
    assert library.call(CheckHealth()).problems == []
    with InProcess(new_home(tmp_path / "fresh")) as fresh:
        fresh.add(disk.root, wait=False)
        assert filed(library) == filed(fresh)
        assert fresh.tree().keys() <= library.tree().keys()
