"""Targets as a user writes them: a position for each name, or a position, a rotation and a lock."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from amble.errors import AmbleError, unknown_name
from amble.native import posing as native

_KEYS = ("position", "rotation", "lock", "lead")


class Target(NamedTuple):
    position: Sequence[float] | None = None
    rotation: Sequence[float] | None = None
    """Of the point's joint, in the world."""
    lock: bool = False
    lead: bool = False

    def row(self, point: int) -> native.TargetRow:
        flags = native.POSITION * (self.position is not None) + native.ROTATION * (self.rotation is not None)
        flags += native.LOCKED * self.lock + native.LEADING * self.lead
        return point, flags, self.rotation or (0, 0, 0, 1), self.position or (0, 0, 0)

    def written(self) -> Any:
        fields = {key: value for key, value in self._asdict().items() if value}
        return self.position if list(fields) == ["position"] else fields


Targets = dict[int, Target]
"""By point."""


def read_targets(written: object, names: Mapping[str, int]) -> Targets:
    """`names` holds every name and role that a target may have."""
    if not isinstance(written, Mapping):
        raise AmbleError(f'Targets must be like {{"{next(iter(names))}": [x, y, z]}}, not {_shown(written)}.')
    targets: Targets = {}
    for name, value in written.items():
        if name not in names:
            raise unknown_name("point", str(name), names)
        if names[name] in targets:
            first = next(other for other in written if names[other] == names[name])
            raise AmbleError(f'"{first}" and "{name}" are the same point. Give it one target.')
        try:
            targets[names[name]] = _read_target(value)
        except AmbleError as error:
            raise AmbleError(f'The target "{name}": {error} Points: {", ".join(names)}.') from None
    return targets


def _read_target(value: object) -> Target:
    if not isinstance(value, Mapping):
        return Target(_numbers("position", value, "x, y, z"))
    for key, setting in value.items():
        if key not in _KEYS:
            raise unknown_name("key", str(key), _KEYS)
        if key in ("lock", "lead") and not isinstance(setting, bool | np.bool_):
            raise AmbleError(f'"{key}" must be true or false, not {_shown(setting)}.')
    position = None if value.get("position") is None else _numbers("position", value["position"], "x, y, z")
    rotation = None if value.get("rotation") is None else _numbers("rotation", value["rotation"], "x, y, z, w")
    if position is None and rotation is None:
        raise AmbleError("it needs a position, a rotation or both.")
    if rotation is not None:
        if not (length := math.hypot(*rotation)):
            raise AmbleError("its rotation has length 0. No rotation is [0, 0, 0, 1].")
        rotation = [part / length for part in rotation]
    return Target(position, rotation, bool(value.get("lock")), bool(value.get("lead")))


def _numbers(what: str, value: object, form: str) -> list[float]:
    parts = value.tolist() if isinstance(value, np.ndarray) else value
    if not (isinstance(parts, list | tuple) and len(parts) == form.count(",") + 1 and all(map(is_number, parts))):
        raise AmbleError(f"its {what} must be [{form}], with no NaN or infinity, not {_shown(parts)}.")
    return [float(part) for part in parts]


def is_number(value: object) -> bool:
    """A finite one."""
    plain = value.item() if isinstance(value, np.generic) else value
    return isinstance(plain, float | int) and not isinstance(plain, bool) and -1e300 < plain < 1e300


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
