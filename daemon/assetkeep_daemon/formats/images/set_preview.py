"""A PBR texture set, shown on a ball in place of its flat colour map."""

import contextlib
import re

from PIL import Image, ImageChops

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.images import SURFACE_EXTENSIONS
from assetkeep_daemon.formats.images.decoding import decode
from assetkeep_daemon.formats.images.texture_sets import Role, map_name, set_prefix
from assetkeep_daemon.render.scene import BLACK, WHITE, Material
from assetkeep_daemon.render.sphere import draw_sphere
from assetkeep_daemon.render.texture import Texture
from assetkeep_daemon.render.thumbnail import SIDE, miniature
from assetkeep_shared.errors import Unreadable

_SURFACE_ROLES = {"normal", "roughness", "gloss", "packed"}
_GREEN_DOWN = re.compile(r"(dx|directx)(?![a-z])", re.IGNORECASE)


def on_a_ball(source: Source, colour: Image.Image) -> Image.Image | None:
    """None unless it is a surface in a real set; a sprite or a sheet of leaves is clearer flat."""
    maps = _maps(source)
    # A plain name is weak evidence, since tile sheets have normal maps too.
    enough = maps.keys() & _SURFACE_ROLES and (len(maps) > 1 or map_name(source.name))
    if not enough or min(colour.size) < 64 or (flat := miniature(colour)).mode == "RGBA":
        return None
    textures = {}
    for role in maps.keys() - {"height", "other"}:
        with contextlib.suppress(OSError, Unreadable):
            textures[role] = _texture(role, maps[role])
    packed = textures.get("packed")
    roughness = textures.get("roughness") or textures.get("gloss") or packed
    metal = textures.get("metal") or packed
    return draw_sphere(
        Material(
            colour_map=Texture(flat),
            normal_map=textures.get("normal"),
            roughness=1.0 if roughness else 0.7,
            roughness_map=roughness,
            roughness_channel=1 if roughness is packed else 0,
            metallic=1.0 if metal else 0.0,
            metallic_map=metal,
            metallic_channel=2 if metal is packed else 0,
            occlusion_map=textures.get("occlusion"),
            emission=WHITE if "emission" in textures else BLACK,
            emission_map=textures.get("emission"),
        )
    )


def _maps(source: Source) -> dict[Role, Source]:
    prefix = set_prefix(source.name)
    maps: dict[Role, Source] = {}
    for other in map(Source, sorted(source.companions)):
        named = map_name(other.name)
        if (
            named
            and named.prefix == prefix
            and named.role != "colour"
            and other.extension in SURFACE_EXTENSIONS
        ):
            maps.setdefault(named.role, other)
    return maps


def _texture(role: Role, source: Source) -> Texture:
    picture = decode(source.read(), SIDE)
    if role == "gloss":
        picture = ImageChops.invert(picture)
    elif role == "normal" and _GREEN_DOWN.search(source.name):
        red, green, blue, alpha = picture.split()
        picture = Image.merge("RGBA", (red, ImageChops.invert(green), blue, alpha))
    return Texture(picture)
