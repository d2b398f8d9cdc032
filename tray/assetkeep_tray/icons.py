"""The tray's icon. Each look has a shape of its own, so that none depends on telling colours apart."""

import io
from functools import cache
from typing import Literal

import resvg_py
from PIL import Image, PngImagePlugin

from assetkeep_shared.packaged import APP_ICON, filled

Look = Literal["off", "on", "working", "attention"]

SIZE = 128


@cache
def draw_icon(look: Look) -> Image.Image:
    box = APP_ICON.read_text(encoding="utf-8")
    if look == "off":
        return _render(box).convert("LA").convert("RGBA")
    return _render(filled("icons/badged.svg", box=box, badge=filled(f"icons/badge-{look}.svg")))


def _render(drawing: str) -> Image.Image:
    png = resvg_py.svg_to_bytes(drawing, width=SIZE, height=SIZE, skip_system_fonts=True)
    return PngImagePlugin.PngImageFile(io.BytesIO(png)).convert("RGBA")
