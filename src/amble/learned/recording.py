"""The queries that the exact character makes when it is steered at random: what a projector will be asked."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from amble.analysis.contacts import body_size
from amble.learned.combinations import Combinations
from amble.learned.scenarios import Scenario, scenarios_for
from amble.model.database import PoseFlag
from amble.model.model import Model, database_of, loaded_model
from amble.motion.arrays import Floats, Integers
from amble.native import playing
from amble.playing.crowd import Crowd, native_crowd
from amble.playing.path import Path

_STEP, _STEPS_PER_LOOK = 1 / 30, 4
_SECONDS_PER_TAGS = 6.0


@dataclass(frozen=True)
class Recording:
    queries: Floats
    """(n, features), normalised but not weighted."""
    combinations: Integers
    stopping: Integers
    """1 where the character was asked to stand."""
    frames: Integers
    """The stored frame that then played, mirrored or not."""


class Searches(NamedTuple):
    """Each member's last."""

    queries: Floats
    counts: Integers
    """How many it has made."""
    winners: Integers


def record_queries(model: Model, combinations: Combinations, count: int, seed: int) -> Recording:
    """About `count` queries, from sticks, strafing and paths, under every combination of tags and in every scenario."""
    members, random = int(np.clip(count // 100, 16, 256)), np.random.default_rng(seed % 2**64)
    usable = np.flatnonzero(~database_of(model).flagged(PoseFlag.DO_NOT_USE))
    scenarios = scenarios_for(model, usable, members, random)
    drivers = [_RandomDriver(model, combinations, members, random) for _ in scenarios]
    rows = [row for pair in zip(scenarios, drivers, strict=True) for row in _play(*pair, count // len(scenarios))]
    return Recording(*map(np.concatenate, zip(*rows, strict=True)))


def _play(
    scenario: Scenario, driver: "_RandomDriver", count: int
) -> Iterator[tuple[Floats, Integers, Integers, Integers]]:
    crowd, seconds = scenario.crowd, _STEP * _STEPS_PER_LOOK
    pose = crowd.step(0)
    earlier = last_searches(crowd).counts
    while count > 0:
        steering, goals = driver.next_goals(seconds, scenario.seconds_per_goal), scenario.go_on(seconds, pose)
        for _ in range(_STEPS_PER_LOOK):
            crowd.step(_STEP, **steering, goals=goals, out=pose)
        queries, counts, winners = last_searches(crowd)
        new, earlier = counts > earlier, counts
        stopping = (driver.speeds[new] == 0).astype(np.int64)
        yield queries[new], driver.combinations[new], stopping, winners[new] % len(database_of(crowd.model))
        count -= max(int(new.sum()), 1)


def last_searches(crowd: Crowd) -> Searches:
    """Many times faster than by `Crowd.status`."""
    queries = np.empty((len(crowd), loaded_model(crowd.model).info.features), np.float32)
    report, inspect, searches = playing.Report(), playing.calls().inspect, []
    start, stride = queries.ctypes.data, queries.strides[0]
    for member in range(len(crowd)):
        report.query = start + member * stride
        inspect(native_crowd(crowd).handle, member, report)
        searches.append((report.searches, report.winner))
    return Searches(queries, *np.array(searches).T)


class _RandomDriver:
    def __init__(self, model: Model, combinations: Combinations, members: int, random: np.random.Generator) -> None:
        self._random = random
        self._names, self._shares = combinations.names, combinations.shares
        self._size = body_size(model.skeleton, database_of(model).rig)
        speeds = np.linalg.norm(database_of(model).root_motion()[:, :2], axis=1)
        deciles = np.linspace(0.05, 0.99, 10)
        self._usual_speeds = np.array(
            [np.quantile(speeds[combinations.poses_of(name).any(0)], deciles) for name in self._names]
        )
        self._paths = [self._random_loop() if member % 4 == 0 else None for member in range(members)]
        self.combinations = self._random.choice(len(self._names), members, p=self._shares)
        self.speeds, self._headings, self._turn_rates, self._facings, self._strafes = np.zeros((5, members))

    def next_goals(self, seconds: float, seconds_per_goal: float) -> dict[str, Any]:
        members = len(self.speeds)
        switching = self._random.random(members) < seconds / _SECONDS_PER_TAGS
        self.combinations[switching] = self._random.choice(len(self._names), switching.sum(), p=self._shares)
        for member in np.flatnonzero(self._random.random(members) < seconds / seconds_per_goal):
            self._change_goal(int(member))
        self._headings += seconds * self._turn_rates
        return {
            "velocity": _directions(self._headings) * self.speeds[:, None],
            "facing": _directions(self._facings) * self._strafes[:, None],
            "path": self._paths,
            "speed": self.speeds,
            "tags": [[name] if name else None for name in (self._names[index] for index in self.combinations)],
        }

    def _change_goal(self, member: int) -> None:
        random, usual = self._random, self._usual_speeds[self.combinations[member]]
        fastest = max(usual[-1], self._size)
        choices = (
            0,
            random.choice(usual) * random.uniform(0.8, 1.3),
            *(random.uniform(0.1, most) * fastest for most in (1.2, 4)),
        )
        self.speeds[member] = random.choice(choices, p=(0.2, 0.35, 0.41, 0.04))
        self._headings[member] += random.choice((random.uniform(-np.pi, np.pi), random.normal(0, 0.5)))
        self._turn_rates[member] = random.choice((0, random.normal(0, 1)))
        if random.random() < 0.4:
            self._strafes[member], self._facings[member] = random.random() < 0.3, random.uniform(-np.pi, np.pi)

    def _random_loop(self) -> Path:
        """A smooth closed curve with bends of many sizes."""
        turns = np.linspace(0, 2 * np.pi, 400, endpoint=False)[:, None, None] * np.arange(1, 5)[:, None]
        amplitudes = self._random.normal(0, 5 * self._size, (4, 2)) / np.arange(1, 5)[:, None]
        points = (amplitudes * np.sin(turns + self._random.uniform(0, 2 * np.pi, (4, 2)))).sum(axis=1)
        return Path(points - points[0], closed=True)


def _directions(headings: Floats) -> Floats:
    return np.column_stack([np.sin(headings), np.cos(headings)])
