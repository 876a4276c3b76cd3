"""The generated actor's skeleton, 1.76 m tall in a T-pose, and the dials that pose it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from amble.generated.curves import FPS, turned, vectors
from amble.generated.footsteps import Foot
from amble.generated.legs import LegShape, leg_rotations, needed_drop
from amble.generated.route import Route
from amble.motion import rotations as quat
from amble.motion.arrays import Floats
from amble.motion.clip import Clip
from amble.motion.skeleton import Skeleton

LEG = LegShape(thigh=0.43, shin=0.42, ankle_height=0.08, toe_height=0.02, foot=0.135, heel=0.05)
SIDES = {"Left": 1.0, "Right": -1.0}
HIP_HEIGHT = 0.98

_TRUNK = {"Hips": HIP_HEIGHT, "Spine": 0.1, "Spine1": 0.12, "Spine2": 0.12, "Neck": 0.17, "Head": 0.08}
_ARM = {"Shoulder": (0.04, 0.115, 0), "Arm": (0.145, 0, 0), "ForeArm": (0.29, 0, 0), "Hand": (0.255, 0, 0)}
_LEG = dict(zip(("UpLeg", "Leg", "Foot", "ToeBase"), [(0.09, -0.05, 0), *LEG.offsets], strict=True))


def _build_skeleton() -> Skeleton:
    names, parents = list(_TRUNK), list(range(-1, len(_TRUNK) - 1))
    offsets = [vectors(y=height) for height in _TRUNK.values()]
    tips = {"Head": (0.0, 0.19, 0.0)}
    for limb, socket in ((_ARM, "Spine2"), (_LEG, "Hips")):
        for side, sign in SIDES.items():
            parents += [names.index(socket), *range(len(names), len(names) + len(limb) - 1)]
            names += [side + part for part in limb]
            offsets += [np.multiply(offset, (sign, 1, 1)) for offset in limb.values()]
            tips |= {f"{side}Hand": (0.17 * sign, 0.0, 0.0), f"{side}ToeBase": (0.0, 0.0, 0.065)}
    return Skeleton(names, parents, offsets, tips=[tips.get(name, (0, 0, 0)) for name in names])


SKELETON = _build_skeleton()


@dataclass(eq=False)
class Angles:
    """Radians per frame, relative to the heading: to the left, forward and to the right."""

    yaw: Floats
    pitch: Floats
    roll: Floats

    def rotation(self, heading: Floats) -> Floats:
        return turned(yaw=heading + self.yaw, pitch=self.pitch, roll=self.roll)


@dataclass(eq=False)
class Arm:
    """Radians per frame from hanging straight down. They mean the same on either side."""

    forward: Floats
    outward: Floats
    inward_twist: Floats
    elbow: Floats
    wrist: Floats


@dataclass(eq=False)
class Performance:
    """Everything that the actor does in one clip. Pairs are left, right."""

    route: Route
    feet: Sequence[Foot]
    shift: Floats
    """(frames, 3) of the hips from where they are when the legs are straight, relative to the root."""
    pelvis: Angles
    chest: Angles
    head: Angles
    arms: Sequence[Arm]


def pose(performance: Performance, name: str) -> Clip:
    route = performance.route
    pelvis = performance.pelvis.rotation(route.heading)
    chest = performance.chest.rotation(route.heading)
    head = performance.head.rotation(route.heading)
    world = quat.identity(len(pelvis), len(SKELETON))
    spine = [quat.slerp(pelvis, chest, part) for part in (0.3, 0.7)]
    world[:, : len(_TRUNK)] = np.stack([pelvis, *spine, chest, quat.slerp(chest, head, 0.5), head], axis=1)

    hips = route.place(performance.shift + vectors(y=HIP_HEIGHT))
    thighs = [SKELETON.index(f"{side}UpLeg") for side in SIDES]
    sockets = [hips + quat.rotate(pelvis, SKELETON.offsets[thigh]) for thigh in thighs]
    drop = vectors(y=needed_drop([LEG, LEG], sockets, performance.feet, route.running))
    for thigh, socket, foot in zip(thighs, sockets, performance.feet, strict=True):
        world[:, thigh : thigh + len(_LEG)] = leg_rotations(LEG, socket - drop, foot, route.heading)

    for (side, sign), arm in zip(SIDES.items(), performance.arms, strict=True):
        shoulder = SKELETON.index(f"{side}Shoulder")
        mirrored = _arm_rotations(arm) * np.array([1, sign, sign, 1])
        world[:, shoulder : shoulder + len(_ARM)] = quat.multiply(chest[:, None], mirrored)
    return Clip(SKELETON, quat.unrolled(SKELETON.to_local_rotations(world)), hips - drop, fps=FPS, name=name)


def _arm_rotations(arm: Arm) -> Floats:
    """(frames, 4, 4) a left shoulder, upper arm, forearm and hand, relative to the chest."""
    raised = np.hypot(arm.forward, arm.outward)
    shoulder = turned(yaw=-0.14 * arm.forward, roll=0.06 * raised**2 - 0.08)
    upper = quat.multiply(turned(pitch=-arm.forward, roll=arm.outward - np.pi / 2), turned(pitch=arm.inward_twist))
    forearm = quat.multiply(upper, turned(yaw=-arm.elbow))
    return np.stack([shoulder, upper, forearm, quat.multiply(forearm, turned(yaw=-arm.wrist, roll=-0.12))], axis=1)
