"""SVG, drawn from its own content alone."""

import gzip
import io
import re
import sys
from typing import Any, BinaryIO
from xml.etree import ElementTree

from PIL import Image

from assetkeep_daemon.render.thumbnail import SIDE
from assetkeep_shared.errors import Unreadable

MAX_SVG_BYTES = 64 * 2**20
_NAMESPACE = "{http://www.w3.org/2000/svg}"
_LENGTH = re.compile(r"\s*(\d*\.?\d+(?:e[-+]?\d)?)\s*(px|pt|pc|mm|cm|in|)\s*")
_PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
_USUAL_FONT = "DejaVu Sans" if sys.platform == "linux" else "Arial"
_EMBEDDED_IMAGE = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,", re.IGNORECASE)


def describe(file: BinaryIO) -> dict[str, Any]:
    size = dict(zip(("width", "height"), _stated_size(_root(file)), strict=False))
    return {**size, "alpha": True, "vector": True}


def load(file: BinaryIO, side: int) -> Image.Image:
    import resvg_py

    root = _root(file)
    side = min(side, max([SIDE, *_stated_size(root)]))
    has_text = False
    for element in root.iter():
        if "{" not in element.tag:
            element.tag = _NAMESPACE + element.tag
        has_text |= element.tag == _NAMESPACE + "text"
        _cut_outside_links(element)
    png = resvg_py.svg_to_bytes(
        ElementTree.tostring(root, "unicode"),
        width=side,
        height=side,
        dpi=96,
        skip_system_fonts=not has_text,
        serif_family=_USUAL_FONT,
        sans_serif_family=_USUAL_FONT,
    )
    return Image.open(io.BytesIO(png), formats=["PNG"])


def _root(file: BinaryIO) -> ElementTree.Element:
    packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    data = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_SVG_BYTES + 1)
    if len(data) > MAX_SVG_BYTES:
        raise Unreadable(f"It is an SVG of more than {MAX_SVG_BYTES >> 20} MiB, which is too large to draw.")
    root = ElementTree.fromstring(data.lstrip())
    if root.tag.rpartition("}")[2] != "svg":
        raise Unreadable("It is a web page or other XML, not an image.")
    return root


def _stated_size(root: ElementTree.Element) -> list[int]:
    """Empty where the drawing is only as large as its shapes."""
    lengths = [_LENGTH.fullmatch(root.get(name, "")) for name in ("width", "height")]
    size = [float(length[1]) * _PIXELS_IN[length[2]] for length in lengths if length]
    if len(size) < 2:
        size = [float(number) for number in root.get("viewBox", "").replace(",", " ").split()[2:]]
    return [round(length) for length in size]


def _cut_outside_links(element: ElementTree.Element) -> None:
    """The renderer would open any file that an image names, even one that looks like `#id`."""
    is_image = element.tag.rpartition("}")[2] == "image"
    for name, target in list(element.items()):
        inside = _EMBEDDED_IMAGE.match(target) or (re.fullmatch(r"#[^/\\]*", target) and not is_image)
        if name.rpartition("}")[2] == "href" and not inside:
            del element.attrib[name]
