"""Legs that reach their feet. In the bind pose a leg hangs straight down and its foot points along +Z."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from amble.generated.curves import envelope, rate, turned, vectors
from amble.generated.footsteps import Foot
from amble.motion import rotations as quat
from amble.motion.arrays import Floats

_LONGEST_REACH = 0.997


@dataclass(frozen=True)
class LegShape:
    """Lengths in metres."""

    thigh: float
    shin: float
    ankle_height: float
    toe_height: float
    foot: float
    """Along the floor, from the ankle to the toe joint."""
    heel: float
    """Along the floor, from the heel to the ankle."""
    knee_forward: bool = True

    @property
    def offsets(self) -> list[tuple[float, float, float]]:
        """Of the knee, the ankle and the toe."""
        return [(0, -self.thigh, 0), (0, -self.shin, 0), (0, self.toe_height - self.ankle_height, self.foot)]


def ankle_position(shape: LegShape, foot: Foot) -> Floats:
    heel_to_toe = vectors(y=shape.toe_height, z=shape.foot + shape.heel)
    heel = foot.sole - quat.rotate(quat.from_heading(foot.yaw), vectors(z=shape.foot + shape.heel))
    toe = heel + quat.rotate(turned(yaw=foot.yaw, pitch=-foot.toe_up), heel_to_toe)
    return toe - quat.rotate(_foot_rotation(foot), np.array(shape.offsets[2]))


def needed_drop(shapes: Sequence[LegShape], sockets: Sequence[Floats], feet: Sequence[Foot], running: Floats) -> Floats:
    """A smooth lowering of the body that keeps every ankle within reach of its hip socket."""
    drop = np.zeros(len(sockets[0]))
    for shape, socket, foot in zip(shapes, sockets, feet, strict=True):
        leg = socket - ankle_position(shape, foot)
        reach = _safe_reach(shape.thigh + shape.shin, np.linalg.norm(leg, axis=-1), 60 + 52 * running)
        drop = np.maximum(drop, leg[:, 1] - np.sqrt(np.maximum(reach**2 - leg[:, 0] ** 2 - leg[:, 2] ** 2, 0)))
    # A walker dips at each stride's widest. A runner is then in the air, so stays low throughout instead.
    return envelope(drop, 0.17) * (1 - running) + envelope(drop, 0.45) * running


def _safe_reach(length: float, span: Floats, knee_acceleration: Floats) -> Floats:
    """A nearly straight leg magnifies any change of its span at the knee, so a leg that recoils fast stays bent."""
    recoil = np.maximum(-rate(rate(span)), 0)
    knee_offset = np.minimum(length / 4 * recoil / knee_acceleration, length / 6)
    return np.asarray(np.minimum(np.sqrt(length**2 - 4 * knee_offset**2), _LONGEST_REACH * length))


def leg_rotations(shape: LegShape, socket: Floats, foot: Foot, heading: Floats) -> Floats:
    """Two-bone IK: (frames, 4, 4) world rotations of the thigh, shin, foot and toe."""
    to_socket = socket - ankle_position(shape, foot)
    span = np.linalg.norm(to_socket, axis=-1)
    facing = quat.from_heading(0.3 * heading + 0.7 * foot.yaw)
    straight = quat.multiply(quat.between(vectors(y=1.0), to_socket), facing)

    def bone(length: float, other: float, way: float) -> Floats:
        angle = np.arccos(np.clip((length**2 + span**2 - other**2) / (2 * length * span), -1, 1))
        return quat.multiply(straight, turned(pitch=angle * (way if shape.knee_forward else -way)))

    # The toes lie flat on the floor, and line up with the foot as it leaves.
    lifted = np.tanh((foot.sole[:, 1] - foot.level) / 0.11)
    toes = turned(yaw=foot.yaw, pitch=foot.heel_up * lifted - foot.toe_up - foot.slope)
    return np.stack(
        [bone(shape.thigh, shape.shin, -1), bone(shape.shin, shape.thigh, 1), _foot_rotation(foot), toes], 1
    )


def _foot_rotation(foot: Foot) -> Floats:
    return turned(yaw=foot.yaw, pitch=foot.heel_up - foot.toe_up - foot.slope)
