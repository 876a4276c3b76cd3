"""Clips as animators make them for games, whose travel is known exactly."""

from itertools import pairwise

import numpy as np

from amble.generated.actor import generated_take
from amble.motion import rotations as quat
from amble.motion.clip import Clip


def skeleton():
    return generated_take("stand").clip.skeleton


def posed(frames, turns=None, fps=30, name="clip"):
    """Standing with the arms down, but for `turns`: joint names to rotation vectors, one or one per frame."""
    rotations = quat.identity(frames, len(skeleton()))
    for joint, vectors in ({"LeftArm": (0, 0, -1.35), "RightArm": (0, 0, 1.35)} | (turns or {})).items():
        rotations[:, skeleton().index(joint)] = quat.from_rotation_vector(np.asarray(vectors, dtype=float))
    return Clip(skeleton(), rotations, fps=fps, name=name)


def t_pose(frames, fps=60):
    return Clip(skeleton(), quat.identity(frames, len(skeleton())), fps=fps)


def cycle(take="walk", *, repeat_first=True, name="clip"):
    """One stride from the steadiest part of a generated take, and its speed."""
    source = generated_take(take)
    strikes = np.flatnonzero(np.diff(source.contacts[:, 0].astype(int)) > 0)
    pairs = pairwise(strikes)
    start, stop = min(pairs, key=lambda pair: _unlike(source, *pair))
    clip = source.clip[start : stop + repeat_first].replace(name=name)
    return clip, float(source.speeds[start:stop].mean())


def on_the_spot(clip, path=None):
    """With the hips' straight-line travel, or else a (frames, 2) path, taken out."""
    translations = clip.translations.copy()
    ends = translations[[0, -1], 0, ::2]
    translations[:, 0, ::2] -= np.linspace(*ends, len(clip)) if path is None else path
    return clip.replace(translations=translations)


def turned(clip, heading):
    rotations, translations = clip.rotations.copy(), clip.translations.copy()
    rotations[:, 0] = quat.multiply(quat.from_heading(heading), rotations[:, 0])
    translations[:, 0] = quat.rotate(quat.from_heading(heading), translations[:, 0])
    return clip.replace(rotations=rotations, translations=translations)


def moved(clip, by, frames=slice(None)):
    translations = clip.translations.copy()
    translations[frames, 0] += by
    return clip.replace(translations=translations)


def joined(*clips, name="clip"):
    arrays = {key: np.concatenate([getattr(clip, key) for clip in clips]) for key in ("rotations", "translations")}
    return clips[0].replace(**arrays, name=name, curves={})


def _unlike(take, start, stop):
    pose = np.abs(take.clip.rotations[start] - take.clip.rotations[stop]).max()
    return pose + np.ptp(take.speeds[start:stop]) + (take.speeds[start] < 0.9 * take.speeds.max())
