"""The tray's icon. Each look has a shape of its own, so that none depends on telling colours apart."""

import io
from functools import cache
from typing import Literal

import resvg_py
from PIL import Image, ImageChops, ImageDraw

from assetkeep_shared.packaged import APP_ICON

Look = Literal["off", "on", "working", "attention"]

SIZE = 128
# The gap around a badge, which lets the panel's own colour part it from the box.
_BADGE_GAP = (40, 40, 135, 135)


@cache
def draw_icon(look: Look) -> Image.Image:
    box = _render(APP_ICON.name)
    if look == "off":
        return box.convert("LA").convert("RGBA")
    kept = Image.new("L", box.size, 255)
    ImageDraw.Draw(kept).ellipse(_BADGE_GAP, fill=0)
    box.putalpha(ImageChops.multiply(box.getchannel("A"), kept))
    return Image.alpha_composite(box, _render(f"badge-{look}.svg"))


def _render(name: str) -> Image.Image:
    drawing = APP_ICON.with_name(name).read_text(encoding="utf-8")
    png = resvg_py.svg_to_bytes(drawing, width=SIZE, height=SIZE, skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGBA")
