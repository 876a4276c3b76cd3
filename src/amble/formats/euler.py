"""Euler angles, as BVH and ASF store rotations."""

import numpy as np

from amble.motion import rotations as quat
from amble.motion.arrays import Floats


def from_euler(angles: Floats, axes: str) -> Floats:
    """(..., len(axes)) radians to (..., 4). The axes run from the outermost: "zxy" is Rz * Rx * Ry."""
    # A turn is (tan(angle / 2), 1) but for its length, which costs less than a sine and a cosine.
    first, *others = np.tan(np.multiply(np.moveaxis(angles, -1, 0), 0.5, order="C"))
    parts: list[Floats | float] = [first if axis == axes[0] else 0.0 for axis in "xyz"] + [1.0]
    for axis, tangent in zip(axes[1:], others, strict=True):
        i = "xyz".index(axis)
        j, k = (i + 1) % 3, (i + 2) % 3
        parts[i], parts[3] = parts[i] + parts[3] * tangent, parts[3] - parts[i] * tangent
        parts[j], parts[k] = parts[j] + parts[k] * tangent, parts[k] - parts[j] * tangent
    x, y, z, w = parts
    shrink = 1 / np.sqrt(x * x + y * y + z * z + w * w)
    return np.stack([part * shrink for part in parts], axis=-1)


def to_smooth_zxy(rotations: Floats) -> Floats:
    """(frames, ..., 4) to radians for "zxy", with no leaps between frames: importers interpolate the angles."""
    x, y, z, w = np.moveaxis(quat.unit(rotations), -1, 0)
    # Half sums and differences stay well conditioned at gimbal lock, where only one of them matters.
    half_sum, half_difference = np.arctan2(z + y, w + x), np.arctan2(z - y, w - x)
    middle = 2 * np.arctan2(np.hypot(z + y, w + x), np.hypot(z - y, w - x)) - np.pi / 2
    angles = _wrapped(np.stack([half_sum + half_difference, middle, half_sum - half_difference], axis=-1))
    twins = _wrapped(angles * [1, -1, 1] + np.pi)
    stay, switch = (np.abs(_wrapped(other[1:] - angles[:-1])).sum(axis=-1) for other in (angles, twins))
    on_twin = np.cumsum(switch < stay, axis=0) % 2 == 1
    angles[1:][on_twin] = twins[1:][on_twin]
    return np.unwrap(angles, axis=0)


def _wrapped(angles: Floats) -> Floats:
    return (angles + np.pi) % (2 * np.pi) - np.pi
