"""Bodies that are not people: a trotting dog under several namings, a spider and a snake."""

import numpy as np

from amble import Clip, Skeleton
from amble.motion import rotations as quat

# Hind leg, then front leg: three long segments and a paw each. {s} is a side's word and {S} its letter.
DOG_NAMES = {
    "rigify": ("thigh.{S} shin.{S} foot.{S} toe.{S}", "front_thigh.{S} front_shin.{S} front_foot.{S} front_toe.{S}"),
    "as a person": ("{s}UpLeg {s}Leg {s}Foot {s}Toe", "{s}Arm {s}ForeArm {s}Hand {s}Finger"),
    "numbered": (
        "BackLeg1_{S} BackLeg2_{S} BackLeg3_{S} BackPaw_{S}",
        "FrontLeg1_{S} FrontLeg2_{S} FrontLeg3_{S} FrontPaw_{S}",
    ),
    "initials": ("Upper.H{S} Lower.H{S} Hock.H{S} Paw.H{S}", "Upper.F{S} Lower.F{S} Wrist.F{S} Paw.F{S}"),
    "nameless": ("a b c d", "e f g h"),
}
_HIND = [(0, -0.19, 0.07), (0, -0.17, -0.13), (0, -0.13, 0.03)]
_FRONT = [(0, -0.18, -0.06), (0, -0.22, 0.02), (0, -0.09, 0.02)]
DOG_SPEED = 0.8


def dog(naming="rigify", *, size=1.0, back=0.2, frames=90):
    """A dog that trots along +Z with its planted paws still, and its legs' joints by name."""
    names = ["Hips", "Spine", "Spine1", "Neck", "Head", "Tail", "Tail1", "Tail2"]
    parents = [-1, 0, 1, 2, 3, 0, 5, 6]
    offsets = [(0, 0.55, 0), (0, 0, back), (0, 0, back), (0, 0.05, 0.1), (0, 0.1, 0.1), *[(0, 0.02, -0.11)] * 3]
    legs = {}
    for end, parent, patterns, bones in zip(("hind", "front"), (0, 2), DOG_NAMES[naming], (_HIND, _FRONT), strict=True):
        for side, sign in (("right", -1), ("left", 1)):
            first = len(names)
            legs[f"{end}_{side}"] = tuple(range(first, first + 4))
            names += patterns.format(s=side.title(), S=side[0].upper()).split()
            parents += [parent, first, first + 1, first + 2]
            offsets += [(0.07 * sign, -0.04, 0), *bones]
    if naming == "nameless":
        names = [f"joint{joint}" for joint in range(len(names))]
    skeleton = Skeleton(names, parents, np.array(offsets) * size)
    time = np.arange(frames) / 30
    rotations = quat.identity(frames, len(names))
    for name, joints in legs.items():
        phase = (time / 0.6 + (name in ("front_left", "hind_right")) / 2) % 1
        swing = np.clip(2 * phase - 1, 0, 1)
        ahead = 0.6 * DOG_SPEED * (0.25 - phase + swing**2 * (3 - 2 * swing))
        bones = np.array(_HIND if "hind" in name else _FRONT)
        rotations[:, joints[:3]] = _reach(bones, ahead, 0.06 + 0.05 * np.sin(np.pi * swing))
    rotations[:, 5] = quat.from_heading(0.4 * np.sin(7 * time))
    hips = np.column_stack([0 * time, 0.49 + 0 * time, DOG_SPEED * time]) * size
    return Clip(skeleton, rotations, hips, fps=30, name="trot"), legs


def _reach(bones, ahead, lift):
    """Pitches of three bones that move the end of the second by this much, and keep the third's direction."""
    upper, lower = (complex(bone[1], bone[2]) for bone in bones[:2])
    goal = upper + lower + lift + 1j * ahead
    fold = np.sign(np.angle(lower / upper)) * np.arccos(
        (np.abs(goal) ** 2 - abs(upper) ** 2 - abs(lower) ** 2) / (2 * abs(upper) * abs(lower))
    ) - np.angle(lower / upper)
    top = np.angle(goal / (upper + lower * np.exp(1j * fold)))
    return quat.from_rotation_vector(np.stack([top, fold, -top - fold], axis=1)[..., None] * [1, 0, 0])


def spider():
    """Eight equal, nameless legs on one body, and each joint's partner."""
    parents, offsets, mirror = [-1, 0, 0], [(0, 0.2, 0), (0, 0, 0.12), (0, 0.02, -0.25)], [0, 1, 2]
    for sign in (1, -1):
        for angle in np.radians([35, 70, 110, 145]):
            out, first = np.array([sign * np.sin(angle), 0, np.cos(angle)]), len(parents)
            parents += [0, first, first + 1]
            offsets += [0.08 * out, 0.25 * out + (0, 0.12, 0), 0.15 * out - (0, 0.32, 0)]
            mirror += range(first + 12 * sign, first + 12 * sign + 3)
    skeleton = Skeleton([f"n{joint}" for joint in range(len(parents))], parents, offsets)
    return Clip(skeleton, quat.identity(1, len(parents)), fps=30), np.array(mirror)


def snake(length=0.2):
    skeleton = Skeleton([f"segment{joint}" for joint in range(9)], range(-1, 8), [(0, 0, -length)] * 9)
    time = np.arange(60) / 30
    travel = np.column_stack([0 * time, 0 * time, 2 * length * time])
    return Clip(skeleton, quat.from_heading(0.3 * np.sin(4 * time[:, None] - np.arange(9))), travel, fps=30)
