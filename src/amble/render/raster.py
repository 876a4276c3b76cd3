"""A depth-buffered triangle rasteriser in which every step works on whole arrays.

A sample is one 64-bit integer: nearness in the top half, then a paint, then a shade in fixed point. So one addition
interpolates both quantities, and one maximum picks the nearest surface along with its colour.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from amble.motion.arrays import Floats, Integers

_NEARNESS_STEPS = 2**24
_NEAREST = 100.0


@dataclass(frozen=True, eq=False)
class Raster:
    """The samples of the part of a picture that some triangles touch. `left` and `top` are in pixels."""

    samples: NDArray[np.int64]
    left: int
    top: int

    @property
    def nearness(self) -> Floats:
        """One over depth, and 0 where nothing is drawn."""
        return np.asarray(np.multiply(self.samples.view("<i4")[:, 1::2], 1 / _NEARNESS_STEPS, dtype=np.float32))

    @property
    def colour_codes(self) -> Integers:
        """256 x paint + shade."""
        return self.samples.view("<u2")[:, 1::4]


def rasterise(
    points: Floats,
    triangles: Integers,
    size: tuple[int, int],
    *,
    shades: Floats | None = None,
    paints: Integers | None = None,
    oversample: int = 1,
) -> Raster | None:
    """Draw the triangles that run anticlockwise on screen, or return None if none shows.

    `points` is (vertices, 3): pixels from the left, pixels from the top, and nearness. `shades`, from 0 to 1, and
    `paints` are per vertex. A pixel has `oversample` squared samples.
    """
    columns, corners = np.ascontiguousarray(points.T), np.ascontiguousarray(triangles.T)
    x, y, nearness = columns.take(corners, axis=1)
    area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    shows = (area < -1e-9) & (nearness.min(axis=0) > 0) & (nearness.max(axis=0) < _NEAREST)
    shows &= (x.max(axis=0) > 0) & (x.min(axis=0) < size[0]) & (y.max(axis=0) > 0) & (y.min(axis=0) < size[1])
    if not shows.any():
        return None
    corners = _downwards(corners.compress(shows, axis=1), columns[1])
    x, y, nearness = columns.take(corners, axis=1)
    left, top = max(int(x.min()), 0), max(int(y.min()), 0)
    width = (min(int(x.max()) + 1, size[0]) - left) * oversample
    height = (min(int(y.max()) + 1, size[1]) - top) * oversample
    x, y = (x - left) * oversample - 0.5, (y - top) * oversample - 0.5

    owner, row, first, count = _spans(x, y, width, height)
    start, step = _along_spans(x, y, nearness * _NEARNESS_STEPS, owner, row, first)
    start, step = start << 32, step << 32
    if shades is not None:
        # The margins keep rounding from carrying into the paint.
        shade, shade_step = _along_spans(x, y, (1 + 253 * shades[corners]) * 2**16, owner, row, first)
        start, step = start + shade, step + shade_step
    if paints is not None:
        start += (paints[corners[0]].astype(np.int64) << 24)[owner]

    before = np.cumsum(count) - count
    serial = np.arange(count.sum())
    values = np.repeat(step, count) * serial + np.repeat(start - step * before, count)
    samples = np.zeros(width * height, dtype="<i8")
    np.maximum.at(samples, np.repeat(row * width + first - before, count) + serial, values)
    return Raster(samples.reshape(height, width), left, top)


def _downwards(corners: Integers, y: Floats) -> Integers:
    """Sort each triangle's three corners by y, in place."""
    for a, b in ((0, 1), (1, 2), (0, 1)):
        swap = (corners[b] - corners[a]) * (y[corners[a]] > y[corners[b]])
        corners[a] += swap
        corners[b] -= swap
    return corners


def _spans(x: Floats, y: Floats, width: int, height: int) -> tuple[Integers, Integers, Integers, Integers]:
    """The runs of samples inside (3, triangles) corners sorted by y: triangle, row, first column and length."""
    top, bottom = np.clip(np.ceil(y[::2]), 0, height).astype(np.int64)
    rows = bottom - top
    owner = np.repeat(np.arange(len(rows)), rows)
    row = np.arange(len(owner)) + (top - np.cumsum(rows) + rows)[owner]

    def slope(a: int, b: int) -> Floats:
        return np.asarray(((x[b] - x[a]) / np.maximum(y[b] - y[a], 1e-12))[owner])

    long_edge = x[0][owner] + (row - y[0][owner]) * slope(0, 2)
    below_middle = row - y[1][owner]
    short_edge = x[1][owner] + below_middle * np.where(below_middle < 0, slope(0, 1), slope(1, 2))
    first = np.clip(np.ceil(np.minimum(long_edge, short_edge)), 0, width).astype(np.int64)
    count = np.clip(np.ceil(np.maximum(long_edge, short_edge)), 0, width).astype(np.int64) - first
    filled = np.flatnonzero(count)
    return owner[filled], row[filled], first[filled], count[filled]


def _along_spans(
    x: Floats, y: Floats, values: Floats, owner: Integers, row: Integers, first: Integers
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A quantity known at the corners: its value at the start of each span, and its change per sample."""
    (x1, x2), (y1, y2), (v1, v2) = x[1:] - x[0], y[1:] - y[0], values[1:] - values[0]
    area = x1 * y2 - x2 * y1
    per_column, per_row = (v1 * y2 - v2 * y1) / area, (v2 * x1 - v1 * x2) / area
    at_origin = values[0] - per_column * x[0] - per_row * y[0]
    step = per_column[owner]
    return (at_origin[owner] + step * first + per_row[owner] * row).astype(np.int64), step.astype(np.int64)
