"""What previews show, by a model that puts pictures and text in one space."""

import io
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pyroaring import BitMap
from xxhash import xxh3_128_hexdigest

from assetkeep_daemon.search.background import HubModel, remembered
from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.networks import Network, TextNetwork, model_file
from assetkeep_daemon.search.postings import Array, as_array
from assetkeep_daemon.search.vectors import Vectors
from assetkeep_daemon.store import index_rows
from assetkeep_daemon.store.store import Store
from assetkeep_daemon.store.vectors import VectorCache
from assetkeep_shared.errors import AssetkeepError

if TYPE_CHECKING:
    from PIL.Image import Image

MODEL = HubModel(
    "Xenova/clip-vit-base-patch32",
    ("tokenizer.json", "onnx/text_model_quantized.onnx", "onnx/vision_model_quantized.onnx"),
    "search.appearance_model_folder",
)
# How CLIP's pictures were prepared in training.
_SIDE = 224
_MEAN = np.array([0.48145466, 0.4578275, 0.40821073], np.float32)
_DEVIATION = np.array([0.26862954, 0.26130258, 0.27577711], np.float32)

_PICTURES_AT_ONCE = 8
_SHORTLIST = 2000
_LEAST_MARGIN = 0.02
"""By how much a query must fit a picture better than words that fit any picture."""
_TRIALS = (("red", "circle", 64), ("blue", "square", 4), ("green", "triangle", 3))


class Appearance:
    def __init__(
        self, folder: Path, cache: Path, store: Store, mirror: Mirror, lock: AbstractContextManager[object]
    ) -> None:
        self._text = TextNetwork(folder, "text_model")
        self._vision = Network(model_file(folder, "vision_model"))
        self._check()
        self._store, self._mirror, self._lock = store, mirror, lock
        self._cache = VectorCache(cache / "appearances.db", self._vision.identity)
        self._anything = self._text.embed(["a picture of something"])[0]
        self._vectors = Vectors(len(self._anything), scale=127)
        self._embedded = BitMap()
        self._seen = BitMap()

    @property
    def pending(self) -> int:
        with self._lock:
            return self._mirror.drawn.difference_cardinality(self._seen)

    def forget(self, ids: Iterable[int]) -> None:
        """Their previews may have changed."""
        with self._lock:
            self._seen -= BitMap(ids)

    def step(self) -> None:
        with self._lock:
            taken = (self._mirror.drawn - self._seen)[:_PICTURES_AT_ONCE]
            wanted = taken - self._mirror.facets.types["audio"]
        # A preview that is replaced meanwhile is taken again.
        with self._store.reading() as queries:
            previews = dict(index_rows.previews(queries, wanted))
        keys = {one: xxh3_128_hexdigest(preview) for one, preview in previews.items()}
        by_key = {keys[one]: preview for one, preview in previews.items()}
        if keys:
            vectors = remembered(
                self._cache, list(keys.values()), lambda new: self._see(map(by_key.__getitem__, new))
            )
        with self._store.reading() as queries, self._lock:
            now = dict(index_rows.previews(queries, wanted))
            if keys:
                self._vectors.put(np.array(list(keys)), vectors)
            self._embedded = (self._embedded - taken) | BitMap(keys)
            self._seen.update(one for one in taken if now.get(one) == previews.get(one))

    def close(self) -> None:
        self._cache.close()

    def showing(self, text: str, within: BitMap) -> dict[int, float]:
        """By how much each preview fits the text better than it fits anything."""
        direction = self._text.embed([f"a picture of {text}"])[0] - self._anything
        among = as_array(self._embedded & self._mirror.drawn & within)
        ids = self._vectors.shortlist(direction, among, _SHORTLIST)
        margins = zip(ids.tolist(), (self._vectors.get(ids) @ direction).tolist(), strict=True)
        return {one: margin for one, margin in margins if margin >= _LEAST_MARGIN}

    def _see(self, previews: Iterable[bytes]) -> Array:
        from PIL import Image

        return self._embed([Image.open(io.BytesIO(preview)) for preview in previews])

    def _embed(self, pictures: list["Image"]) -> Array:
        from PIL import Image, ImageOps

        squares = []
        for picture in pictures:
            fitted = ImageOps.pad(picture.convert("RGBA"), (_SIDE, _SIDE))
            squares.append(
                Image.alpha_composite(Image.new("RGBA", fitted.size, "silver"), fitted).convert("RGB")
            )
        pixels = (np.array(squares, np.float32) / 255 - _MEAN) / _DEVIATION
        return self._vision.run(pixel_values=np.ascontiguousarray(pixels.transpose(0, 3, 1, 2)))

    def _check(self) -> None:
        """A wrong or badly quantised model gives confident nonsense, which is worse than no answer."""
        from PIL import Image, ImageDraw

        pictures = [Image.new("RGBA", (_SIDE, _SIDE)) for _ in _TRIALS]
        for picture, (colour, _, sides) in zip(pictures, _TRIALS, strict=True):
            ImageDraw.Draw(picture).regular_polygon((_SIDE / 2, _SIDE / 2, _SIDE * 0.45), sides, fill=colour)
        captions = self._text.embed([f"a picture of a {colour} {shape}" for colour, shape, _ in _TRIALS])
        if (self._embed(pictures) @ captions.T).argmax(axis=1).tolist() != list(range(len(_TRIALS))):
            raise AssetkeepError("it failed to tell a red circle, a blue square and a green triangle apart")
