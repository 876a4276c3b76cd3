"""Smooth signals, sampled at the rate of all generated motion."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import convolve1d, maximum_filter1d

from amble.motion import rotations as quat
from amble.motion.arrays import Floats

FPS = 60.0
GRAVITY = 9.81


def ease(amount: Floats) -> Floats:
    """From 0 to 1 as `amount` goes from 0 to 1, at rest at both ends and beyond them."""
    inside = np.clip(amount, 0.0, 1.0)
    return np.asarray(inside * inside * (3 - 2 * inside))


def pulse(times: Floats, start: float, peak: float, end: float) -> Floats:
    return ease((times - start) / (peak - start)) * ease((end - times) / (end - peak))


def keyed(times: Floats, keys: dict[float, float]) -> Floats:
    """A curve that comes to rest on each of `keys`, which map seconds to values."""
    place = np.interp(times, list(keys), np.arange(len(keys)))
    whole = np.floor(place)
    return np.asarray(np.interp(whole + ease(place - whole), np.arange(len(keys)), list(keys.values())))


def _window_frames(seconds: float) -> int:
    return 2 * round(seconds * FPS / 2) + 1


def smoothed(values: ArrayLike, seconds: float) -> Floats:
    """A weighted mean over a window of this length. Unlike a spring's, its effect ends, so rest stays exact."""
    weights = np.hanning(_window_frames(seconds) + 2)[1:-1]
    return np.asarray(convolve1d(np.asarray(values, dtype=float), weights / weights.sum(), axis=0, mode="nearest"))


def envelope(values: Floats, seconds: float) -> Floats:
    """A smooth curve that is nowhere below `values`: peaks are first widened by as much as smoothing spreads them."""
    return smoothed(maximum_filter1d(values, _window_frames(seconds), mode="nearest"), seconds)


def rate(values: Floats) -> Floats:
    return np.asarray(np.gradient(values, 1 / FPS, axis=0))


def integral(values: Floats) -> Floats:
    return np.asarray((np.cumsum(values, axis=0) - (values + values[0]) / 2) / FPS)


def soft_limit(values: Floats, limit: float) -> Floats:
    return np.asarray(limit * np.tanh(values / limit))


def vectors(x: ArrayLike = 0.0, y: ArrayLike = 0.0, z: ArrayLike = 0.0) -> Floats:
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1)


def turned(*, yaw: ArrayLike = 0.0, pitch: ArrayLike = 0.0, roll: ArrayLike = 0.0) -> Floats:
    """The rotation that turns an upright body to its left, bows it forward and tips it to its right."""
    tilt = quat.multiply(quat.from_rotation_vector(vectors(x=pitch)), quat.from_rotation_vector(vectors(z=roll)))
    return quat.multiply(quat.from_heading(yaw), tilt)
