"""The Virtual Motion Capture protocol: a humanoid's local bone transforms, in Unity's axes, as OSC messages."""

import math
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from pythonosc.osc_message import OscMessage, ParseError

from amble.gestures.body import JOINTS, from_limbs
from amble.motion.arrays import Floats

Frame = tuple[float, Floats]
"""A time in seconds, and a (16, 3) body."""

_Vector = tuple[float, float, float]
_Transform = tuple[_Vector, tuple[float, float, float, float]]
_IDENTITY: _Transform = ((0, 0, 0), (0, 0, 0, 1))
_BONE, _ROOT, _TIME, _STATUS = "/VMC/Ext/Bone/Pos", "/VMC/Ext/Root/Pos", "/VMC/Ext/T", "/VMC/Ext/OK"
_ADDRESSES = tuple(address.encode() + b"\0" for address in (_BONE, _ROOT, _TIME, _STATUS))
_RESTART_SECONDS = 1.0

# Each bone's parent, and an ordinary T-pose offset for senders of rotations alone.
_BONES: dict[str, tuple[str, _Vector]] = {
    "hips": ("root", (0, 0.95, 0)),
    "spine": ("hips", (0, 0.1, 0)),
    "chest": ("spine", (0, 0.12, 0)),
    "upperchest": ("chest", (0, 0.12, 0)),
    "neck": ("upperchest", (0, 0.16, 0)),
    "head": ("neck", (0, 0.09, 0)),
    **{
        side + bone: (parent.format(side), (sign * x, y, 0))
        for side, sign in (("left", -1), ("right", 1))
        for bone, parent, x, y in (
            ("shoulder", "upperchest", 0.04, 0.11),
            ("upperarm", "{}shoulder", 0.14, 0),
            ("lowerarm", "{}upperarm", 0.28, 0),
            ("hand", "{}lowerarm", 0.25, 0),
            ("upperleg", "hips", 0.09, -0.05),
            ("lowerleg", "{}upperleg", 0, -0.42),
            ("foot", "{}lowerleg", 0, -0.41),
        )
    },
}
_LIMB_BONES = [
    side + bone
    for limb in (("upperarm", "lowerarm", "hand"), ("upperleg", "lowerleg", "foot"))
    for side in ("left", "right")
    for bone in limb
]
_NOBODY = np.full((len(JOINTS), 3), np.nan)


class VmcDecoder:
    """Gathers packets into frames. The protocol marks no frame's end, and senders order their messages freely."""

    def __init__(self) -> None:
        self._last_arrival = -math.inf
        self._restart()

    def decode(self, packet: bytes, arrival: float) -> list[Frame]:
        """The frames that this packet completes. What is malformed, or of no use here, is passed over."""
        frames: list[Frame] = []
        for address, values in _messages(packet):
            if arrival - self._last_arrival > _RESTART_SECONDS:
                self._restart()
            self._last_arrival = arrival
            if address == _TIME and values and isinstance(values[0], int | float) and abs(values[0]) < 1e12:
                frames += self._take_time(values[0], arrival)
            elif address == _STATUS:
                self._tracked = values[:1] != [0] and values[3:4] != [0]
            elif address != _TIME and (transform := _transform(values)):
                frames += self._take_bone("root" if address == _ROOT else values[0].lower(), transform, arrival)
        whole = bool(self._expected) and self._pending >= self._expected
        if whole and (self._fresh_time is not None or self._sender_time is None):
            frames.append(self._frame(arrival))
        return frames

    def _restart(self) -> None:
        self._transforms: dict[str, _Transform] = {}
        self._pending: set[str] = set()
        self._expected: set[str] = set()
        self._sender_time: float | None = None
        self._fresh_time: float | None = None
        self._clock_offset = 0.0
        self._tracked, self._has_offsets = True, False

    def _take_time(self, time: float, arrival: float) -> list[Frame]:
        if time == self._sender_time:
            return []
        # With an earlier time still unused, this sender puts the time before the bones.
        frames = [self._frame(arrival, learn=True)] if self._pending and self._fresh_time is not None else []
        self._sender_time = self._fresh_time = time
        self._clock_offset = time - arrival
        return frames

    def _take_bone(self, name: str, transform: _Transform, arrival: float) -> list[Frame]:
        if name != "root" and name not in _BONES:
            return []
        frames = [self._frame(arrival, learn=True)] if name in self._pending else []
        self._transforms[name] = transform
        self._pending.add(name)
        if self._expected:
            self._expected.add(name)
        self._has_offsets |= name in _LIMB_BONES and any(transform[0])
        return frames

    def _frame(self, arrival: float, *, learn: bool = False) -> Frame:
        time = arrival + self._clock_offset if self._fresh_time is None else self._fresh_time
        self._expected = self._pending if learn else self._expected
        self._pending, self._fresh_time = set(), None
        return time, self._body() if self._tracked else _NOBODY

    def _body(self) -> Floats:
        world = {"root": self._transforms.get("root", _IDENTITY)}
        for name, (parent, usual) in _BONES.items():
            offset, rotation = self._transforms.get(name, _IDENTITY)
            keeps_own = self._has_offsets or (name == "hips" and any(offset))
            world[name] = _combined(world[parent], (offset if keeps_own else usual, rotation))
        seen = self._transforms if self._has_offsets else _BONES
        places = np.array([world[name][0] if name in seen else (math.nan,) * 3 for name in (*_LIMB_BONES, "head")])
        places = np.where(np.abs(places) < 1e7, places, np.nan) * [-1, 1, 1]
        return from_limbs(places[:-1], places[-1])


def _messages(packet: bytes) -> Iterator[tuple[str, list[Any]]]:
    # python-osc's own bundle reader never returns from an element of negative size.
    waiting = [packet]
    while waiting:
        part = waiting.pop()
        if part.startswith(b"#bundle\0"):
            at, elements = 16, []
            while at + 4 <= len(part) and 0 < (size := struct.unpack_from(">i", part, at)[0]) <= len(part) - at - 4:
                elements.append(part[at + 4 : at + 4 + size])
                at += 4 + size
            waiting += reversed(elements)
        elif part.startswith(_ADDRESSES) and not part.partition(b",")[2].partition(b"\0")[0].strip(b"sfidh"):
            try:
                message = OscMessage(part)
            except (ParseError, ValueError, struct.error):
                continue
            yield message.address, message.params


def _transform(values: list[Any]) -> _Transform | None:
    if len(values) < 8 or not isinstance(values[0], str) or not all(isinstance(v, int | float) for v in values[1:8]):
        return None
    length = math.hypot(*values[4:8]) or math.nan
    x, y, z, w = (value / length for value in values[4:8])
    return (values[1], values[2], values[3]), (x, y, z, w)


def _combined(parent: _Transform, child: _Transform) -> _Transform:
    """In plain floats, which for one bone are many times faster than NumPy."""
    (px, py, pz), (x, y, z, w) = parent
    (vx, vy, vz), (a, b, c, d) = child
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    place = (px + vx + w * tx + y * tz - z * ty, py + vy + w * ty + z * tx - x * tz, pz + vz + w * tz + x * ty - y * tx)
    return place, (
        w * a + x * d + y * c - z * b,
        w * b - x * c + y * d + z * a,
        w * c + x * b - y * a + z * d,
        w * d - x * a - y * b - z * c,
    )
