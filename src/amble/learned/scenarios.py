"""What a steered crowd meets while its queries are recorded: something for each kind of channel that its model has."""

from contextlib import suppress

import numpy as np

from amble.analysis.contacts import body_size
from amble.analysis.root import turned
from amble.errors import AmbleError
from amble.model.database import Channel, Source, Space
from amble.model.model import Model, database_of
from amble.motion.arrays import Floats, Integers
from amble.playing.crowd import Crowd
from amble.playing.pose import AnyPose

# Lengths are for a human, and scale with the body.
_HILL_LENGTHS, _HILL_SLOPE, _RISERS, _ZONE = (2.5, 14.0), 0.1, (0.0, 0.0, 0.1, 0.15, 0.2), 6.0
_FARTHEST_PROP = 5.0
_SECONDS_PER_ERRAND, _SECONDS_PER_GOAL = 4.0, 3.0


class Scenario:
    """A level floor, and steering alone."""

    _needs_poses, _preset = False, "default"
    seconds_per_goal = 1.3
    """How long the steering keeps to one, on average."""

    def __init__(self, model: Model, members: int, random: np.random.Generator) -> None:
        self._random, self._size = random, body_size(model.skeleton, database_of(model).rig)
        seeds = random.integers(2**31) + np.arange(members)
        self.crowd = Crowd(model, members, selection_only=not self._needs_poses, seed=seeds, preset=self._preset)

    def go_on(self, seconds: float, pose: AnyPose) -> dict[str, Floats] | None:
        """Changes the scenario for the next `seconds`, and gives the channels' goals."""
        return None

    def _due(self, seconds: float, interval: float) -> Integers:
        return np.flatnonzero(self._random.random(len(self.crowd)) < seconds / interval)


class PlayersHands(Scenario):
    """Quick steering asks for starts, stops and turns that smooth steering never does."""

    _preset, seconds_per_goal = "player", 0.7


class Hills(Scenario):
    """Hills of every slope up to about 30 degrees, some of which are cut into steps."""

    # The terrain channel reads the ground under the toes.
    _needs_poses = True

    def __init__(self, model: Model, members: int, random: np.random.Generator) -> None:
        super().__init__(model, members, random)
        self._rates = 2 * np.pi / (self._size * np.geomspace(*_HILL_LENGTHS, 12))
        self._waves = turned(np.outer(self._rates, [0, 1]), random.uniform(0, np.pi, len(self._rates))).T
        self._phases = random.uniform(0, 2 * np.pi, len(self._rates))
        self.crowd.set_ground(self._heights)

    def _heights(self, points: Floats) -> Floats:
        heights = np.sin(points @ self._waves + self._phases) @ (_HILL_SLOPE / self._rates)
        zones = np.floor(points / (_ZONE * self._size)).astype(np.int64) @ [1, 2]
        risers = self._size * np.take(_RISERS, zones, mode="wrap")
        return np.where(risers > 0, risers * np.round(heights / np.maximum(risers, 1e-9)), heights)


class Errands(Scenario):
    """Props all round, to be walked to."""

    def go_on(self, seconds: float, pose: AnyPose) -> None:
        random, names = (
            self._random,
            [action.name for action in database_of(self.crowd.model).actions if action.joint >= 0],
        )
        for member in self._due(seconds, _SECONDS_PER_ERRAND).tolist():
            way, heading = random.uniform(-np.pi, np.pi, 2)
            offset = turned(np.array([0, random.uniform(0, _FARTHEST_PROP * self._size)]), way)
            self.crowd.stop(member)
            with suppress(AmbleError):
                self.crowd.play(
                    random.choice(names), member, at=pose.root_position[member, ::2] + offset, heading=heading
                )


class CallersGoals(Scenario):
    """The user's own channels are asked for what some frame has, and then another."""

    def __init__(self, model: Model, members: int, random: np.random.Generator, usable: Integers) -> None:
        super().__init__(model, members, random)
        self._usable, self._frames = usable, random.choice(usable, members)

    def go_on(self, seconds: float, pose: AnyPose) -> dict[str, Floats]:
        database, due = database_of(self.crowd.model), self._due(seconds, _SECONDS_PER_GOAL)
        self._frames[due] = self._random.choice(self._usable, len(due))
        values = (
            database.features(self._frames) * database.tensors["features.scale"] + database.tensors["features.mean"]
        )
        return {
            channel.name: _in_world(values[:, channel.columns], channel.space, pose)
            for channel in database.channels
            if is_users_own(channel)
        }


def is_users_own(channel: Channel) -> bool:
    return channel.source == Source.CALLER and channel.name != "partner_heading" and channel.weight > 0


def scenarios_for(model: Model, usable: Integers, members: int, random: np.random.Generator) -> list[Scenario]:
    channels = [channel for channel in database_of(model).channels if channel.weight > 0]
    sources = {channel.source for channel in channels}
    scenarios = [Scenario(model, members, random), PlayersHands(model, members, random)]
    if Source.GROUND in sources:
        scenarios.append(Hills(model, members, random))
    # An errand turns and stops a character in ways that a stick seldom does, with a target channel or without.
    if any(action.joint >= 0 for action in database_of(model).actions):
        scenarios.append(Errands(model, members, random))
    if any(map(is_users_own, channels)):
        scenarios.append(CallersGoals(model, members, random, usable))
    return scenarios


def _in_world(values: Floats, space: Space, pose: AnyPose) -> Floats:
    if space == Space.PLAIN:
        return values
    on_floor = space in (Space.GROUND_POINTS, Space.GROUND_VECTORS)
    vectors, ground = values.reshape(len(values), -1, 2 if on_floor else 3), slice(None, None, 1 if on_floor else 2)
    vectors[..., ground] = turned(vectors[..., ground], np.asarray(pose.root_heading)[:, None])
    if space in (Space.GROUND_POINTS, Space.POINTS):
        vectors += pose.root_position[:, None, :: 2 if on_floor else 1]
    return vectors
