"""Driving a model that has just been baked: it stands, sets off, turns and stops, at each gait of each tag."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from amble.baking.judging.labels import Labels
from amble.baking.names import OPT_IN_TAGS, pace_from_name
from amble.baking.preparing import RATE, PreparedClip
from amble.baking.target import Target
from amble.model.database import NEVER_JUMPED_TO, Database, PoseFlag
from amble.model.model import Model, model_from
from amble.motion.arrays import Floats, Integers
from amble.playing.crowd import Crowd
from amble.playing.pose import CrowdPose

_STEP_SECONDS = 1 / 30
_LEGS_OF_THE_COURSE = ((1.0, (0.0, 0.0)), (3.0, (0.0, 1.0)), (3.0, (1.0, 0.0)), (2.5, (0.0, 0.0)))
"""Seconds and heading of each: standing, straight on, a right angle, and a stop."""
_SWEEP = np.geomspace(0.25, 1.6, 9)
"""From a share of the slowest gait's speed to a multiple of the fastest's."""
_NEAR = 0.15
_RUNNING_SPEED = 2.4
"""Leg lengths a second."""


@dataclass(frozen=True)
class Gait:
    """A way of going forward that the clips promise."""

    tag: str | None
    name: str
    speed: float
    clip: int | None
    """The loop that it is. In capture it is a speed that many clips share."""


@dataclass(frozen=True)
class Result:
    gait: Gait
    clip: int
    """The one that played most."""
    reached: float
    turns: bool
    stops: bool
    span: tuple[float, float] | None = None
    """The lowest and highest asked speeds that it met with this gait."""

    @property
    def moves(self) -> bool:
        return self.reached > 0.6 * self.gait.speed


def promised_gaits(clips: Sequence[PreparedClip], labels: Labels, target: Target) -> list[Gait]:
    """The idle, and then the gaits of untagged steering and of each tag, slowest first."""
    gaits = [Gait(None, "idle", 0.0, None)]
    for tag in (None, *sorted({tag for own in labels.tags for tag in own})):
        loops, speeds = [], [np.zeros(0)]
        for index, clip in enumerate(clips):
            frames = labels.steered(index, tag) & (labels.flags[index] & PoseFlag.STILL == 0)
            if (labels.flags[index][frames] & NEVER_JUMPED_TO != 0).all():
                continue
            sideways, forward = clip.root_motion[frames, :2].T
            if clip.verdict is None:
                speeds.append(forward[(forward > 0.4 * target.leg_length) & (np.abs(sideways) < 0.5 * forward)])
            elif clip.verdict.use == "locomotion" and frames.any() and abs(sideways.mean()) < 0.5 * forward.mean():
                loops.append((float(np.hypot(sideways.mean(), forward.mean())), index))
        running = _RUNNING_SPEED * target.leg_length
        for speed, index in sorted(loops):
            by_order = "walk" if speed < running or ((speed, index) == min(loops) and len(loops) > 1) else "run"
            gaits.append(Gait(tag, pace_from_name(clips[index].name) or by_order, speed, index))
        captured = np.concatenate(speeds)
        # Under a tag for a deed, such as a jump or a fall, the body travels but cannot be steered.
        if not loops and (tag is None or tag in ("crouch", "aim", "armed", "carry") or tag not in OPT_IN_TAGS):
            parts = {"walk": captured[captured < running], "run": captured[captured >= running]}
            enough = {name: part for name, part in parts.items() if len(part) > max(0.5 * RATE, 0.1 * len(captured))}
            gaits += [Gait(tag, name, float(np.median(part)), None) for name, part in enough.items()]
    return gaits


def drive(database: Database, gaits: Sequence[Gait]) -> list[Result]:
    plain = [gait.speed for gait in gaits if gait.tag is None and gait.speed]
    sweep = np.geomspace(_SWEEP[0] * min(plain), _SWEEP[-1] * max(plain), len(_SWEEP)) if plain else np.zeros(0)
    speeds = np.array([*(gait.speed for gait in gaits), *sweep])
    tags = [*(gait.tag for gait in gaits), *[None] * len(sweep)]
    (_, standing), (ahead, played), (aside, _), (resting, _) = _run_course(model_from(database), speeds, tags)
    # The runtime carries a character whose poses go nowhere, but to glide is not to walk.
    travels = [np.abs(database.root_motion(clip.frames)[:, :2]).max() > 1e-3 for clip in database.clips]
    reached = ahead[:, 1] * np.take(travels, played)
    met = np.abs(reached - speeds) <= _NEAR * speeds
    results = []
    for row, gait in enumerate(gaits):
        span = None
        if gait.tag is None and gait.speed:
            nearest = np.abs(np.log(sweep[:, None] / plain)).argmin(axis=1) == plain.index(gait.speed)
            own = nearest if gait.clip is None else played[len(gaits) :] == gait.clip
            asked = [*sweep[own & met[len(gaits) :]], *[gait.speed] * bool(met[row])]
            span = (float(min(asked)), float(max(asked))) if asked else None
        turns = not gait.speed or aside[row, 0] > 0.9 * np.linalg.norm(aside[row]) > 0
        stops = np.linalg.norm(resting[row]) <= 0.1 * max(gait.speed, *plain, 0.1)
        clip = int((played if gait.speed else standing)[row])
        results.append(Result(gait, clip, max(float(reached[row]), 0.0), bool(turns), bool(stops), span))
    return results


def _run_course(model: Model, speeds: Floats, tags: list[str | None]) -> list[tuple[Floats, Integers]]:
    """For the second half of each leg of the course: each member's (2,) mean velocity, and its most played clip."""
    crowd = Crowd(model, len(speeds))
    legs: list[tuple[Floats, Integers]] = []
    pose = CrowdPose(root_position=np.zeros((len(speeds), 3)), clip=np.zeros(len(speeds), np.int32))
    for seconds, heading in _LEGS_OF_THE_COURSE:
        places, clips, velocity = [], [], np.outer(speeds, heading)
        for _ in range(round(seconds / _STEP_SECONDS)):
            crowd.step(_STEP_SECONDS, velocity, tags=tags, out=pose)
            places.append(pose.root_position[:, ::2].copy())
            clips.append(pose.clip.copy())
        half = len(places) // 2 if any(heading) else 3 * len(places) // 4
        mean = (places[-1] - places[half]) / ((len(places) - 1 - half) * _STEP_SECONDS)
        legs.append((mean, np.array([np.bincount(own).argmax() for own in np.transpose(clips[half:])])))
    return legs
