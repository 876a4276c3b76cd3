"""Unit quaternions as (..., 4) arrays in x y z w order. Every function broadcasts over the leading axes."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from amble.motion.arrays import Floats


def identity(*shape: int) -> Floats:
    rotations = np.zeros((*shape, 4))
    rotations[..., 3] = 1.0
    return rotations


def unit(vectors: Floats) -> Floats:
    """Vectors or quaternions scaled to length 1. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-20)[..., None])


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation that applies `b` and then `a`."""
    ax, ay, az, aw = a[..., 0], a[..., 1], a[..., 2], a[..., 3]
    bx, by, bz, bw = b[..., 0], b[..., 1], b[..., 2], b[..., 3]
    x = aw * bx + ax * bw + ay * bz - az * by
    y = aw * by - ax * bz + ay * bw + az * bx
    z = aw * bz + ax * by - ay * bx + az * bw
    return np.stack([x, y, z, aw * bw - ax * bx - ay * by - az * bz], axis=-1)


def inverse(rotations: Floats) -> Floats:
    return rotations * np.array([-1, -1, -1, 1], dtype=rotations.dtype)


def rotate(rotations: Floats, vectors: Floats) -> Floats:
    x, y, z, w = rotations[..., 0], rotations[..., 1], rotations[..., 2], rotations[..., 3]
    vx, vy, vz = vectors[..., 0], vectors[..., 1], vectors[..., 2]
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    return np.stack(
        [vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx], axis=-1
    )


def from_rotation_vector(vectors: Floats) -> Floats:
    angles = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.concatenate([vectors * 0.5 * np.sinc(angles / (2 * np.pi)), np.cos(angles / 2)], axis=-1)


def to_rotation_vector(rotations: Floats) -> Floats:
    """Axis times angle, the short way round."""
    short = np.where(rotations[..., 3:] < 0, -rotations, rotations)
    sines = np.linalg.norm(short[..., :3], axis=-1, keepdims=True)
    return np.asarray(short[..., :3] * 2 * np.arctan2(sines, short[..., 3:]) / np.maximum(sines, 1e-20))


def from_matrix(matrices: Floats) -> Floats:
    return np.asarray(Rotation.from_matrix(matrices.reshape(-1, 3, 3)).as_quat()).reshape(*matrices.shape[:-2], 4)


def to_matrix(rotations: Floats) -> Floats:
    return np.stack([rotate(rotations, axis) for axis in np.eye(3, dtype=rotations.dtype)], axis=-1)


def from_heading(headings: ArrayLike) -> Floats:
    """Turns about +Y. Heading 0 faces +Z and a quarter turn faces +X, the character's left."""
    half = np.asarray(headings, dtype=np.float64) / 2
    zero = np.zeros_like(half)
    return np.stack([zero, np.sin(half), zero, np.cos(half)], axis=-1)


def between(start: Floats, end: Floats) -> Floats:
    """The shortest rotation that turns the direction `start` into the direction `end`."""
    a, b = np.broadcast_arrays(unit(start), unit(end))
    w = 1 + np.sum(a * b, axis=-1, keepdims=True)
    least_aligned = np.eye(3)[np.argmin(np.abs(a), axis=-1)]
    axes = np.where(w < 1e-12, np.cross(a, least_aligned), np.cross(a, b))
    return unit(np.concatenate([axes, w], axis=-1))


def slerp(a: Floats, b: Floats, amount: ArrayLike) -> Floats:
    """From `a` at amount 0 to `b` at amount 1. `amount` has the shape of the leading axes."""
    turn = to_rotation_vector(multiply(inverse(a), b))
    return multiply(a, from_rotation_vector(turn * np.asarray(amount)[..., None]))


def unrolled(rotations: Floats) -> Floats:
    """The same rotations, signed so that neighbours along the first axis are near each other as 4-vectors."""
    flips = np.einsum("...i,...i->...", rotations[1:], rotations[:-1]) < 0
    signs = np.ones(rotations.shape[:-1], dtype=rotations.dtype)
    signs[1:] -= 2 * (np.cumsum(flips, axis=0) % 2)
    return rotations * signs[..., None]


def mean(rotations: Floats) -> Floats:
    """The average over the first axis, whatever the quaternions' signs."""
    return np.asarray(np.linalg.eigh(np.einsum("p...a,p...b->...ab", rotations, rotations))[1][..., -1])


def angle_between(a: Floats, b: Floats) -> Floats:
    """Radians, from 0 to pi."""
    return np.asarray(2 * np.arccos(np.minimum(np.abs(np.sum(a * b, axis=-1)), 1)))


def twist_angle(rotations: Floats, axis: Floats) -> Floats:
    """Radians, from -pi to pi, of the part of each rotation that is about the unit vector `axis`."""
    signs = np.where(rotations[..., 3] < 0, -1, 1)
    return np.asarray(2 * np.arctan2(signs * np.sum(rotations[..., :3] * axis, axis=-1), np.abs(rotations[..., 3])))
