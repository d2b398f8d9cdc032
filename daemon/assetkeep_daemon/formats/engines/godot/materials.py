"""Godot's materials, as near as the rasteriser can come."""

import re
from typing import Any, Literal

import numpy as np

from assetkeep_daemon.formats.engines.godot.loading import Loaded
from assetkeep_daemon.formats.models.textures import texture_of
from assetkeep_daemon.render.scene import BLACK, WHITE, Array, Material, colour_of
from assetkeep_daemon.render.texture import Texture

_STANDARD = ("StandardMaterial3D", "ORMMaterial3D", "SpatialMaterial")
_PAINT = re.compile(r"shader_param\w*/.*(albedo|diffuse|colou?r|tint|main|base)", re.IGNORECASE)


def _alpha(material: Loaded) -> Literal["opaque", "cutout", "blend"]:
    if material.get("transparency") in (2, 3) or material.get("params_use_alpha_scissor"):
        return "cutout"
    return "blend" if material.get("transparency") or material.get("flags_transparent") else "opaque"


def _generated_colour(texture: Loaded | None) -> Array:
    """The mean of the ramp that colours a noise or gradient texture, which has no pixels to read."""
    ramp = texture and (texture.child("color_ramp") or texture.child("gradient"))
    stops = np.reshape(ramp.get("colors", ()) if ramp else (), (-1, 4))
    return np.array(stops[:, :3].mean(axis=0) if len(stops) else WHITE)


def _standard(material: Loaded) -> Material:
    def texture(name: str, switch: str = "") -> Texture | None:
        return texture_of(material.file(material.get(name))) if material.get(switch, not switch) else None

    def channel(name: str) -> int:
        return int(material.get(f"{name}_texture_channel", 0)) % 4

    colour, packed = material.get("albedo_color", (1, 1, 1, 1)), texture("orm_texture")
    glow = texture("emission_texture", "emission_enabled")
    emission = (
        colour_of(material.get("emission", BLACK), srgb=True) if material.get("emission_enabled") else BLACK
    )
    (across, down, _), (right, lower, _) = material.get("uv1_scale", WHITE), material.get("uv1_offset", BLACK)
    return Material(
        colour_of(np.multiply(colour[:3], _generated_colour(material.child("albedo_texture"))), srgb=True),
        texture("albedo_texture"),
        opacity=min(colour[3], 1) if _alpha(material) != "opaque" else 1,
        alpha=_alpha(material),
        metallic=1 if packed else material.get("metallic", 0),
        metallic_map=packed or texture("metallic_texture"),
        metallic_channel=2 if packed else channel("metallic"),
        roughness=material.get("roughness", 1),
        roughness_map=packed or texture("roughness_texture"),
        roughness_channel=1 if packed else channel("roughness"),
        occlusion_map=packed or texture("ao_texture", "ao_enabled"),
        normal_map=texture("normal_texture", "normal_enabled"),
        emission=WHITE if glow else emission,
        emission_map=glow,
        uv_scale=(across, down),
        uv_offset=(right, lower),
        unlit=material.get("shading_mode") == 0 or bool(material.get("flags_unshaded")),
    )


def _of_shader(material: Loaded) -> Material | None:
    """The shader is not run, but its parameters' names often tell which is the surface's colour."""
    values: list[Any] = [value for name, value in material.resource.properties.items() if _PAINT.match(name)]
    if texture := next(filter(None, (texture_of(material.file(value)) for value in values)), None):
        return Material(colour_map=texture)
    colours = (value for value in values if type(value) in (list, tuple) and len(value) == 4)
    return next((Material(colour_of(colour, srgb=True)) for colour in colours), None)


def material_of(material: Loaded | None) -> Material | None:
    if material is None:
        return None
    return _standard(material) if material.type in _STANDARD else _of_shader(material)
