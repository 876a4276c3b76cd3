"""The smooth path of a generated character's root, from a script of moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from amble.generated.curves import FPS, ease, envelope, integral, rate, smoothed, vectors
from amble.motion import rotations as quat
from amble.motion.arrays import Floats

# A change of move takes this long from first to last, and is half done when the script says.
_RESPONSE_SECONDS = 1.3


@dataclass(frozen=True)
class Move:
    """What to do for a while. Angles are in degrees, and positive to the left."""

    seconds: float
    speed: float = 0.0
    turn: float = 0.0
    """Degrees a second, all through the move."""
    veer: float = 0.0
    """A change of heading as the move begins."""
    strafe: float = 0.0
    """From the way that the body faces to the way that it travels."""


@dataclass(frozen=True, eq=False)
class Route:
    """World vectors are (frames, 3), on the floor. Local ones are (left, up, forward)."""

    velocity: Floats
    heading: Floats

    @cached_property
    def times(self) -> Floats:
        return np.arange(len(self.heading)) / FPS

    @cached_property
    def position(self) -> Floats:
        return integral(self.velocity)

    @cached_property
    def speed(self) -> Floats:
        return np.asarray(np.linalg.norm(self.velocity, axis=-1))

    @cached_property
    def turn_rate(self) -> Floats:
        return rate(self.heading)

    @cached_property
    def pace(self) -> Floats:
        """The speed that sets the gait: a runner who sets off, stops or doubles back takes running steps."""
        return envelope(self.speed, 0.6)

    @cached_property
    def running(self) -> Floats:
        """From 0 at a walking pace to 1 at a running one."""
        return ease((self.pace - 1.8) / 0.6)

    @cached_property
    def local_velocity(self) -> Floats:
        return self.to_local(self.velocity)

    @cached_property
    def local_acceleration(self) -> Floats:
        return self.to_local(rate(self.velocity))

    def to_local(self, directions: Floats) -> Floats:
        return quat.rotate(quat.from_heading(-self.heading), directions)

    def place(self, local: Floats) -> Floats:
        """Where points that travel with the root are in the world."""
        return self.position + quat.rotate(quat.from_heading(self.heading), local)


def follow(script: Sequence[Move]) -> Route:
    """The route from the origin, facing +Z."""
    counts = [round(move.seconds * FPS) for move in script]
    speed = np.repeat([move.speed for move in script], counts)
    turn, veer, strafe = np.repeat(np.radians([(move.turn, move.veer, move.strafe) for move in script]), counts, 0).T
    begins = np.isin(np.arange(len(speed)), np.cumsum(counts))
    heading = integral(turn) + np.cumsum(veer * begins)
    # Averaging a velocity that turns shortens it, so arcs ask for that much more.
    lag = np.arange(-FPS, FPS + 1) / FPS
    kept = smoothed(np.cos(lag[:, None] * [np.radians(move.turn) for move in script]), _RESPONSE_SECONDS)[round(FPS)]
    wanted = (
        vectors(x=np.sin(heading + strafe), z=np.cos(heading + strafe)) * (speed / np.repeat(kept, counts))[:, None]
    )
    return Route(smoothed(wanted, _RESPONSE_SECONDS), smoothed(heading, _RESPONSE_SECONDS))
