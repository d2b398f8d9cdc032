"""Any image, recognised by its content, since a wrong extension is common and engines do not mind it."""

import importlib
import io
import re
from typing import Any, BinaryIO, Protocol, cast

from PIL import Image

from assetkeep_daemon.render.thumbnail import shrunk, thinned
from assetkeep_shared.errors import Unreadable

_SIGNATURES = re.compile(
    rb"(?P<dds>DDS )|(?P<ktx2>\xabKTX 20)|(?P<exr>v/1\x01)|(?P<radiance>#\?)|(?P<photoshop>8BPS)"
    rb"|(?P<krita>PK\x03\x04)|(?P<aseprite>....\xe0\xa5)|(?P<svg>(\xef\xbb\xbf)?\s*<[?!a-z]|\x1f\x8b|\xff\xfe<)",
    re.DOTALL,
)


class Codec(Protocol):
    def describe(self, file: BinaryIO) -> dict[str, Any]:
        """At least `width` and `height`, without decoding pixels."""

    def load(self, file: BinaryIO, side: int) -> Image.Image:
        """With eight bits a channel. It may leave out detail that `side` pixels across cannot show."""


def codec_for(file: BinaryIO) -> Codec:
    signature = _SIGNATURES.match(file.read(64))
    file.seek(0)
    name = signature.lastgroup if signature else "common"
    return cast(Codec, importlib.import_module(f"{__package__}.{name}"))


def decode(data: bytes, longest_side: int) -> Image.Image:
    """RGBA. Colours survive under transparent pixels, because a material may ignore the alpha."""
    file = io.BytesIO(data)
    try:
        picture = thinned(codec_for(file).load(file, longest_side), longest_side)
    except Unreadable:
        raise
    except Exception as error:
        raise Unreadable("An image is damaged or in an unknown format.") from error
    if not picture.has_transparency_data:
        return shrunk(picture.convert("RGB"), longest_side).convert("RGBA")
    picture = picture.convert("RGBA")
    colours = shrunk(picture.convert("RGB"), longest_side)
    colours.putalpha(shrunk(picture.getchannel("A"), longest_side))
    return colours
