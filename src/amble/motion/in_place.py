"""Clips that run on the spot, and the travel that their planted feet imply."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from amble.motion.arrays import Floats
from amble.motion.clip import Clip
from amble.motion.contacts import body_size
from amble.motion.rig import Rig


def find_travel(clip: Clip, rig: Rig, *, loop: bool = False, assume: bool = False) -> Floats | None:
    """For a clip that runs on the spot, the (frames, 2) ground velocity that stops its feet from sliding; else None.

    A loop gets one steady velocity. `assume` skips the check that the clip does run on the spot.
    """
    if len(rig.legs) < 2 or len(clip) < 4:
        return None
    size = body_size(clip.skeleton, rig)
    hips, toes = clip.world_positions[:, rig.hips], clip.world_positions[:, [leg.toe for leg in rig.legs]]
    if not assume and np.ptp(hips[:, ::2], axis=0).max() > 0.5 * size:
        return None
    # Per interval between frames: central differences would mix a runner's few frames of contact with the swing.
    slides = np.diff(toes[..., ::2], axis=0) * clip.fps
    heights = np.maximum(toes[1:, :, 1], toes[:-1, :, 1])
    heights = heights - heights.min(axis=0)
    down = heights < np.minimum(0.02 * size, 0.25 * heights.max(axis=0)) + 0.002 * size
    steady = -_geometric_median(slides[down])
    if not assume:
        speed = float(np.linalg.norm(steady))
        upright = np.median(hips[:, 1] - toes[..., 1].min(axis=1)) > 0.4 * size
        along = -slides @ steady / max(speed, 1e-9)
        # Each foot is carried the same way while it is down, over more ground than a shuffle covers.
        carried = down & (along > 0.4 * speed)
        pushes = (along * carried).sum(axis=0) / clip.fps
        agreed = carried.sum() > 0.55 * down.sum() and (pushes > 0.12 * size).sum() >= 2
        # Feet that tread water or pedal pass their lowest briefly, as a runner's do, but not at the floor.
        on_floor = -0.025 * size < toes[..., 1].min() < 0.16 * size
        supported = on_floor or speed > 1.5 * size or down.any(axis=1).mean() > 0.45
        if not (upright and speed > 0.15 * size and agreed and supported):
            return None
    if loop:
        return np.tile(steady, (len(clip), 1))
    return _changing_velocity(slides, np.where(down, heights, np.inf), clip.fps)


def with_travel(clip: Clip, velocity: Floats) -> Clip:
    """The clip carried over the ground at a (frames, 2) velocity."""
    translations = clip.translations.copy()
    translations[1:, 0, ::2] += np.cumsum(velocity[1:] + velocity[:-1], axis=0) / (2 * clip.fps)
    return clip.replace(translations=translations)


def _changing_velocity(slides: Floats, heights: Floats, fps: float) -> Floats:
    """Follow the lowest foot, as in a start or a stop, and coast while none is down."""
    known = np.flatnonzero(np.isfinite(heights).any(axis=1))
    samples = -slides[known, heights[known].argmin(axis=1)]
    neighbours = np.clip(np.arange(len(known))[:, None] + np.arange(-2, 3), 0, len(known) - 1)
    samples = np.median(samples[neighbours], axis=1)
    frames = np.arange(len(slides) + 1)
    velocity = np.column_stack([np.interp(frames, known + 0.5, column) for column in samples.T])
    return np.asarray(gaussian_filter1d(velocity, 0.08 * fps, axis=0, mode="nearest"))


def _geometric_median(points: Floats) -> Floats:
    centre = np.median(points, axis=0)
    for _ in range(30):
        centre = np.average(points, axis=0, weights=1 / (np.linalg.norm(points - centre, axis=-1) + 1e-4))
    return np.asarray(centre)
