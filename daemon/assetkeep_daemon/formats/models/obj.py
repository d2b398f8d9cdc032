"""Wavefront OBJ."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.models import mtl
from assetkeep_daemon.formats.models.facts import Facts, inspection_of, scene_facts
from assetkeep_daemon.formats.models.geometry import flipped, numbers
from assetkeep_daemon.formats.models.mentions import Mention, edited, edits_for, path_reference, references_in
from assetkeep_daemon.formats.models.polygons import Polygons
from assetkeep_daemon.formats.models.textures import vertex_paint
from assetkeep_daemon.formats.models.unity_remap import remapped
from assetkeep_daemon.formats.models.voxels import cloud_meshes
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import CLAY, Array, Material, Scene
from assetkeep_shared.errors import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

_LIBRARY = re.compile(rb"mtllib[ \t]++([^\r\n]*+)")
_BETWEEN_LIBRARIES = re.compile(rb"(?<=\.mtl)([ \t]++)(?=.*\.mtl$)", re.IGNORECASE)
_COMMENT = re.compile(rb"#[^\n]*+")
# Lines of one kind come in long runs, and each run is handed to numpy whole.
_RUN = re.compile(rb"\n(v[tn]?|f|usemtl) [^\n]*+(?:\n\1 [^\n]*+)*+")


def inspect(source: Source) -> Inspection:
    data = source.read()

    def measure() -> Facts:
        statements = _Statements(data)
        scene = Scene(statements.polygons(detailed=False).outline())
        return scene_facts(scene, materials=len(statements.materials.keys() - {b""}))

    if b"\0" in data[:64]:
        return Inspection(
            file_type="other", problem="It is not a Wavefront model; compilers also write .obj."
        )
    return inspection_of(references(data), measure)


def preview(source: Source) -> "Image | None":
    return draw_scene(remapped(load(source), source))


def load(source: Source) -> Scene:
    data = source.read()
    statements = _Statements(data)
    polygons = statements.polygons(detailed=True)
    if len(polygons.sizes) == 0:
        return Scene(cloud_meshes(polygons.positions, None))
    known: dict[bytes, Material] = {}
    for library in filter(None, map(source.follow, dict.fromkeys(references(data)))):
        with suppress(OSError, ValueError, Unreadable):
            known |= mtl.materials_in(library, set(statements.materials))
    fallback = CLAY
    if len(known) == 1 and len(statements.materials) == 1:
        [fallback] = known.values()
    return Scene(
        list(map(vertex_paint, polygons.meshes([known.get(name, fallback) for name in statements.materials])))
    )


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(data))


def rewrite(data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
    return edited(data, edits_for(_mentions(data), changes, mtl.spelled))


def _mentions(data: bytes) -> Iterator[Mention]:
    for match in _LIBRARY.finditer(data):
        before = data[max(match.start() - 64, 0) : match.start()].rstrip(b" \t")
        if before in (b"", b"\xef\xbb\xbf") or before.endswith((b"\n", b"\r")):
            _, start, end = mtl.file_name(match, 1)
            # A space parts two names only after ".mtl"; elsewhere it is part of one.
            for index, piece in enumerate(_BETWEEN_LIBRARIES.split(data[start:end][:4096])):
                if index % 2 == 0:
                    yield Mention(path_reference(piece), start, start + len(piece))
                start += len(piece)


def _tidied(data: bytes) -> bytes:
    text = b"\n" + data.removeprefix(b"\xef\xbb\xbf")
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\t", b" ").replace(b"\\\n", b" ")
    return re.sub(rb"\n ++", b"\n", text) if b"\n " in text else text


class _Statements:
    def __init__(self, data: bytes) -> None:
        self.materials: dict[bytes, int] = {}
        self._runs: dict[bytes, list[bytes]] = {b"v": [], b"vt": [], b"vn": [], b"f": []}
        self._counts = dict.fromkeys(self._runs, 0)
        self._face_runs: list[tuple[int, ...]] = []
        """For each run of faces: its length, its material, and how many v, vt and vn came before it."""
        material = b""
        for match in _RUN.finditer(_tidied(data)):
            kind, run = match[1], match[0]
            if kind == b"usemtl":
                material = run.rpartition(b"\nusemtl ")[2].strip()
                continue
            lines = run.count(b"\n")
            if kind == b"f":
                slot = self.materials.setdefault(material, len(self.materials))
                self._face_runs.append((lines, slot, *(self._counts[key] for key in (b"v", b"vt", b"vn"))))
            self._runs[kind].append(run)
            self._counts[kind] += lines
        if not self._counts[b"v"]:
            raise Unreadable("It holds no vertices.")

    def polygons(self, *, detailed: bool) -> Polygons:
        text = self._text(b"f")
        sizes = _words_by_line(text)
        runs = np.array(self._face_runs, np.int64).reshape(-1, 5)
        by_face = np.repeat(runs[:, 1:], runs[:, 0], axis=0)
        corners = _corners(text, int(sizes.sum()))
        if corners.min(initial=0) < 0:
            corners = np.where(corners < 0, corners + 1 + np.repeat(by_face[:, 1:], sizes, axis=0), corners)
        vertices = self._rows(b"v", 3)
        polygons = Polygons(vertices[:, :3], corners[:, 0] - 1, sizes, by_face[:, 0])
        if not detailed:
            return polygons
        if vertices.shape[1] >= 6:
            colours = vertices[:, 3:6]
            polygons.colours = colours[polygons.corners] / (255 if colours.max() > 2 else 1)
        if corners[:, 1].any() and self._counts[b"vt"]:
            polygons.uvs = flipped(self._rows(b"vt", 2)).take(corners[:, 1] - 1, axis=0, mode="clip")
        if corners[:, 2].any() and self._counts[b"vn"]:
            # Row 0 serves corners without a normal, which the rasteriser then shades flat.
            normals = np.concatenate([np.zeros((1, 3)), self._rows(b"vn", 3)[:, :3]], dtype=np.float32)
            polygons.normals = normals.take(corners[:, 2], axis=0, mode="clip")
        return polygons

    def _text(self, kind: bytes) -> bytes:
        text = b"".join(self._runs[kind]).replace(b"\n" + kind, b"\n")
        return _COMMENT.sub(b"", text) if b"#" in text else text

    def _rows(self, kind: bytes, least: int) -> Array:
        text = self._text(kind).replace(b",", b".")
        values, widths = numbers(text), _words_by_line(text)
        columns = np.arange(max(least, min(widths.min(), 6)))
        if (widths == len(columns)).all():
            return values.reshape(len(widths), -1)
        places = (widths.cumsum() - widths)[:, None] + columns
        return np.where(columns < widths[:, None], values.take(places, mode="clip"), 0)


def _words_by_line(text: bytes) -> Array:
    """Each line starts with its line break."""
    letters = np.frombuffer(text, np.uint8)
    inked = letters > 32
    word_starts = np.flatnonzero(inked[1:] > inked[:-1])
    return np.diff(word_starts.searchsorted(np.flatnonzero(letters == 10)), append=len(word_starts))


def _corners(text: bytes, count: int) -> Array:
    """Rows of position, texture and normal numbers, with 0 for one that is left out."""
    text = (text + b"\n").replace(b"//", b"/0/")
    values = numbers(text.replace(b"/", b" "), np.int64)
    corners = np.zeros((count, 3), np.int64)
    if len(values) in (count, 3 * count):
        width = len(values) // max(count, 1)
        corners[:, :width] = values.reshape(count, width)
        return corners
    letters = np.frombuffer(text, np.uint8)
    digits = (letters > 32) & (letters != ord("/"))
    opens_corner = letters[np.flatnonzero(digits[1:] > digits[:-1])] <= 32
    row = opens_corner.cumsum() - 1
    corners[row, np.arange(len(values)) - np.flatnonzero(opens_corner)[row]] = values
    return corners
