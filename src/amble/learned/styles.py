"""How well a character shows each of its tags, after a switch to it in mid-stride."""

from collections.abc import Callable
from typing import Any

import numpy as np

from amble.analysis.contacts import body_size
from amble.learned.combinations import Combinations
from amble.learned.real_poses import RealPoses
from amble.model.model import Model, database_of
from amble.motion.arrays import Floats
from amble.playing.crowd import Crowd
from amble.playing.driving import FPS
from amble.quality.courses import eight

_WALK = 1.2  # m/s for a human
_SECONDS_BEFORE, _SETTLING_SECONDS, _JUDGED_SECONDS = 2, 1, 6
_FRAMES_APART = 10
# Each take of a style switches this much later than the one before, and so at another moment of its stride.
_FRAMES_BETWEEN_TAKES = 25

Steering = Callable[[int, Floats], dict[str, Any]]
"""The goals of a step, from its number and each member's speed."""


class StyleTrial:
    """A style is a tag that steering can choose. Each is driven at the median speed of its poses."""

    def __init__(self, exact: Model) -> None:
        self._exact, self._database = exact, database_of(exact)
        self._size = body_size(exact.skeleton, self._database.rig)
        combinations = Combinations(self._database)
        speeds = np.linalg.norm(self._database.root_motion()[:, :2], axis=1)
        allowed = {tag: combinations.poses_of(tag).any(axis=0) for tag in exact.tags}
        self._speeds = {tag: float(np.median(speeds[frames])) for tag, frames in allowed.items() if frames.any()}
        self._real = RealPoses(self._database) if self._speeds else None

    def figures(self, model: Model, takes: int = 3, steering: Steering | None = None) -> dict[str, dict[str, float]]:
        """For each style: the `share` of poses whose nearest real pose has it, their mean `distance` from its own
        poses, and the `hand_swing`. Lengths are in metres. The course is the eight, unless `steering` gives another.
        """
        if not self._real:
            return {}
        figures, steering = {}, steering or self._along_the_eight()
        for style in self._speeds:
            local = self._play(model, style, takes, steering)
            judged = [part[::_FRAMES_APART].reshape(-1, *part.shape[2:]) for part in local]
            tagged = self._exact.tagged(style)
            figures[style] = {
                "share": float(tagged[self._real.nearest(judged[0], judged[1])[0]].mean()),
                "distance": float(self._real.nearest(judged[0], judged[1], tagged)[1].mean()),
                "hand_swing": self._hand_swing(*local),
            }
        return figures

    def hand_swings(self, model: Model, takes: int, steering: Steering) -> dict[str, float]:
        """That one of the `figures`, which is much the quickest."""
        return {style: self._hand_swing(*self._play(model, style, takes, steering)) for style in self._speeds}

    def _along_the_eight(self) -> Steering:
        path = eight(self._size)
        return lambda _, speeds: {"path": path, "speed": speeds}

    def _play(self, model: Model, style: str, takes: int, steering: Steering) -> tuple[Floats, Floats]:
        """Local rotations and translations, each (frames, takes, joints, ...)."""
        crowd, poses = Crowd(model, takes), []
        switches = _SECONDS_BEFORE * FPS + _FRAMES_BETWEEN_TAKES * np.arange(takes)
        judged = switches + np.arange(_SETTLING_SECONDS * FPS, (_SETTLING_SECONDS + _JUDGED_SECONDS) * FPS)[:, None]
        for step in range(judged.max() + 1):
            goals = steering(step, np.where(step < switches, _WALK * self._size, self._speeds[style]))
            poses.append(crowd.step(1 / FPS, **goals, tags=[None if step < switch else [style] for switch in switches]))
        rotations = np.array([pose.local_rotations for pose in poses])[judged, np.arange(takes)]
        return rotations, np.array([pose.local_translations for pose in poses])[judged, np.arange(takes)]

    def _hand_swing(self, rotations: Floats, translations: Floats) -> float:
        """The hands' RMS distance from their mean place about the hips. A body with no hands has none."""
        rig, joints = self._database.rig, self._database.skeleton.to_world(rotations, translations)[1]
        hands = [rig.roles[role] for role in ("left_hand", "right_hand") if role in rig.roles]
        spread = (joints[:, :, hands] - joints[:, :, [rig.hips]]).var(axis=0).sum(axis=-1)
        return float(np.sqrt(spread).mean()) if hands else 0.0
