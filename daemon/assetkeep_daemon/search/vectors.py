"""Unit vectors in a byte a number, each with a sketch in bits that is quick to scan."""

from functools import cache

import numpy as np

from assetkeep_daemon.search.postings import Array, grown, page_of


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


class Vectors:
    def __init__(self, width: int, scale: int) -> None:
        """`scale` is what 1.0 is stored as."""
        self.rows: Array = np.zeros((0, width), np.int8)
        self._scale = scale
        self._sketches: list[Array] = [np.zeros(0, np.uint64) for _ in range(max(2, -(-width // 64)))]

    def put(self, rows: Array, vectors: Array) -> None:
        length = int(rows.max(initial=0)) + 1
        self.rows = grown(self.rows, length)
        self.rows[rows] = np.clip(np.rint(vectors * self._scale), -127, 127)
        self._sketches = [grown(column, length) for column in self._sketches]
        for column, bits in zip(self._sketches, self._sketch(vectors).T, strict=True):
            column[rows] = bits

    def get(self, rows: Array) -> Array:
        vectors: Array = self.rows.take(rows, axis=0) * np.float32(1 / self._scale)
        return vectors

    def shortlist(self, vector: Array, among: Array | int, count: int) -> Array:
        """The rows most likely to be nearest, out of those given or out of the first so many."""
        if isinstance(among, int):
            rows, columns = np.arange(among), [column[:among] for column in self._sketches]
        else:
            rows, columns = among, [column.take(among) for column in self._sketches]
        if len(rows) <= count:
            return rows
        distances = np.zeros(len(rows), np.int16)
        for column, bits in zip(columns, self._sketch(vector[None])[0], strict=True):
            distances += np.bitwise_count(column ^ bits)
        return rows[page_of(distances, 0, count)]

    def _sketch(self, vectors: Array) -> Array:
        """Which side of each of some planes a vector is on. In many dimensions the axes will do."""
        width, bits = vectors.shape[1], 64 * len(self._sketches)
        sides = vectors if width == bits else vectors @ _planes(width, bits)
        return np.packbits(sides > 0, axis=1).view(np.uint64)


@cache
def _planes(width: int, count: int) -> Array:
    return np.random.default_rng(0).standard_normal((width, count), np.float32)
