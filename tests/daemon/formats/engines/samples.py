"""One small file of each kind, and a way to read them with their references resolved."""

import base64
import json
import os
import re
import struct
import zlib

from PIL import Image

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.sources.naming import library_path
from tests.harness import engines
from tests.harness.engines import guid

TRIANGLE = struct.pack("<9f", 0, 0, 0, 0, 2, 0, 1, 0, 0)


def binary_unity_material(texture):
    """As Unity 5 saves it: a green material, after the layout of its own fields."""
    names, rows = bytearray(), []

    def row(depth, kind, name, size=-1, flags=0):
        rows.append(
            struct.pack(
                "<HBBIIiii", 1, depth, kind == "Array", len(names), len(names) + len(kind) + 1, size, 0, flags
            )
        )
        names.extend(f"{kind}\0{name}\0".encode())

    def table(name):
        for depth, kind, field in (
            (2, "map", name),
            (3, "Array", "Array"),
            (4, "int", "size"),
            (4, "pair", "data"),
        ):
            row(depth, kind, field)
        row(5, "string", "first")
        row(6, "Array", "Array", flags=0x4000)
        row(7, "int", "size", 4)
        row(7, "char", "data", 1)
        row(5, "struct", "second")

    row(0, "Material", "Base")
    row(1, "Sheet", "m_SavedProperties")
    table("m_Colors")
    for channel in "rgba":
        row(6, "float", channel, 4)
    head = (
        b"5.1.2f1\0" + struct.pack("<iBii16x2i", 0, 1, 1, 21, len(rows), len(names)) + b"".join(rows) + names
    )
    head += struct.pack("<i", 1)
    head += bytes(-len(head) % 4) + struct.pack("<qIIi5x2ix", 2100000, 0, 32, 21, 0, 1)
    head += bytes.fromhex(texture[::-1])[::-1] + bytes(5)
    body = struct.pack("<ii8s4f", 1, 6, b"_Color", 0, 1, 0, 1)
    return struct.pack(">4I4x", len(head), 0, 15, 4096) + head.ljust(4076, b"\0") + body


def binary_font():
    blocks = {
        1: bytes(14) + b"Tiny\0",
        2: struct.pack("<H13x", 8),
        3: b"sheet.png\0",
        4: struct.pack("<I4H3h2x", ord("A"), 0, 0, 8, 8, 0, 0, 8),
    }
    return b"BMF\x03" + b"".join(struct.pack("<BI", kind, len(data)) + data for kind, data in blocks.items())


def tiled_map(data='<data encoding="csv">1,2</data>', orientation="orthogonal"):
    return f"""<?xml version="1.0"?>
<map orientation="{orientation}" width="2" height="1" tilewidth="8" tileheight="8">
 <tileset firstgid="1" source="tiles.tsx"/>
 <!-- <tileset source="old.tsx"/> -->
 <layer width="2" height="1">{data}</layer>
</map>""".encode()


def packed_tiles(compress=zlib.compress, name="zlib"):
    text = base64.b64encode(compress(struct.pack("<2I", 1, 2))).decode()
    return f'<data encoding="base64" compression="{name}">{text}</data>'


def _ldtk_level(path):
    tiles = [{"px": [8 * n, 0], "src": [8 * n, 0], "f": 0} for n in range(2)]
    layer = {"__gridSize": 8, "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0}
    layers = [{**layer, "__tilesetRelPath": path, "gridTiles": tiles}]
    return {"identifier": "Cave", "pxWid": 16, "pxHei": 8, "layerInstances": layers}


_TILESET = {"tilewidth": 8, "tileheight": 8, "tilecount": 2, "image": "sheet.png"}
_GODOT_MESH = f"""[resource]
_surfaces = [{{
"format": 34359738369,
"material": ExtResource("1"),
"primitive": 3,
"vertex_count": 3,
"vertex_data": PackedByteArray("{base64.b64encode(TRIANGLE).decode()}")
}}]"""
_UNITY_MESH = f"""Mesh:
  m_SubMeshes:
  - {{firstByte: 0, indexCount: 3}}
  m_IndexBuffer: 000001000200
  m_VertexData:
    m_VertexCount: 3
    m_Channels:
    - {{stream: 0, offset: 0, format: 0, dimension: 3}}
    _typelessdata: {TRIANGLE.hex()}"""
_SPRITE_SCENE = """[node name="Root" type="Node2D"]

[node name="Art" type="Sprite2D" parent="." groups=["shown"]]
position = Vector2(4, 4)
texture = ExtResource("1")"""
_FONT = 'info face="Tiny"\ncommon lineHeight=8\npage id=0 file="sheet.png"\nchar id=65 width=8 height=8\n'
_FRAMES = {
    "frames": {"hero run.png": {"frame": {}}},
    "meta": {"image": "sheet.png", "frameTags": [{"name": "dash"}]},
}

SAMPLES = {
    "sprite.tscn": engines.godot_scene(
        ("res://sheet.png", "uid://sheet"), uid="uid://own", body=_SPRITE_SCENE
    ),
    "mesh.tres": engines.godot_resource("res://paint.material", kind="ArrayMesh", body=_GODOT_MESH),
    "paint.material": engines.godot_binary(("res://absent.png", "uid://abc"), uid="uid://paint"),
    "packed.res": engines.godot_binary("res://absent.png", compressed=True, note="res://sheet.png"),
    "sheet.png.import": engines.godot_import("res://sheet.png", "uid://sheet", 'normal="res://bump.png"'),
    "player.gd": b'extends "base.gd"\nvar art = preload("res://sheet.png")\n',
    "paint.mat": engines.unity_material(guid("absent"), (0, 0, 1)),
    "paint.mat.meta": engines.unity_meta(guid("paint"), guid("other")),
    "old.mat": binary_unity_material(guid("absent")),
    "mesh.asset": engines.unity_yaml((43, 4300000, _UNITY_MESH)),
    "mesh.asset.meta": engines.unity_meta(guid("mesh")),
    "thing.prefab": engines.unity_prefab(guid("mesh"), guid("paint")),
    "Barrel.uasset": engines.uasset("/Game/Barrel", "/Game/Wood", thumbnail=Image.new("RGB", (8, 8), "blue")),
    "map.tmx": tiled_map(packed_tiles()),
    "tiles.tsx": b'<tileset tilewidth="8" tileheight="8" tilecount="2"><image source="sheet.png"/></tileset>',
    "map.json": json.dumps(
        {"layers": [{"width": 2, "data": [1, 2]}], "tilesets": [{"firstgid": 1, **_TILESET}]}
        | {"tilewidth": 8, "tileheight": 8}
    ).encode(),
    "cave.ldtk": json.dumps({"defs": {"layers": []}, "levels": [_ldtk_level("sheet.png")]}).encode(),
    "cave/Cave.ldtkl": json.dumps(_ldtk_level("sheet.png")).encode(),
    "text.fnt": _FONT.encode(),
    "binary.fnt": binary_font(),
    "font.xml": b'<font><info face="Tiny"/><common lineHeight="8"/><page id="0" file="sheet.png"/>'
    b'<chars><char id="65" width="8" height="8" xadvance="8"/></chars></font>',
    "sheet.atlas": b"\nsheet.png\nsize: 16,8\nhero run\n  xy: 0, 0\n",
    "sheet.xml": b'<TextureAtlas imagePath="sheet.png"><SubTexture name="hero run.png"/></TextureAtlas>',
    "sheet.json": json.dumps(_FRAMES).encode(),
}


class Folder:
    """All the samples and `sheet.png`, whose left tile is red and whose right is blue."""

    def __init__(self, root):
        self.root, self.found = root, {}
        sheet = Image.new("RGB", (16, 8), "blue")
        sheet.paste("red", (0, 0, 8, 8))
        sheet.save(root / "sheet.png")
        for name, data in SAMPLES.items():
            self.add(name, data)

    def add(self, name, data):
        path = self.root / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        self.found[name] = reading.inspect(library_path(path))
        return self.found[name]

    def _target(self, name, reference):
        owners = (
            re.sub(r"\.(meta|import)$", "", n) for n, each in self.found.items() if each.uid == reference.uid
        )
        if reference.anchor == "unreal":
            return reference.target.removeprefix("/Game/") + ".uasset"
        start = os.path.dirname(name) if reference.anchor == "file" else ""
        return os.path.join(start, reference.target) if reference.target else next(owners, "absent")

    def source(self, name):
        links = {}
        for referrer, found in self.found.items():
            targets = {
                each: os.path.normpath(self.root / self._target(referrer, each)) for each in found.references
            }
            present = {each: library_path(path) for each, path in targets.items() if os.path.isfile(path)}
            links[library_path(self.root / referrer)] = present
        return Source(library_path(self.root / name), links)

    def picture(self, name):
        picture = format_of(name).reader.preview(self.source(name))
        return picture and picture.convert("RGBA")


def main_hue(picture):
    """The strongest of red, green and blue over all that is opaque."""
    counts = picture.getcolors(1 << 20)
    totals = [sum(count * pixel[n] for count, pixel in counts if pixel[3] == 255) for n in range(3)]
    strongest, second = sorted(totals, reverse=True)[:2]
    return ("red", "green", "blue")[totals.index(strongest)] if strongest > 1.5 * second else "grey"
