"""Small model files. Each holds a box, one metre a side unless `size` says otherwise."""

import base64
import io
import itertools
import json
import struct
import zlib
from urllib.parse import quote
from xml.sax.saxutils import escape

import numpy as np
from PIL import Image

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
TRIANGLES = QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
UVS = CORNERS[:, :2] * 0.98 + 0.5
"""From the image's bottom left corner, so that the front of the box shows it upright."""
UNIT = (1, 1, 1)


def png(colour=(150, 90, 40), side=4):
    return encoded(Image.new("RGBA" if len(colour) == 4 else "RGB", (side, side), colour))


def encoded(image):
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def _words(values, between=" "):
    return between.join(f"{value:g}" for value in np.ravel(values))


def gltf_buffer(size=UNIT):
    uvs = UVS * (1, -1) + (0, 1)
    return (
        (CORNERS * size).astype("<f4").tobytes()
        + uvs.astype("<f4").tobytes()
        + TRIANGLES.astype("<u2").tobytes()
    )


def gltf_document(buffer=None, texture=None, *, size=UNIT, colour=(1, 1, 1, 1), **overrides):
    """`buffer` names a file that holds `gltf_buffer(size)`; `texture` is a path or an image's bytes."""
    half = np.divide(size, 2)
    surface = {"baseColorFactor": list(colour), "metallicFactor": 0}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "name": "Box"}],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}
        ],
        "materials": [{"name": "Paint", "pbrMetallicRoughness": surface}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3"}
            | {"min": (-half).tolist(), "max": half.tolist()},
            {"bufferView": 1, "componentType": 5126, "count": 8, "type": "VEC2"},
            {"bufferView": 2, "componentType": 5123, "count": 36, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": length, "target": target}
            for start, length, target in ((0, 96, 34962), (96, 64, 34962), (160, 72, 34963))
        ],
        "buffers": [{"byteLength": 232, "uri": quote(buffer) if buffer else data_uri(gltf_buffer(size))}],
    }
    if texture:
        surface["baseColorTexture"] = {"index": 0}
        uri = (
            quote(texture)
            if isinstance(texture, str)
            else data_uri(texture).replace("application/octet-stream", "image/png")
        )
        document |= {"textures": [{"source": 0}], "images": [{"uri": uri}]}
    return document | overrides


def gltf(buffer=None, texture=None, **options):
    return json.dumps(gltf_document(buffer, texture, **options), indent=1).encode()


def glb(texture=None, *, size=UNIT, **options):
    document = gltf_document(None, texture, size=size, **options)
    del document["buffers"][0]["uri"]
    text, binary = json.dumps(document).encode(), gltf_buffer(size)
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def obj(library=None, *, size=UNIT):
    lines = [f"mtllib {library}"] if library else []
    lines += [f"v {_words(corner)}" for corner in CORNERS * size] + [f"vt {_words(uv)}" for uv in UVS]
    lines += ["usemtl Paint"] + ["f " + " ".join(f"{n}/{n}" for n in quad) for quad in QUADS + 1]
    return "\n".join([*lines, ""]).encode()


def mtl(texture=None, *, colour=(1, 1, 1)):
    """`texture` is written as it is given, so it may start with options."""
    return (f"newmtl Paint\nKd {_words(colour)}\n" + (f"map_Kd {texture}\n" if texture else "")).encode()


def dae(texture=None, *, size=UNIT, colour=(1, 1, 1), up="Y_UP", metres=1):
    image = f'<image id="image"><init_from>{escape(texture)}</init_from></image>' if texture else ""
    diffuse = (
        '<texture texture="sampler" texcoord="UV"/>' if texture else f"<color>{_words(colour)} 1</color>"
    )
    sources = "".join(
        f'<source id="{name}"><float_array id="{name}-array" count="{rows.size}">{_words(rows)}</float_array>'
        f'<technique_common><accessor source="#{name}-array" count="8" stride="{rows.shape[1]}"/>'
        "</technique_common></source>"
        for name, rows in (("points", CORNERS * size), ("uvs", UVS))
    )
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="{metres}"/><up_axis>{up}</up_axis></asset>
<library_images>{image}</library_images>
<library_effects><effect id="effect"><profile_COMMON>
<newparam sid="surface"><surface type="2D"><init_from>image</init_from></surface></newparam>
<newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>
<technique sid="common"><lambert><diffuse>{diffuse}</diffuse></lambert></technique>
</profile_COMMON></effect></library_effects>
<library_materials><material id="paint"><instance_effect url="#effect"/></material></library_materials>
<library_geometries><geometry id="box"><mesh>{sources}
<vertices id="vertices"><input semantic="POSITION" source="#points"/></vertices>
<polylist count="6" material="slot"><input semantic="VERTEX" source="#vertices" offset="0"/>
<input semantic="TEXCOORD" source="#uvs" offset="0"/><vcount>4 4 4 4 4 4</vcount><p>{_words(QUADS)}</p>
</polylist></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="scene"><node id="node"><instance_geometry url="#box">
<bind_material><technique_common><instance_material symbol="slot" target="#paint"/></technique_common>
</bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>""".encode()


def stl(*, size=UNIT, binary=True):
    facets = (CORNERS * size)[TRIANGLES]
    if binary:
        rows = (struct.pack("<12x9f2x", *facet.ravel()) for facet in facets)
        return b"solid box".ljust(80) + struct.pack("<I", len(facets)) + b"".join(rows)
    loops = ("".join(f"vertex {_words(corner)}\n" for corner in facet) for facet in facets)
    body = "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid box\n{body}endsolid box\n".encode()


def ply(*, size=UNIT, colour=(255, 255, 255), form="ascii", faces=QUADS, comment="a box"):
    header = [f"ply\nformat {form} 1.0\ncomment {comment}\nelement vertex 8"]
    header += [f"property float {axis}" for axis in "xyz"] + [
        f"property uchar {c}" for c in ("red", "green", "blue")
    ]
    header += [f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"]
    rows = [("3f3B", *corner, *colour) for corner in CORNERS * size] + [
        (f"B{len(f)}i", len(f), *f) for f in faces
    ]
    if form == "ascii":
        return ("\n".join(header) + "".join(f"{_words(row)}\n" for _, *row in rows)).encode()
    order = ">" if "big" in form else "<"
    return "\n".join(header).encode() + b"".join(struct.pack(order + layout, *row) for layout, *row in rows)


def vox_chunk(name, content):
    return name + struct.pack("<II", len(content), 0) + content


def vox(*, size=(2, 2, 2), colour=None, extra=b""):
    """`size` is in voxels. Without a colour it has the default palette's first, which is white."""
    cells = list(itertools.product(*map(range, size)))
    body = vox_chunk(b"SIZE", struct.pack("<3i", *size))
    body += vox_chunk(b"XYZI", struct.pack("<I", len(cells)) + b"".join(bytes([*cell, 1]) for cell in cells))
    body += extra + (vox_chunk(b"RGBA", bytes([*colour, 255]).ljust(1024, b"\0")) if colour else b"")
    return b"VOX " + struct.pack("<I4sII", 150, b"MAIN", 0, len(body)) + body


def usda(*paths):
    assets = "".join(f"    asset inputs:file{number} = @{path}@\n" for number, path in enumerate(paths))
    return f'#usda 1.0\ndef Shader "Paint"\n{{\n{assets}}}\n'.encode()


def fbx(texture=None, *, binary=True, version=7400, **options):
    records = fbx_records(texture, version=version, **options)
    return fbx_binary(records, version) if binary else fbx_text(records)


def fbx_records(
    texture=None, *, version=7400, size=UNIT, colour=(1, 1, 1), embedded=None, placement=None, up=1
):
    """A record is a name, values and children. `embedded` is the texture's content."""

    def properties(given):
        rows = [("P", [name, "", "", "", *np.ravel(value).tolist()], []) for name, value in given.items()]
        return "Properties70", [], rows

    def leaves(**values):
        return [(name, [value], []) for name, value in values.items()]

    uvs = leaves(
        Version=101,
        Name="UV",
        MappingInformationType="ByPolygonVertex",
        ReferenceInformationType="IndexToDirect",
        UV=UVS,
        UVIndex=QUADS,
    )
    slots = leaves(
        Version=101,
        Name="",
        MappingInformationType="AllSame",
        ReferenceInformationType="IndexToDirect",
        Materials=np.array([0]),
    )
    shape = leaves(Vertices=CORNERS * size, PolygonVertexIndex=np.where([0, 0, 0, 1], ~QUADS, QUADS))
    objects = [
        (
            "Geometry",
            [1, "Geometry::Box", "Mesh"],
            [*shape, ("LayerElementUV", [0], uvs), ("LayerElementMaterial", [0], slots)],
        ),
        ("Model", [2, "Model::Box", "Mesh"], [properties(placement or {})]),
        ("Material", [3, "Material::Paint", ""], [properties({"DiffuseColor": np.array(colour, float)})]),
    ]
    links = [["OO", 2, 0], ["OO", 1, 2], ["OO", 3, 2]]
    if texture:
        absolute = "C:\\Users\\artist\\" + texture.replace("/", "\\").rpartition("\\")[2]
        video = [properties({"Path": absolute}), *leaves(Filename=absolute, RelativeFilename=texture)]
        objects += [
            ("Texture", [4, "Texture::Paint", ""], leaves(FileName=absolute, RelativeFilename=texture)),
            ("Video", [5, "Video::Paint", "Clip"], video + (leaves(Content=embedded) if embedded else [])),
        ]
        links += [["OP", 4, 3, "DiffuseColor"], ["OO", 5, 4]]
    axes = {
        "UpAxis": up,
        "FrontAxis": 3 - up,
        "FrontAxisSign": 1 if up == 1 else -1,
        "UnitScaleFactor": 100.0,
    }
    return [
        ("FBXHeaderExtension", [], leaves(FBXVersion=version)),
        ("GlobalSettings", [], [properties(axes)]),
        ("Objects", [], objects),
        ("Connections", [], [("C", link, []) for link in links]),
    ]


def fbx_text(records):
    def spelled(value):
        if isinstance(value, np.ndarray):
            return f"*{value.size} {{\na: {_words(value, ',')}\n}}"
        if isinstance(value, bytes):
            return f',\n"{base64.b64encode(value).decode()}"'
        return f'"{value}"' if isinstance(value, str) else str(value)

    def written(name, values, children):
        below = " {\n" + "".join(written(*child) for child in children) + "}" if children else ""
        return f"{name}: {', '.join(map(spelled, values))}{below}\n"

    return ("; FBX 7.4.0 project file\n" + "".join(written(*record) for record in records)).encode()


def fbx_binary(records, version=7400):
    heading = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")

    def written(siblings, at):
        data = b""
        for name, values, children in siblings:
            packed = b"".join(map(_fbx_value, values))
            below_at = at + len(data) + heading.size + len(name) + len(packed)
            below = written(children, below_at) if children else b""
            data += heading.pack(below_at + len(below), len(values), len(packed), len(name))
            data += name.encode() + packed + below
        return data + bytes(heading.size)

    data = (
        b"Kaydara FBX Binary  \0\x1a\0"
        + struct.pack("<I", version)
        + written(records, 27)
        + b"\xfa" * 16
        + bytes(4)
    )
    return data + bytes(16 - len(data) % 16) + struct.pack("<I120x", version) + b"\xf8" * 16


def _fbx_value(value):
    if isinstance(value, np.ndarray):
        code, kind = (b"d", "<f8") if value.dtype.kind == "f" else (b"i", "<i4")
        packed = zlib.compress(value.astype(kind).tobytes())
        return code + struct.pack("<III", value.size, 1, len(packed)) + packed
    if isinstance(value, str):
        text = "\0\1".join(reversed(value.split("::"))).encode()
        return b"S" + struct.pack("<I", len(text)) + text
    if isinstance(value, bytes):
        return b"R" + struct.pack("<I", len(value)) + value
    return struct.pack("<cd", b"D", value) if isinstance(value, float) else struct.pack("<cq", b"L", value)


_BLEND_STRUCTURES = {
    "ID": "char name[66]",
    "Image": "ID id, char name[1024], short source, void *packedfile",
    "MVert": "float co[3]",
    "MLoop": "int v",
    "MPoly": "int totloop",
    "Mesh": "ID id, MVert *mvert, MLoop *mloop, MPoly *mpoly, MTexPoly *mtpoly, MLoopUV *mloopuv",
    "Object": "ID id, short type, void *data, float obmat[4][4]",
    "Tex": "ID id, Image *ima",
    "MTexPoly": "Image *tpage",
    "MLoopUV": "float uv[2]",
}
_BLEND_SIZES = {"char": 1, "short": 2, "int": 4, "float": 4, "void": 0}
_BLEND_SIZES |= dict(zip(_BLEND_STRUCTURES, (66, 1100, 12, 4, 4, 106, 140, 74, 8, 8), strict=True))


def blend(texture=None, *, size=UNIT, picture=None, version=293, painted=None):
    """Only the structures that we read. `size` None leaves the box out; `picture` is the embedded preview.

    With `painted` there is a material, and a texture that does or does not use the image.
    Before version 280, the image is on the faces.
    """

    def block(code, kind, address, content):
        number, count = list(_BLEND_STRUCTURES).index(kind), max(len(content) // _BLEND_SIZES[kind], 1)
        if version >= 500:
            return struct.pack("<4sIQQQ", code, number, address, len(content), count) + content
        return struct.pack("<4sIQII", code, len(content), address, number, count) + content

    data = b"BLENDER17-01v%04d" % version if version >= 500 else b"BLENDER-v%d" % version
    if picture:
        data += block(
            b"TEST", "ID", 0, struct.pack("<II", *picture.size) + picture.tobytes("raw", "RGBA", 0, -1)
        )
    if texture:
        data += block(
            b"IM", "Image", 1, struct.pack("<66s1024shQ", b"IMpaint", b"//" + texture.encode(), 1, 0)
        )
    if painted is not None:
        data += block(b"MA", "ID", 7, struct.pack("<66s", b"MAPaint"))
        data += block(b"TE", "Tex", 8, struct.pack("<66sQ", b"TEPaint", 1 if painted else 0))
    if size:
        data += block(b"OB", "Object", 2, struct.pack("<66shQ16f", b"OBBox", 1, 3, *np.eye(4).ravel()))
        data += block(b"ME", "Mesh", 3, struct.pack("<66s5Q", b"MEBox", 4, 5, 6, 9, 10))
        if version < 280:
            data += block(b"DATA", "MTexPoly", 9, struct.pack("<Q", 1) * 6)
            data += block(b"DATA", "MLoopUV", 10, UVS[QUADS].astype("<f4").tobytes())
        data += block(b"DATA", "MVert", 4, (CORNERS * size).astype("<f4").tobytes())
        data += block(b"DATA", "MLoop", 5, QUADS.astype("<i4").tobytes())
        data += block(b"DATA", "MPoly", 6, struct.pack("<i", 4) * 6)
    return data + block(b"DNA1", "ID", 0, _blend_description()) + block(b"ENDB", "ID", 0, b"")


def _blend_description():
    def section(tag, count, content):
        return tag + (struct.pack("<I", count) if count else b"") + content + bytes(-len(content) % 4)

    types, names, layouts = list(_BLEND_SIZES), [], b""
    for kind, members in _BLEND_STRUCTURES.items():
        layouts += struct.pack("<2H", types.index(kind), members.count(",") + 1)
        for member, name in map(str.split, members.split(",")):
            layouts += struct.pack("<2H", types.index(member), len(names))
            names.append(name)
    return (
        b"SDNA"
        + section(b"NAME", len(names), "\0".join([*names, ""]).encode())
        + section(b"TYPE", len(types), "\0".join([*types, ""]).encode())
        + section(b"TLEN", 0, struct.pack(f"<{len(types)}H", *_BLEND_SIZES.values()))
        + section(b"STRC", len(_BLEND_STRUCTURES), layouts)
    )
