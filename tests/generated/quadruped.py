"""A generated dog, 0.65 m at the shoulder, that steps as the built-in actor does.

`quadruped_takes()` gives stand, walk, turn and trot. Contacts are in the order of `LEGS`.
"""

from functools import cache

import numpy as np

from amble.generated.curves import FPS, ease, smoothed, turned, vectors
from amble.generated.footsteps import Gait, walk_foot
from amble.generated.legs import LegShape, leg_rotations, needed_drop
from amble.generated.route import Move, follow
from amble.generated.take import record
from amble.motion import rotations as quat
from amble.motion.clip import Clip
from amble.motion.skeleton import Skeleton

FRONT = LegShape(thigh=0.24, shin=0.26, ankle_height=0.07, toe_height=0.02, foot=0.04, heel=0.0, knee_forward=False)
HIND = LegShape(thigh=0.24, shin=0.24, ankle_height=0.12, toe_height=0.02, foot=0.05, heel=0.0)
HIP_HEIGHT = 0.59

# Name: shape, the joint that it hangs from, its side, and its phase in a walk and in a trot.
LEGS = {
    "FrontLeft": (FRONT, "Chest", 1, 0.25, 0.5),
    "FrontRight": (FRONT, "Chest", -1, 0.75, 1.0),
    "HindLeft": (HIND, "Hips", 1, 0.0, 0.0),
    "HindRight": (HIND, "Hips", -1, 0.5, 0.5),
}
_TRUNK = [
    ("Hips", None, (0, HIP_HEIGHT, 0)),
    ("Spine", "Hips", (0, 0.0, 0.28)),
    ("Chest", "Spine", (0, -0.02, 0.28)),
    ("Neck", "Chest", (0, 0.05, 0.08)),
    ("Head", "Neck", (0, 0.14, 0.13)),
    ("Tail1", "Hips", (0, 0.04, -0.1)),
    ("Tail2", "Tail1", (0, 0.02, -0.13)),
    ("Tail3", "Tail2", (0, 0.05, -0.11)),
]
_SCRIPTS = {
    "stand": [Move(4.0)],
    "walk": [Move(1.0), Move(3.0, 0.5), Move(4.0, 0.9), Move(2.0)],
    "turn": [Move(1.0), *(Move(2.5, 0.9, turn=turn) for turn in (0, 25, 55, -40, -70)), Move(3.0, turn=40), Move(2.0)],
    "trot": [Move(1.0), Move(1.5, 0.9), *(Move(2.5, 2.0, turn=turn) for turn in (0, 40, -70)), Move(2.5)],
}


def _skeleton():
    joints = list(_TRUNK)
    for leg, (shape, parent, side, *_) in LEGS.items():
        names = [leg + part for part in ("UpperLeg", "LowerLeg", "Foot", "Toe")]
        joints += zip(names, [parent, *names], [(0.08 * side, -0.03, 0), *shape.offsets], strict=False)
    names, parents, offsets = zip(*joints, strict=True)
    ends = {"Head": (0, -0.04, 0.22), "Tail3": (0, 0.06, -0.08)} | {f"{leg}Toe": (0, 0, 0.03) for leg in LEGS}
    tips = [ends.get(name, (0, 0, 0)) for name in names]
    return Skeleton(names, [names.index(parent) if parent else -1 for parent in parents], offsets, tips=tips)


SKELETON = _skeleton()


@cache
def quadruped_takes():
    return tuple(_take(name, follow(script)) for name, script in _SCRIPTS.items())


def quadruped_clips():
    return [take.clip for take in quadruped_takes()]


def _take(name, route):
    feet = [walk_foot(route, _gait(route, *leg), roll=0.7) for leg in LEGS.values()]
    bend, wag = 0.15 * route.turn_rate, 0.3 * np.sin(7 * route.times)
    nod = 0.03 * np.sin(2 * route.times) + 0.1 * smoothed(feet[0].freedom + feet[1].freedom, 0.3)
    world = quat.identity(len(route.times), len(SKELETON))
    yaws = [0 * bend, 0.5 * bend, bend, 2 * bend, 3 * bend, wag, 1.6 * wag, 2 * wag]
    for joint, yaw in enumerate(yaws):
        world[:, joint] = turned(yaw=route.heading + yaw, pitch=nod * (SKELETON.names[joint] in ("Neck", "Head")))
    hips = route.place(vectors(y=HIP_HEIGHT))
    trunk = Clip(SKELETON, SKELETON.to_local_rotations(world), hips, fps=FPS).world_positions
    tops = [SKELETON.index(f"{leg}UpperLeg") for leg in LEGS]
    shapes = [shape for shape, *_ in LEGS.values()]
    drop = vectors(y=needed_drop(shapes, [trunk[:, top] for top in tops], feet, route.running))
    for top, shape, foot in zip(tops, shapes, feet, strict=True):
        world[:, top : top + 4] = leg_rotations(shape, trunk[:, top] - drop, foot, route.heading)
    clip = Clip(SKELETON, quat.unrolled(SKELETON.to_local_rotations(world)), hips - drop, fps=FPS, name=name)
    return record(clip, ["idle" if name == "stand" else name], route, feet)


def _gait(route, shape, parent, side, walk_phase, trot_phase):
    trot = smoothed(ease((route.pace - 1.0) / 0.6), 1.0)
    home = vectors(x=0.08 * side, z=shape.foot + (0.56 if parent == "Chest" else -0.04))
    return Gait(
        cadence=np.interp(route.pace, [0, 0.9, 2.0], [1.2, 1.55, 2.5]),
        duty=0.66 - 0.22 * trot,
        phase=walk_phase + (trot_phase - walk_phase) * trot,
        underfoot=np.full_like(trot, 0.5),
        clearance=0.045 + 0.04 * trot,
        home=np.tile(home, (len(trot), 1)),
    )
