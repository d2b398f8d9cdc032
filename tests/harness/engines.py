"""Small engine files, as bytes. They share no code with the readers."""

import hashlib
import io
import struct

import zstandard


def guid(name):
    """A Unity GUID that is the same for the same name."""
    return hashlib.md5(name.encode()).hexdigest()


def _externals(externals):
    """Each is a path, or a path and a uid."""
    return [(item, "") if isinstance(item, str) else item for item in externals]


def _godot_text(heading, externals, uid, body):
    def uid_of(uid):
        return f' uid="{uid}"' if uid else ""

    lines = [
        f'[ext_resource type="Resource"{uid_of(uid)} path="{path}" id="{number}"]'
        for number, (path, uid) in enumerate(_externals(externals), 1)
    ]
    return "\n\n".join([f"[{heading} format=3{uid_of(uid)}]", *lines, body]).encode()


def godot_scene(*externals, uid="", body=None):
    """Without a body, it has an instance of each external."""
    children = (
        f'[node name="N{n}" parent="." instance=ExtResource("{n}")]' for n in range(1, len(externals) + 1)
    )
    body = body or "\n\n".join(['[node name="Root" type="Node3D"]', *children])
    return _godot_text("gd_scene", externals, uid, body + "\n")


def godot_resource(*externals, uid="", kind="StandardMaterial3D", body=None):
    body = body or "[resource]" + '\nalbedo_texture = ExtResource("1")' * bool(externals)
    return _godot_text(f'gd_resource type="{kind}"', externals, uid, body + "\n")


def godot_import(path, uid, params=""):
    imported = (
        f"res://.godot/imported/{path.rpartition('/')[2]}-{hashlib.md5(path.encode()).hexdigest()}.ctex"
    )
    return (
        f'[remap]\n\nimporter="texture"\nuid="{uid}"\npath="{imported}"\n\n'
        f'[deps]\n\nsource_file="{path}"\ndest_files=["{imported}"]\n\n[params]\n\n{params}\n'
    ).encode()


def _sized(text):
    data = text.encode() + b"\0"
    return struct.pack("<I", len(data)) + data


def _uid_number(uid):
    number = 0
    for letter in uid[6:]:
        number = number * 34 + (ord(letter) - ord("a") if letter.isalpha() else int(letter) + 25)
    return struct.pack("<q", number if uid else -1)


def godot_binary(*externals, uid="", kind="StandardMaterial3D", compressed=False, note="plain"):
    """A red Godot 4 resource that holds the string `note`. Its `albedo_texture` is its first external."""
    properties = {
        "note": struct.pack("<I", 5) + _sized(note),
        "albedo_color": struct.pack("<I4f", 20, 1, 0, 0, 1),
    }
    if externals:
        properties["albedo_texture"] = struct.pack("<3I", 24, 3, 0)
    body = _sized(kind) + struct.pack("<I", len(properties))
    body += b"".join(struct.pack("<I", index) + value for index, value in enumerate(properties.values()))
    head = b"" if compressed else b"RSRC"
    head += struct.pack("<5I", 0, 0, 4, 3, 6) + _sized(kind) + struct.pack("<QI", 0, 3) + _uid_number(uid)
    head += bytes(44) + struct.pack("<I", len(properties)) + b"".join(map(_sized, properties))
    head += struct.pack("<I", len(externals))
    head += b"".join(
        _sized("Texture2D") + _sized(path) + _uid_number(id) for path, id in _externals(externals)
    )
    head += struct.pack("<I", 2) + _sized("local://first")
    last = _sized("local://main")
    start = len(head) + len(last) + 16
    whole = head + struct.pack("<Q", start) + last + struct.pack("<Q", start + len(body)) + body * 2 + b"RSRC"
    if not compressed:
        return whole
    blocks = [zstandard.compress(whole[at : at + 128]) for at in range(0, len(whole) + 1, 128)]
    sizes = struct.pack(f"<{len(blocks) + 3}I", 2, 128, len(whole), *map(len, blocks))
    return b"RSCC" + sizes + b"".join(blocks) + b"RSCC"


def unity_pointer(target, file_id=2100000):
    return f"{{fileID: {file_id}, guid: {target}, type: 2}}"


def unity_meta(own, *materials):
    remaps = "".join(f"  - second: {unity_pointer(material)}\n" for material in materials)
    return f"fileFormatVersion: 2\nguid: {own}\nModelImporter:\n  externalObjects:\n{remaps}".encode()


def unity_yaml(*objects):
    """Each object is its class id, its file id and its text."""
    documents = (f"--- !u!{kind} &{number}\n{text}\n" for kind, number, text in objects)
    return "".join(["%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n", *documents]).encode()


def unity_material(texture="", colour=(1, 1, 1)):
    text = "\n".join(
        [
            "Material:\n  m_Name: Paint",
            "  m_Shader: {fileID: 46, guid: 0000000000000000f000000000000000, type: 0}",
            "  m_SavedProperties:\n    m_TexEnvs:\n    - _MainTex:",
            f"        m_Texture: {unity_pointer(texture, 2800000) if texture else '{fileID: 0}'}",
            "    m_Colors:\n    - _Color: {{r: {}, g: {}, b: {}, a: 1}}".format(*colour),
        ]
    )
    return unity_yaml((21, 2100000, text))


def unity_prefab(mesh, *materials):
    slots = "".join(f"\n  - {unity_pointer(material)}" for material in materials) or " []"
    owner = "\n  m_GameObject: {fileID: 1}"
    return unity_yaml(
        (1, 1, "GameObject:\n  m_Name: Thing"),
        (4, 2, f"Transform:{owner}\n  m_Father: {{fileID: 0}}"),
        (33, 3, f"MeshFilter:{owner}\n  m_Mesh: {unity_pointer(mesh, 4300000)}"),
        (23, 4, f"MeshRenderer:{owner}\n  m_Materials:{slots}"),
    )


def uasset(package, *imports, soft=(), kind="StaticMesh", engine=(5, 3), tags=None, thumbnail=None):
    """Laid out as 5.3 saves it. `package` is such as /Game/Props/Barrel; `thumbnail` is a Pillow image."""
    names = ["/Script/CoreUObject", "Package", "None", package, *imports, *soft]
    asset, tags, picture = package.rpartition("/")[2], tags or {}, io.BytesIO()
    if thumbnail:
        thumbnail.save(picture, "PNG")

    def name(text):
        return struct.pack("<2i", names.index(text), 0)

    imported = [name(names[0]) + name("Package") + bytes(4) + name(each) + name("None") for each in imports]
    described = _sized(asset) + _sized(f"/Script/Engine.{kind}") + struct.pack("<i", len(tags))

    def build(at):
        sections = [
            b"".join(_sized(text) + bytes(4) for text in names),
            b"".join(row + bytes(4) for row in imported),
            b"".join(map(name, soft)),
            struct.pack("<3i", 8, 8, picture.tell()) + picture.getvalue(),
            struct.pack("<i", 1) + _sized(kind) + _sized(asset) + struct.pack("<i", at[3]),
            struct.pack("<qi", 0, 1) + described + b"".join(_sized(k) + _sized(v) for k, v in tags.items()),
        ]
        summary = struct.pack("<I7i", 0x9E2A83C1, -8, 864, 522, 1009, 0, 0, at[6]) + _sized(package)
        summary += struct.pack("<5i", 0, len(names), at[0], 0, 0) + _sized("")
        summary += struct.pack("<11i", 0, 0, 0, 0, len(imports), at[1], 0, len(soft), at[2], 0, at[4])
        summary += bytes(36) + (struct.pack("<3HI", *engine, 0, 0) + _sized("")) * 2 + bytes(16)
        return [summary + struct.pack("<i", at[5]), *sections]

    sizes = list(map(len, build([0] * 7)))
    return b"".join(build([sum(sizes[: index + 1]) for index in range(7)]))
