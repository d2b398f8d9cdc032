"""An image made ready for sampling."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_PIXEL_ART_SIDE = 256


class Texture:
    def __init__(self, image: Image.Image) -> None:
        rgba = image if image.mode == "RGBA" else image.convert("RGBA")
        self.width, self.height = rgba.size
        # Read as CMYK, the channels shrink apart, so colour survives where alpha holds something else.
        whole = rgba.tobytes()
        levels = [Image.frombuffer("CMYK", rgba.size, whole, "raw", "CMYK", 0, 1)]
        while min(levels[-1].size) > 4:
            levels.append(levels[-1].reduce(2))
        self._texels = np.frombuffer(b"".join([whole, *(level.tobytes() for level in levels[1:])]), "<u4")
        self._sizes = np.array([level.size for level in levels], np.int32).T.copy()
        areas = self._sizes.prod(axis=0)
        self._starts = (areas.cumsum() - areas).astype(np.int32)
        alphas = np.bincount(self._texels[: areas[0] : 1 + areas[0] // 20_000] >> 28, minlength=16)
        self.has_alpha = bool(alphas[:15].any())
        self.is_cut_out = bool(alphas[0] and alphas[15] and alphas[1:15].sum() < 0.25 * alphas.sum())
        """Its alpha looks like holes, and not like gloss or some other use of the spare channel."""
        self.byte_count = self._texels.nbytes

    def sample(self, uvs: NDArray[Any], footprints: NDArray[Any], *, smooth: bool = True) -> NDArray[Any]:
        """Rows of red, green, blue and alpha bytes for rows of u and v, which repeat.

        A footprint is the area of the image, out of 1, that the pixel covers.
        """
        texels_covered = np.maximum(footprints * np.float32(self.width * self.height), 1)
        level = np.minimum((np.log2(texels_covered) * 0.5 + 0.25).astype(np.intp), len(self._starts) - 1)
        if not level.any():
            level = level[:1]
        size, start = self._sizes.take(level, axis=1, mode="clip"), self._starts.take(level, mode="clip")
        place = (uvs - np.floor(uvs)) * size.astype(np.float32)
        if smooth and max(self.width, self.height) > _PIXEL_ART_SIDE:
            texels = self._blended(place, size, start)
        else:
            x, y = np.minimum(place.astype(np.int32), size - 1)
            texels = self._texels.take(start + y * size[0] + x, mode="clip")
        return texels.view(np.uint8).reshape(-1, 4).T

    def _blended(self, place: NDArray[Any], size: NDArray[Any], start: NDArray[Any]) -> NDArray[Any]:
        fixed = np.maximum((place * 256).astype(np.int32) - 128, 0)
        before = fixed >> 8
        (left, top), (right, bottom) = before, np.minimum(before + 1, size - 1)
        across, down = (fixed & 255).view(np.uint32)
        upper, lower = (
            _mix(
                self._texels.take(row + left, mode="clip"),
                self._texels.take(row + right, mode="clip"),
                across,
            )
            for row in (start + top * size[0], start + bottom * size[0])
        )
        return _mix(upper, lower, down)


def _mix(first: NDArray[Any], second: NDArray[Any], share: NDArray[Any]) -> NDArray[Any]:
    """Blends packed texels two channels at a time; `share` is the second's, out of 256."""
    rest, alternate = 256 - share, np.uint32(0x00FF00FF)
    red_blue = ((first & alternate) * rest + (second & alternate) * share) >> 8
    green_alpha = ((first >> 8) & alternate) * rest + ((second >> 8) & alternate) * share
    mixed: NDArray[Any] = (red_blue & alternate) | (green_alpha & ~alternate)
    return mixed
