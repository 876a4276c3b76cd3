"""The columns that the runtime's features have (runtime/src/gestures/features.h), and what each is worth."""

import numpy as np

from amble.gestures.schema import Limb
from amble.motion.arrays import Mask

_UP, _DOWN, _STILL = (0, 1, 0), (0, -1, 0), (0, 0, 0)
_ARMS: tuple[Limb, ...] = ("left_arm", "right_arm")
_LEGS: tuple[Limb, ...] = ("legs",)


def _bone(weight: float) -> tuple[float, ...]:
    # People differ most in how far their limbs stray sideways.
    return weight / 4, weight, weight


# The limbs that it needs, its weights, its values in a body that stands at ease, and whether it is a speed.
_TABLE: list[tuple[tuple[Limb, ...], tuple[float, ...], tuple[float, ...], bool]] = [
    (("torso",), _bone(8), _UP, False),
    (("head",), (0.15, 0.15, 0.15), _UP, False),
    *(((arm,), _bone(0.5), _DOWN, False) for arm in _ARMS),  # upper arms
    *(((arm,), _bone(0.5), _DOWN, False) for arm in _ARMS),  # forearms
    *[(_LEGS, _bone(2), _DOWN, False)] * 2,  # thighs
    *[(_LEGS, _bone(0.15), _DOWN, False)] * 2,  # shins
    *(((arm,), _bone(0.5), _DOWN, False) for arm in _ARMS),  # hands
    *(((arm,), (1, 1, 1), _STILL, True) for arm in _ARMS),  # hand speeds
    *(((arm,), (0.5,), (1.95,), False) for arm in _ARMS),  # reaches
    (_ARMS, (1,), (0.8,), False),  # the gap between the hands
    (("legs", "torso"), (32,), (2.6,), False),  # height
    (_LEGS, (12,), (0,), True),  # rise
]

WEIGHTS = np.concatenate([weights for _, weights, _, _ in _TABLE]).astype(np.float64)
AT_EASE = np.concatenate([values for _, _, values, _ in _TABLE]).astype(np.float64)
IS_SPEED: Mask = np.array([speed for _, weights, _, speed in _TABLE for _ in weights])


def needing(limbs: tuple[Limb, ...]) -> Mask:
    """The columns that depend on any of these limbs."""
    return np.array([bool(set(needs) & set(limbs)) for needs, weights, _, _ in _TABLE for _ in weights])
