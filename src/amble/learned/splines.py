"""Uniform cubic B-splines over the frames of a stretch, as runtime/src/learned/codebook.cpp plays them."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from amble.motion.arrays import Floats, Integers

SPARE_KEYS = 3
"""A spline has this many more keys than segments."""
# Keys at the ends bear on few frames, and would be flung far out to fit them.
_STIFFNESS = 1e-3


def key_shares(frames: int, segments: int, loop: bool) -> tuple[Integers, Floats]:
    """(frames, 4) the keys that each frame is a mix of, and their shares. A loop's last keys are its first again."""
    places = np.arange(frames) * segments / (frames if loop else max(frames - 1, 1))
    firsts = np.minimum(places.astype(np.int64), segments - 1)
    t = places - firsts
    s = 1 - t
    shares = np.column_stack([s**3 / 6, 2 / 3 - t * t * (1 - t / 2), 2 / 3 - s * s * (1 - s / 2), t**3 / 6])
    return distinct_keys(segments, loop)[firsts[:, None] + np.arange(4)], shares


def distinct_keys(segments: int, loop: bool) -> Integers:
    """For each stored key, which of the spline's own it is."""
    keys = np.arange(segments + SPARE_KEYS)
    return keys % segments if loop else keys


def fit_spline(values: Floats, segments: int, loop: bool) -> tuple[Floats, Floats]:
    """The distinct keys that come nearest to (frames, n) values, and what they give at those frames."""
    keys, shares = key_shares(len(values), segments, loop)
    order = distinct_keys(segments, loop)
    count, threes = int(order.max()) + 1, np.lib.stride_tricks.sliding_window_view(order, 3)
    basis = _rows(keys, shares, count)
    bends = _rows(threes, np.tile([1.0, -2.0, 1.0], (len(threes), 1)), count)
    normal = basis.T @ basis + _STIFFNESS * bends.T @ bends + 1e-9 * sparse.identity(count)
    mean = values.mean(axis=0)
    fitted = splu(normal.tocsc()).solve(basis.T @ (values - mean)) + mean
    return fitted, basis @ fitted


def _rows(columns: Integers, values: Floats, width: int) -> sparse.csr_array:
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return sparse.csr_array((values.ravel(), (rows, columns.ravel())), shape=(len(columns), width))
