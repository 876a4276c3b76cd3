"""A player's own motion as a clip: the built-in actor's skeleton, with its bones pointing as the player's do."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from amble.generated.humanoid import LEG, SKELETON
from amble.gestures.body import HEAD, HIP_JOINTS, NECK, SHOULDERS
from amble.gestures.recording import Recording
from amble.motion import rotations as quat
from amble.motion.arrays import Floats
from amble.motion.clip import Clip

_SMOOTHING = 0.04
_LONGEST_FLIGHT = 1.5
_LEFT, _UP, _DOWN = np.array([1.0, 0, 0]), np.array([0, 1.0, 0]), np.array([0, -1.0, 0])
# The joint that each limb hangs from, its three joints, and the first of the player's three.
_LIMBS = [
    *(("Spine2", (f"{side}Arm", f"{side}ForeArm", f"{side}Hand"), at) for side, at in (("Left", 4), ("Right", 7))),
    *(("Hips", (f"{side}UpLeg", f"{side}Leg", f"{side}Foot"), at) for side, at in (("Left", 10), ("Right", 13))),
]


def player_clip(recording: Recording, times: Floats, fps: float) -> Clip:
    """At these even `times`. What is unseen for a while moves evenly, and what is never seen is at ease."""

    def track(vectors: Floats, otherwise: Floats) -> Floats:
        seen = np.isfinite(vectors).all(axis=1)
        if not seen.any():
            return np.tile(otherwise, (len(times), 1))
        filled = np.column_stack([np.interp(times, recording.times[seen], column) for column in vectors[seen].T])
        return np.asarray(gaussian_filter1d(filled, _SMOOTHING * fps, axis=0, mode="nearest"))

    bodies = recording.bodies
    hips, shoulders = bodies[:, HIP_JOINTS].mean(axis=1), bodies[:, SHOULDERS].mean(axis=1)
    shoulder_line, hip_line = (bodies[:, left] - bodies[:, right] for left, right in (SHOULDERS, HIP_JOINTS))
    up = quat.unit(track(shoulders - hips, _UP))
    chest = _frame(track(np.where(np.isfinite(shoulder_line), shoulder_line, hip_line), _LEFT), up)
    pelvis = _frame(track(np.where(np.isfinite(hip_line), hip_line, shoulder_line), _LEFT), up + 0.5 * _UP)
    nod = quat.between(up, track(bodies[:, HEAD] - bodies[:, NECK], _UP))
    posed = {"Hips": pelvis, "Spine": quat.slerp(pelvis, chest, 0.6), "Spine1": quat.slerp(pelvis, chest, 0.9)}
    posed |= {"Spine2": chest, "Neck": quat.slerp(chest, quat.multiply(nod, chest), 0.5)}
    for socket, joints, first in _LIMBS:
        rotation = posed[socket]
        for link in (0, 1):
            rest = quat.rotate(rotation, SKELETON.offsets[SKELETON.index(joints[link + 1])])
            bone = track(bodies[:, first + link + 1] - bodies[:, first + link], _DOWN)
            rotation = posed[joints[link]] = quat.multiply(quat.between(rest, bone), rotation)
        if socket == "Hips":
            posed[joints[2]] = _frame(quat.rotate(pelvis, _LEFT), _UP)

    world = quat.identity(len(times), len(SKELETON))
    for joint, name in enumerate(SKELETON.names):
        world[:, joint] = posed[name] if name in posed else world[:, SKELETON.parents[joint]]
    clip = Clip(SKELETON, SKELETON.to_local_rotations(world), np.zeros((len(times), 3)), fps=fps, name=recording.name)
    return _placed(clip, track(hips, np.zeros(3)) * _scale(bodies))


def _frame(left: Floats, up: Floats) -> Floats:
    """The rotation whose Y is `up`, with its X as near `left` as can be."""
    tilt = quat.between(_UP, up)
    level = quat.rotate(quat.inverse(tilt), left)
    return quat.multiply(tilt, quat.from_heading(np.arctan2(-level[..., 2], level[..., 0])))


def _scale(bodies: Floats) -> float:
    legs = np.linalg.norm(np.diff(bodies[:, 10:].reshape(-1, 3, 3), axis=1), axis=-1).sum(axis=1)
    return (LEG.thigh + LEG.shin) / float(np.nanmedian(legs)) if np.isfinite(legs).any() else 1.0


def _placed(clip: Clip, hips: Floats) -> Clip:
    """No sensor gives the floor. It is where the feet come down to, and always under them if the hips are fixed."""
    feet = [SKELETON.index(name) for name in ("LeftFoot", "RightFoot")]
    lowest = clip.world_positions[:, feet, 1].min(axis=1) + hips[:, 1]
    floor = lowest
    if np.ptp(hips[:, 1]) > 0.02:
        floor = minimum_filter1d(lowest, round(_LONGEST_FLIGHT * clip.fps), mode="nearest")
        floor = np.minimum(gaussian_filter1d(floor, 0.3 * clip.fps, mode="nearest"), lowest)
    places = hips - hips[0] * [1, 0, 1]
    places[:, 1] += LEG.ankle_height - floor
    return clip.replace(translations=places)
