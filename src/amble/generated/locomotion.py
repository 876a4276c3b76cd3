"""How a person stands, walks and runs along a route. The feet are planned first, and the body answers them."""

from collections.abc import Sequence

import numpy as np

from amble.generated.curves import GRAVITY, ease, envelope, smoothed, soft_limit, vectors
from amble.generated.footsteps import Foot, Gait, keep_apart, support, walk_foot
from amble.generated.humanoid import LEG, SIDES, Angles, Arm, Performance
from amble.generated.route import Route
from amble.motion.arrays import Floats

# By pace in m/s.
_PACES = (0.0, 0.5, 1.2, 1.8, 2.4, 3.0, 4.0)
_CADENCE = (0.85, 0.76, 0.97, 1.17, 1.35, 1.42, 1.5)
_DUTY = (0.66, 0.66, 0.62, 0.59, 0.38, 0.32, 0.26)
_CLEARANCE = (0.04, 0.04, 0.05, 0.055, 0.14, 0.21, 0.3)
_ARM_SWING = (0.5, 0.5, 0.5, 0.56, 0.66, 0.7, 0.76)
"""Radians at the shoulder for each metre between the feet."""
_BREATH_SECONDS = 4.0


def locomote(route: Route, *, crouch: float = 0.0) -> Performance:
    """`crouch` goes from 0, upright, to 1."""
    running = route.running
    lean = soft_limit(smoothed(route.local_acceleration, 0.3) / GRAVITY, 0.42)
    feet = [walk_foot(route, _gait(route, sign, lean, crouch)) for sign in SIDES.values()]
    keep_apart(route, feet[0], feet[1], gap=0.14)
    stride, weight = _stride(route, feet), smoothed(feet[0].down * 1.0 - feet[1].down, 0.45)
    breath = np.sin(2 * np.pi * route.times / _BREATH_SECONDS)
    resting = 1 - ease(route.pace / 0.4)

    # A runner sinks on each foot and rises in flight. A walker's dip comes from the reach of the legs alone.
    load = smoothed(support(feet), 0.3) - smoothed(support(feet), 0.8)
    height = -0.004 - running * (0.04 + 0.075 * load) - 0.27 * crouch
    sway = weight * np.interp(route.pace, [0.5, 1.8, 2.4], [0.032, 0.018, 0.01])
    shift = vectors(x=sway, y=height, z=0.025 * resting - 0.1 * crouch)

    bow = 0.025 * route.local_velocity[:, 2] + 0.07 * running + 0.6 * lean[:, 2]
    bank, look = -lean[:, 0], soft_limit(route.turn_rate, 3.0)
    return Performance(
        route,
        feet,
        shift,
        pelvis=Angles(-0.17 * stride, 0.7 * bow + 0.35 * crouch, 0.75 * bank + 0.055 * weight),
        chest=Angles(
            (0.1 + 0.14 * running) * stride + 0.08 * look,
            0.02 + bow + 0.04 * running * load - 0.012 * breath + 0.65 * crouch,
            0.8 * bank - 0.02 * weight,
        ),
        head=Angles(0.02 * stride + 0.2 * look, 0.03 + 0.4 * bow + 0.006 * breath + 0.15 * crouch, 0.4 * bank),
        arms=[_arm(route, -sign * stride, breath, crouch) for sign in SIDES.values()],
    )


def _gait(route: Route, sign: float, lean: Floats, crouch: float) -> Gait:
    sideways, forward = envelope(np.abs(route.local_velocity[:, 0]), 0.6), smoothed(route.local_velocity[:, 2], 0.5)
    spin = envelope(np.abs(route.turn_rate), 0.4) * np.interp(route.pace, [1.0, 2.4], [1.0, 0.2])
    # Steps are shorter, and so quicker, sideways, backwards, in a crouch and when the body swerves.
    surge = smoothed(np.linalg.norm(lean, axis=-1), 0.8)
    hurry = 0.45 * sideways + 0.2 * np.maximum(-forward, 0) + 0.08 * spin + 0.22 * surge + 0.1 * crouch
    cadence = np.interp(route.pace, _PACES, _CADENCE) + hurry
    width = np.interp(route.pace, [0.0, 1.0, 3.0], [0.11, 0.08, 0.065]) + 0.04 * crouch
    width += np.hypot(0.27 * sideways / cadence, 0.01 * spin)
    return Gait(
        cadence=cadence,
        duty=smoothed(np.interp(route.pace, _PACES, _DUTY), 0.6),
        phase=np.full_like(cadence, 0.0 if sign > 0 else 0.5),
        underfoot=np.interp(forward, [-1.0, 0.0, 1.0, 1.8, 2.4], [0.58, 0.5, 0.38, 0.39, 0.26]),
        clearance=np.interp(smoothed(route.speed, 0.5), _PACES, _CLEARANCE),
        # The feet push from the side that the body accelerates away from.
        home=vectors(x=sign * width, z=LEG.foot) - 0.55 * lean,
        splay=0.1 * sign,
    )


def _stride(route: Route, feet: Sequence[Foot]) -> Floats:
    """How far the left leg is ahead of the right, in metres. Thighs, which the arms answer, lead their feet."""
    gap = smoothed(route.to_local(feet[0].sole - feet[1].sole)[:, 2], 0.3)
    return np.asarray(np.interp(route.times + 0.015 * route.pace, route.times, gap))


def _arm(route: Route, stride: Floats, breath: Floats, crouch: float) -> Arm:
    swing = stride * np.interp(route.pace, _PACES, _ARM_SWING) * (1 - 0.5 * crouch)
    # The forearm and hand trail the upper arm.
    late = np.interp(route.times - 0.05, route.times, swing)
    bent = smoothed(route.running, 0.6)
    return Arm(
        forward=swing - 0.04 - 0.03 * route.pace - 0.1 * bent + 0.65 * crouch,
        outward=0.13 + 0.008 * breath + 0.08 * bent + 0.2 * crouch,
        inward_twist=0.15 + bent * (0.12 + 0.25 * swing),
        elbow=0.22 + 0.12 * np.minimum(route.pace, 1.8) + 1.22 * bent + (0.6 - 0.2 * bent) * late + 0.95 * crouch,
        wrist=0.05 + 0.2 * late,
    )
