"""Wavefront material libraries."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from assetkeep_daemon.formats.base import Inspection, Reference, Source
from assetkeep_daemon.formats.models.mentions import (
    Mention,
    edited,
    edits_for,
    path_bytes,
    path_reference,
    references_in,
)
from assetkeep_daemon.formats.models.textures import classic_material, texture_of, tiled
from assetkeep_daemon.render.scene import BLACK, CLAY, Colour, Material, colour_of

LINE_START = rb"(?:\A(?:\xef\xbb\xbf)?|[\r\n])[ \t]*+"

_NUMBER = rb"[ \t]++[-+]?[\d.]++(?:e[-+]?\d++)?(?=[ \t])"
_OPTIONS = (
    rb"(?:[ \t]++-(?:(?:[ost]|mm)(?:%s){1,3}|(?:blend[uv]|bm|boost|cc|clamp|colorspace|imfchan|texres|type)"
    rb"[ \t]++\S++))*+" % _NUMBER
)
_MAP = re.compile(
    LINE_START + rb"(map_\w++|bump|disp|decal|refl|norm)(%s)[ \t]++([^\r\n]*+)" % _OPTIONS, re.IGNORECASE
)
_NEW_MATERIAL = re.compile(LINE_START + rb"newmtl\b([^\r\n]*+)", re.IGNORECASE)
_VALUES = re.compile(LINE_START + rb"(kd|ke|d|tr)((?:[ \t]++[\d.,]++(?:e[-+]?\d++)?)++)", re.IGNORECASE)
_COMMENT = re.compile(rb'\.[A-Za-z]\w{1,4}"?([ \t]++#)')
_PLACEMENT = re.compile(rb"-([so])(%s)(%s)" % (_NUMBER, _NUMBER))


def inspect(source: Source) -> Inspection:
    data = source.read()
    return Inspection(
        {"materials": len(_NEW_MATERIAL.findall(data))}, references=list(dict.fromkeys(references(data)))
    )


def references(data: bytes) -> list[Reference]:
    return references_in(_mentions(data))


def rewrite(data: bytes, changes: Mapping[Reference, Reference]) -> bytes:
    return edited(data, edits_for(_mentions(data), changes, spelled))


def spelled(target: str) -> bytes:
    """A name must not read as an option or lose its leading space."""
    return path_bytes(f"./{target}" if target.startswith(("-", " ", "#")) else target)


def file_name(match: re.Match[bytes], group: int) -> Mention:
    """The name that fills the rest of a line, without its quotation marks or a comment after it."""
    text = match[group]
    comment = _COMMENT.search(text)
    name = text[: comment.start(1) if comment else None].rstrip()
    start = match.start(group) + name.startswith(b'"')
    name = name.removeprefix(b'"').removesuffix(b'"')
    return Mention(path_reference(name), start, start + len(name))


def _mentions(data: bytes) -> Iterator[Mention]:
    # Blender writes a lone dot for a map whose image has no file.
    return (
        mention for match in _MAP.finditer(data) if (mention := file_name(match, 3)).reference.target != "."
    )


def materials_in(source: Source, wanted: set[bytes]) -> dict[bytes, Material]:
    data = source.read()
    heading, *parts = _NEW_MATERIAL.split(data)
    # Blender writes light; other programs write the colour as it was picked.
    srgb = b"Blender" not in heading
    bodies = {name.strip(): body for name, body in zip(parts[::2], parts[1::2], strict=True)}
    chosen = (wanted & bodies.keys()) or list(bodies)[:1]
    return {
        name: replace(_material(source, bodies[name], srgb), name=name.decode(errors="replace"))
        for name in chosen
    }


def _material(source: Source, body: bytes, srgb: bool) -> Material:
    values = {
        key.lower(): [float(number) for number in text.replace(b",", b".").split()]
        for key, text in _VALUES.findall(body)
    }
    maps = {match[1].lower(): match for match in _MAP.finditer(body)}

    def colour(key: bytes, default: Colour) -> Colour:
        return colour_of(values[key] * 3, srgb=srgb) if key in values else default

    colour_map, opacity_map = (
        texture_of(source.follow(file_name(maps[key], 3).reference)) if key in maps else None
        for key in (b"map_kd", b"map_d")
    )
    if opacity_map is colour_map and colour_map and not colour_map.has_alpha:
        opacity_map = None
    material = classic_material(
        colour(b"kd", CLAY.colour),
        colour_map,
        mapped=b"map_kd" in maps,
        opacity=values[b"d"][0] if b"d" in values else 1 - values.get(b"tr", [0])[0],
        opacity_map=opacity_map,
        emission=BLACK if b"map_ke" in maps else colour(b"ke", BLACK),
    )
    options = maps[b"map_kd"][2] + b" " if colour_map else b""
    placement = {key: (float(u), float(v)) for key, u, v in _PLACEMENT.findall(options)}
    return tiled(material, placement.get(b"s", (1, 1)), placement.get(b"o", (0, 0)))
