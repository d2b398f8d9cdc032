"""Judges whether a copy means what its source meant. It imports nothing from the product."""

import io
import posixpath
import re
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from tests.daemon.export.judges.mentions import READERS, Mention, own_uid

IMAGES = ("png", "jpg", "jpeg", "tga", "psd", "tif", "bmp", "webp")
SIDECARS = ("meta", "import", "uid")
GODOT = ("tscn", "tres", "res", "scn", "material", "mesh", "atlastex")


def extension(path):
    return path.rpartition(".")[2].lower()


def files_in(folder):
    return {path.as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def unpacked(files):
    """With the members of each package, as if it were a folder."""
    result = dict(files)
    for path, data in files.items():
        members = _members(extension(path), data)
        result |= unpacked({f"{path}/{name}": content for name, content in members.items()})
    return result


def _members(kind, data):
    if kind == "zip":
        archive = zipfile.ZipFile(io.BytesIO(data))
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
    if kind == "rar" and shutil.which("unar"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.rar").write_bytes(data)
            subprocess.run(["unar", "-q", "-D", "-o", "out", "a.rar"], cwd=folder, check=True)
            return {path.split("/out/", 1)[1]: content for path, content in files_in(f"{folder}/out").items()}
    if kind not in ("gz", "unitypackage"):
        return {}
    with tarfile.open(fileobj=io.BytesIO(data)) as tar:
        found = {posixpath.normpath(item.name): tar.extractfile(item).read() for item in tar if item.isfile()}
    if kind == "gz":
        return found
    names = {
        key[:32]: text.decode().splitlines()[0] for key, text in found.items() if key[32:] == "/pathname"
    }
    parts = [(guid, name, end) for guid, name in names.items() for end in ("", ".meta")]
    return {name + end: found[key] for guid, name, end in parts if (key := f"{guid}/asset{end}") in found}


class Tree:
    """Files by path, and where their mentions lead when taken at their word."""

    def __init__(self, files):
        self.files = files
        self._read = {}

    def read(self, path):
        if path not in self._read:
            reader = READERS.get(extension(path), lambda data: ([], data))
            self._read[path] = reader(self.files[path])
        return self._read[path]

    @cached_property
    def bearers(self):
        found = defaultdict(list)
        for path, data in self.files.items():
            declares = extension(path) in (*SIDECARS, *GODOT)
            if declares and (uid := own_uid(extension(path), data)):
                found[uid].append(path.rpartition(".")[0] if extension(path) in SIDECARS else path)
        return found

    @cached_property
    def packages(self):
        found = defaultdict(list)
        for path in self.files:
            if parts := re.fullmatch(r"(.*)/Content/(.*)\.(?:uasset|umap)", path):
                plugin = posixpath.basename(parts[1])
                mount = plugin if f"{parts[1]}/{plugin}.uplugin" in self.files else "Game"
                found[f"unreal:/{mount}/{parts[2]}"].append(path)
        return found

    def by_path(self, path, mention):
        folder, target = posixpath.dirname(path), mention.path
        if target.startswith("res://"):
            while folder != "/" and f"{folder}/project.godot" not in self.files:
                folder = posixpath.dirname(folder)
        elif extension(path) == "ldtkl":
            folder = posixpath.dirname(folder)
        found = posixpath.normpath(posixpath.join(folder, target.removeprefix("res://")))
        return found if found in self.files else None

    def targets(self, path, mention):
        named = (
            self.packages.get(mention.path) or self.bearers.get(mention.uid) or [self.by_path(path, mention)]
        )
        return [found for found in named if found in self.files]


class Checker:
    def __init__(self, library, pack_of):
        """`pack_of` gives the folder within which a file's mentions count as having a target."""
        self.library, self._pack_of = Tree(library), pack_of
        self.references_followed = 0
        self._by_stem = defaultdict(list)
        for path in library:
            self._by_stem[posixpath.basename(path).lower().rpartition(".")[0]].append(path)

    def faults(self, game, pairs):
        """Each pair is a source's path and its copy's."""
        tree = Tree(game)
        faults = [f"{uid} is in {paths}" for uid, paths in tree.bearers.items() if len(paths) > 1]
        seen = set()
        for source, copy in pairs:
            faults += self._compare(tree, source, copy, seen)
        return faults

    def _compare(self, tree, source, copy, seen):
        if (source, copy) in seen:
            return []
        seen.add((source, copy))
        (wanted, source_rest), (got, copy_rest) = self.library.read(source), tree.read(copy)
        if source_rest != copy_rest or len(wanted) != len(got):
            return [f"{copy} is not a copy of {source}"]
        faults = self._sidecar_faults(tree, source, copy, seen)
        for old, new in zip(wanted, got, strict=True):
            meant, found = self._meant(source, old), tree.targets(copy, new)
            if source in meant:
                continue
            self.references_followed += bool(meant)
            if found and not meant and not old.path.startswith(("res://addons/", "unreal:")) and old.path:
                faults.append(f"{copy}: {new} meant nothing, but leads to {found}")
            elif found and meant:
                if new.path and new.uid and tree.by_path(copy, new) != found[0]:
                    faults.append(f"{copy}: the path and the uid of {new} disagree")
                faults += self._compare_with_any(tree, meant, found[0], seen)
            elif len({self.library.files[path] for path in meant}) == 1:
                faults.append(f"{copy}: {new} leads nowhere, but meant {meant[0]}")
        return faults

    def _compare_with_any(self, tree, sources, copy, seen):
        if len(sources) == 1:
            return self._compare(tree, sources[0], copy, seen)
        return min((self._compare(tree, source, copy, set(seen)) for source in sources), key=len)

    def _sidecar_faults(self, tree, source, copy, seen):
        if f"{copy}.meta" in tree.files and f"{source}.meta" in self.library.files:
            return self._compare(tree, f"{source}.meta", f"{copy}.meta", seen)
        if named := re.search(rb'source_file="(res://.*)"', tree.files.get(f"{copy}.import", b"")):
            return (
                []
                if tree.by_path(copy, Mention(named[1].decode())) == copy
                else [f"{copy}.import names {named[1]}"]
            )
        return []

    def _meant(self, source, mention):
        """More than one where the pack leaves a choice."""
        pack = self._pack_of(source) + "/"
        if exact := [path for path in self.library.targets(source, mention) if path.startswith(pack)]:
            return exact
        if not mention.path or mention.path.startswith(("res:", "unreal:")):
            return []
        if extension(source) == "xml" and (sheet := source.removesuffix("xml") + "png") in self.library.files:
            return [sheet]
        name = posixpath.basename(mention.path).lower()
        near = [path for path in self._by_stem[name.rpartition(".")[0]] if path.startswith(pack)]
        images = [path for path in near if extension(path) in IMAGES and extension(name) in IMAGES]
        return [path for path in near if path.lower().endswith(f"/{name}")] or images
