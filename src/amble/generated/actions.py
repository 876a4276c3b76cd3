"""The generated actor's one-shot moves. Each begins and ends standing."""

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from amble.generated.curves import GRAVITY, keyed, pulse, smoothed
from amble.generated.humanoid import Performance
from amble.generated.locomotion import locomote
from amble.generated.route import Move, follow


def jump() -> Performance:
    """Straight up from both feet, on a true parabola."""
    body = _standing(2.0)
    times, leave, land = body.route.times, 0.75, 1.2
    speed = GRAVITY * (land - leave) / 2
    keys = [(0, 0, 0), (0.15, 0, 0), (0.54, -0.24, 0), (leave, 0, speed), (land, 0, -speed), (1.38, -0.2, 0)]
    seconds, heights, slopes = np.transpose([*keys, (1.85, 0, 0), (2.0, 0, 0)])
    height = CubicHermiteSpline(seconds, heights, slopes)(times)
    squat = smoothed(np.maximum(-height, 0), 0.2)
    body.shift[:, 1] += height
    body.shift[:, 2] -= 0.35 * squat
    body.pelvis.pitch += 1.8 * squat
    body.chest.pitch += 2.8 * squat
    body.head.pitch += 0.9 * squat
    air = 0.95 * smoothed(np.maximum(height, 0), 0.12)
    for foot in body.feet:
        foot.sole[:, 1] += air
        foot.down &= air == 0
        foot.heel_up += keyed(times, {0.58: 0, 0.8: 0.8, 1.12: 0.65, 1.34: 0})
    for arm in body.arms:
        arm.forward += keyed(times, {0.1: 0, 0.48: -0.7, 0.95: 1.9, 1.4: 0.7, 1.9: 0})
        arm.outward += keyed(times, {0.5: 0, 1.0: 0.25, 1.8: 0})
        arm.elbow += keyed(times, {0.45: 0, 0.85: 0.7, 1.4: 0.6, 1.9: 0})
    return body


def punch() -> Performance:
    """A right cross from a guard."""
    body = _standing(1.8)
    times = body.route.times
    guard = keyed(times, {0.05: 0, 0.5: 1, 1.2: 1, 1.75: 0})
    blow = pulse(times, 0.58, 0.82, 1.2)
    twist = keyed(times, {0.1: 0, 0.52: -0.4, 0.8: 0.65, 1.25: 0})
    body.shift[:, 1] -= 0.05 * guard
    body.shift[:, 2] += 0.05 * blow
    body.pelvis.yaw += 0.45 * twist
    body.chest.yaw += twist
    body.chest.pitch += 0.1 * guard + 0.12 * blow
    body.feet[1].heel_up += 0.4 * blow
    for arm in body.arms:
        arm.forward += 0.65 * guard
        arm.elbow += 1.9 * guard
        arm.inward_twist += 0.15 * guard
    right = body.arms[1]
    right.forward += 1.15 * blow
    right.outward += 0.4 * blow
    right.inward_twist += 0.8 * blow
    right.elbow -= 1.95 * blow
    return body


def wave() -> Performance:
    """With the right hand, three times."""
    body = _standing(3.0)
    times, right = body.route.times, body.arms[1]
    raised = keyed(times, {0.1: 0, 0.75: 1, 2.2: 1, 2.9: 0})
    waving = keyed(times, {0.5: 0, 0.85: 1, 2.1: 1, 2.4: 0})
    right.outward += 1.15 * raised
    right.forward += 0.35 * raised
    right.inward_twist -= 1.3 * raised
    right.elbow += 1.4 * keyed(times, {0.05: 0, 0.55: 1, 2.4: 1, 2.95: 0}) + 0.4 * waving * np.sin(12 * times)
    right.wrist += 0.3 * waving * np.sin(12 * times - 0.8)
    body.chest.roll -= 0.05 * raised
    body.head.roll += 0.08 * raised
    return body


def _standing(seconds: float) -> Performance:
    return locomote(follow([Move(seconds)]))
