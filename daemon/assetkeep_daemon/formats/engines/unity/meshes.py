"""The meshes and materials that Unity saves as assets of their own."""

import re
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.engines.unity.guids import reference_to
from assetkeep_daemon.formats.models.geometry import flipped, scaling
from assetkeep_daemon.formats.models.textures import texture_of
from assetkeep_daemon.render.scene import BLACK, Array, Material, Mesh, colour_of
from assetkeep_daemon.render.texture import Texture

Fields = dict[str, Any]

MIRROR = scaling((-1, 1, 1))
"""Unity's space is left-handed: it mirrors a model on import, and this mirrors it back."""

_PAINT = re.compile("base|albedo|diffuse|main|colou?r|^_tex", re.IGNORECASE)
_FORMAT_SIZES = (4, 2, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4)


def followed(source: Source, pointer: Fields | None) -> Source | None:
    reference = reference_to(pointer.get("guid", "")) if pointer else None
    return reference and source.follow(reference)


def vector(fields: Fields | None, names: str, default: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(float(fields[name]) for name in names) if fields else default


def _bytes(value: bytes | str) -> bytes:
    return bytes.fromhex(value) if isinstance(value, str) else value


def _attributes(vertices: Fields) -> dict[int, Array]:
    """Those held as floats, by channel. Each stream of interleaved channels follows the one before."""
    count, data = (
        int(vertices["m_VertexCount"]),
        _bytes(vertices.get("_typelessdata") or vertices["m_DataSize"]),
    )
    channels = [
        (int(each["stream"]), int(each["offset"]), int(each["format"]), int(each["dimension"]) & 15)
        for each in vertices["m_Channels"]
    ]
    found, start = {}, 0
    for stream in sorted({channel[0] for channel in channels}):
        own = {number: channel[1:] for number, channel in enumerate(channels) if channel[0] == stream}
        stride = sum(_FORMAT_SIZES[kind] * width for _, kind, width in own.values())
        for number, (offset, kind, width) in own.items():
            if width and kind < 2:
                size = _FORMAT_SIZES[kind]
                values = np.ndarray((count, width), f"<f{size}", data, start + offset, (stride, size))
                found[number] = values.astype(np.float32)
        start += count * stride + -(count * stride) % 16
    return found


def submeshes(mesh: Fields) -> Iterator[Mesh]:
    vertices = mesh["m_VertexData"]
    if not int(vertices["m_VertexCount"]):
        return
    attributes, width = _attributes(vertices), 4 if int(mesh.get("m_IndexFormat", 0)) else 2
    # Unity 2018 moved tangents ahead of colours and texture coordinates.
    normals, uvs = attributes.get(1), attributes.get(4 if len(vertices["m_Channels"]) > 8 else 3)
    indices = _bytes(mesh["m_IndexBuffer"])
    for part in mesh["m_SubMeshes"]:
        if not int(part.get("topology", 0)):
            corners = np.frombuffer(indices, f"<u{width}", int(part["indexCount"]), int(part["firstByte"]))
            yield Mesh(
                attributes[0][:, :3],
                corners.astype(np.int32).reshape(-1, 3) + int(part.get("baseVertex", 0)),
                normals=None if normals is None else normals[:, :3],
                uvs=None if uvs is None else flipped(uvs[:, :2]),
            ).transformed(MIRROR)


def _table(entries: list[Fields] | None) -> Fields:
    """Older files hold pairs of `first` and `second`; newer ones hold mappings of one key."""
    table = {}
    for entry in entries or ():
        if "first" in entry:
            name = entry["first"]
            entry = {name["name"] if isinstance(name, dict) else name: entry["second"]}
        table.update(entry)
    return table


def _alpha(numbers: Fields) -> Literal["opaque", "cutout", "blend"]:
    mode = float(numbers.get("_Mode", 0))
    if mode == 1 or float(numbers.get("_AlphaClip", 0)):
        return "cutout"
    return "blend" if mode > 1 or float(numbers.get("_Surface", 0)) else "opaque"


def material_of(source: Source, material: Fields) -> Material:
    saved = material["m_SavedProperties"]
    slots, numbers, colours = (_table(saved.get(name)) for name in ("m_TexEnvs", "m_Floats", "m_Colors"))
    filled = {name: file for name, slot in slots.items() if (file := followed(source, slot["m_Texture"]))}

    def texture(*names: str) -> Texture | None:
        return next((texture_of(filled[name]) for name in names if name in filled), None)

    guesses = (name for name in filled if _PAINT.search(name) and "Detail" not in name)
    paint = next((name for name in ("_BaseMap", "_BaseColorMap", "_MainTex", *guesses) if name in filled), "")
    colour = vector(colours.get("_BaseColor") or colours.get("_Color"), "rgba", (1, 1, 1, 1))
    glows = "_EMISSION" in f"{material.get('m_ShaderKeywords')} {material.get('m_ValidKeywords')}"
    across, down = vector(slots.get(paint, {}).get("m_Scale"), "xy", (1, 1))
    right, up = vector(slots.get(paint, {}).get("m_Offset"), "xy", (0, 0))
    metal = texture("_MetallicGlossMap")
    gloss: Any = numbers.get("_Smoothness", numbers.get("_Glossiness", 0.2))
    return Material(
        colour_of(colour, srgb=True),
        texture(paint),
        opacity=1 if _alpha(numbers) == "opaque" else min(colour[3], 1),
        alpha=_alpha(numbers),
        metallic=1 if metal else float(numbers.get("_Metallic", 0)),
        metallic_map=metal,
        roughness=0.6 if metal else 1 - float(gloss),
        occlusion_map=texture("_OcclusionMap"),
        normal_map=texture("_BumpMap", "_NormalMap"),
        emission=colour_of(vector(colours.get("_EmissionColor"), "rgb", BLACK), srgb=True)
        if glows
        else BLACK,
        emission_map=texture("_EmissionMap") if glows else None,
        uv_scale=(across, down),
        uv_offset=(right, 1 - down - up),
        name=source.name.rpartition(".")[0],
    )
