"""The checker's own reading of each format. It shares no code with the product, and is blunt on purpose.

A reader gives a file's mentions of others, and the rest of it: what no export may change.
"""

import gzip
import html
import io
import json
import re
import struct
from typing import NamedTuple
from urllib.parse import unquote

import zstandard


class Mention(NamedTuple):
    path: str = ""
    uid: str = ""


def by_pattern(pattern, decode=str):
    def read(data):
        text = data.decode(errors="replace")
        paths = [decode(found["path"]).replace("\\", "/") for found in re.finditer(pattern, text)]
        rest = re.sub(pattern, "<>", text)
        return [Mention(path) for path in paths if path and not path.startswith("data:")], rest

    return read


def gltf(data):
    payload = b""
    if data[:4] == b"glTF":
        total, length = struct.unpack_from("<II", data, 8)
        assert total == len(data)
        data, payload = data[20 : 20 + length], data[20 + length :]
    document = json.loads(data)
    parts = document.get("buffers", []) + document.get("images", [])
    uris = [part.pop("uri") for part in parts if not part.get("uri", "data:").startswith("data:")]
    return [Mention(unquote(uri)) for uri in uris], (document, payload)


def fbx(data):
    """Gives the relative name of each texture, unless its image is embedded."""
    if not data.startswith(b"Kaydara FBX Binary"):
        text = data.decode(errors="replace")
        embedded = re.search(r'Content: *,?\s*"', text)
        paths = [] if embedded else re.findall(r'RelativeFilename: *"([^"]+)"', text)
        rest = re.sub(r'(?im)^.*(filename|"path"|"relpath").*$', "", text)
        return [Mention(path.replace("\\", "/")) for path in paths], rest
    heading = struct.Struct("<QQQB" if struct.unpack_from("<I", data, 23)[0] >= 7500 else "<IIIB")
    paths, rest, embedded = [], [], []

    def walk(at, end):
        while at < end and (record := heading.unpack_from(data, at))[0]:
            stop, _, size, name_length = record
            start = at + heading.size + name_length
            name, values = data[start - name_length : start], data[start : start + size]
            if name == b"RelativeFilename":
                paths.append(values[5:].decode(errors="replace").replace("\\", "/"))
            elif name == b"Content" and size > 5:
                embedded.append(values)
            elif name.lower() != b"filename" and not re.search(rb"XRefUrl|\0\0\0(Rel)?Path", values[:60]):
                rest.append((name, values))
            walk(start + size, stop)
            at = stop

    walk(27, len(data))
    return [] if embedded else [Mention(path) for path in paths if path], (rest, embedded)


def blend(data):
    """An image's content follows its block when it is packed in."""
    if data[:2] == b"\x1f\x8b":
        data = gzip.decompress(data)
    elif data[:7] != b"BLENDER":
        data = zstandard.ZstdDecompressor().stream_reader(io.BytesIO(data), read_across_frames=True).read()
    heading = struct.Struct("<4sI16x" if data[7:8] == b"-" else "<4sI12x")
    at, paths, rest = 12, [], []
    while (block := heading.unpack_from(data, at))[0] != b"ENDB":
        body = data[at + heading.size : at + heading.size + block[1]]
        if block[0] == b"IM\0\0":
            found = re.search(rb"(?<=\0)(?://|[A-Z]:\\|/)[^\0]+\.\w{3,4}(?=\0)", body)
            paths.append(found[0].decode().removeprefix("//").replace("\\", "/") if found else "")
        else:
            rest.append(body)
            if paths and body.startswith((b"\x89PNG", b"\xff\xd8\xff")):
                paths[-1] = ""
        at += heading.size + block[1]
    return [Mention(path) for path in paths if path], rest


def godot_text(data):
    text = data.decode()
    mentions = []
    for tag in re.findall(r"\[ext_resource .*\]", text):
        values = dict(re.findall(r'(\w+)="([^"]*)"', tag))
        mentions.append(Mention(values["path"], values.get("uid", "")))
    return mentions, re.sub(r' uid="uid://\w+"|"(res|uid)://[^"]*"|(?<= path=)"[^"]*"', "", text)


def godot_uid(number):
    digits = ""
    while number > 0:
        number, digit = divmod(number, 34)
        digits = chr(ord("a") + digit if digit < 25 else ord("0") + digit - 25) + digits
    return digits and f"uid://{digits}"


def godot_binary(data):
    """The rest is its own uid, then the bytes of each resource, found through the table of offsets."""
    stream = io.BytesIO(data[4:])
    shift = 4

    def numbers(layout):
        return struct.unpack("<" + layout, stream.read(struct.calcsize("<" + layout)))

    def string():
        return stream.read(numbers("I")[0]).rstrip(b"\0").decode()

    if data[:4] == b"RSCC":
        _, block, total = numbers("3I")
        blocks = [stream.read(size) for size in numbers(f"{total // block + 1}I")]
        stream, shift = io.BytesIO(b"".join(zstandard.decompress(packed, block) for packed in blocks)), 0
    numbers("5I"), string()
    _, flags, own = numbers("QIq")
    if flags & 8:
        string()
    numbers("11I")
    names = [string() for _ in range(numbers("I")[0])]
    mentions = []
    for _ in range(numbers("I")[0]):
        _, path = string(), string()
        mentions.append(Mention(path, godot_uid(numbers("q")[0]) if flags & 2 else ""))
    offsets = [(string(), numbers("Q")[0] - shift)[1] for _ in range(numbers("I")[0])]
    assert offsets[0] == stream.tell()
    whole = stream.getvalue()
    bodies = [whole[start:end] for start, end in zip(offsets, [*offsets[1:], None], strict=True)]
    # A string that names a file may be mended, which changes the length of its resource.
    return mentions, (godot_uid(own) if flags & 2 else "", names, [b for b in bodies if b"res://" not in b])


def godot_resource(data):
    if data[:4] not in (b"RSRC", b"RSCC"):
        return godot_text(data)
    mentions, (_, *rest) = godot_binary(data)
    return mentions, rest


def unity(data):
    if not data.startswith((b"%YAML", b"fileFormatVersion")):
        return [], data
    guids = re.findall(rb", guid: ([0-9a-f]{32})", data)
    mentions = [Mention(uid=guid.decode()) for guid in guids if not guid.startswith(b"0" * 16)]
    return mentions, re.sub(rb"guid: [0-9a-f]{32}", b"", data)


def unreal(data):
    """Every string that reads as a package path, but for the address of the start-up map that levels keep."""
    found = re.findall(rb"(?<!unreal\0{5})[\x01-\xff]\0\0\0(/\w+/[\w/-]+)\0", data[: 1 << 20])
    return [Mention(f"unreal:{path.decode()}") for path in dict.fromkeys(found)], data


def own_uid(extension, data):
    if data[:4] in (b"RSRC", b"RSCC"):
        return godot_binary(data)[1][0]
    pattern = {"meta": rb"(?m)^guid: (\w+)", "import": rb'(?m)^uid="(.*)"', "uid": rb"(uid://\w+)"}
    found = re.search(pattern.get(extension, rb'\A\[gd_.* uid="([^"]*)"'), data)
    return found[1].decode() if found else ""


def _json_string(text):
    return json.loads(f'"{text}"')


_XML_FILE = r'\b(?:source|template|imagePath)="(?P<path>[^"]*\.\w+)"'
_JSON_FILE = r'"(?:relPath|externalRelPath|bgRelPath|__tilesetRelPath|fileName)": *"(?P<path>[^"]*)"'
_BY_FAMILY = {
    "gltf glb": gltf,
    "obj": by_pattern(r"(?m)^mtllib +(?P<path>[^\r\n]*[^\s])"),
    "mtl": by_pattern(r"(?m)^\s*(?:map_\w+|bump) +(?:-\w+ [-\d. ]+ )*(?P<path>[^\r\n]*[^\s])"),
    "dae": by_pattern(r"<init_from>(?P<path>[^<]*\.\w+)<", lambda text: unquote(html.unescape(text))),
    "fbx": fbx,
    "blend": blend,
    "usda usd": lambda data: ([], data) if data[:3] == b"PXR" else by_pattern(r"@(?P<path>[^@\n]+)@")(data),
    "tscn tres res scn material mesh atlastex lmbake": godot_resource,
    "gd": by_pattern(r'(?:"(?=res://)|(?:preload\(|@icon\(|extends )")(?P<path>[^"%\n]*\.\w+)"'),
    "prefab mat unity controller anim meta": unity,
    "uasset umap": unreal,
    "tmx tsx tx xml": by_pattern(_XML_FILE, html.unescape),
    "ldtk ldtkl world": by_pattern(_JSON_FILE, _json_string),
    "fnt": by_pattern(r'\bfile="(?P<path>[^"]*)"'),
    "atlas": by_pattern(r"(?m)^(?P<path>.+\.png)\r?$"),
}
READERS = {extension: reader for family, reader in _BY_FAMILY.items() for extension in family.split()}
