"""Keyframes of targets: their file, and the poses between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.interpolate import PchipInterpolator

from amble.errors import AmbleError, unknown_name
from amble.motion import rotations as quat
from amble.motion.arrays import Floats
from amble.native.posing import SolvedPose
from amble.posing.solving import Solver
from amble.posing.targets import Target, Targets, is_number

VERSION = 1
LAST_FRAME = 100_000
# A point that moves this far between two keys, on an adult, swings round with the body in full.
_SWINGING_METRES = 0.2


@dataclass(frozen=True)
class Keyframes:
    keys: dict[int, Targets]
    """By frame."""
    fps: float = 30.0

    def written(self, solver: Solver) -> dict[str, Any]:
        keys = [{"frame": frame, "targets": solver.written(self.keys[frame])} for frame in sorted(self.keys)]
        return {"version": VERSION, "fps": self.fps, "keyframes": keys}


def holds_keyframes(written: object) -> bool:
    return isinstance(written, Mapping) and "keyframes" in written


def read_keyframes(written: object, solver: Solver) -> Keyframes:
    if not (isinstance(written, Mapping) and isinstance(written.get("keyframes"), list | tuple)):
        raise AmbleError('Keyframes must be like {"keyframes": [{"frame": 0, "targets": {...}}]}.')
    if (version := written.get("version", VERSION)) != VERSION:
        raise AmbleError(f"These keyframes have version {version!r}, and this amble reads {VERSION}. Upgrade amble.")
    if strange := [key for key in written if key not in ("version", "fps", "keyframes")]:
        raise unknown_name("key", str(strange[0]), ("version", "fps", "keyframes"))
    if not (is_number(fps := written.get("fps", 30)) and fps > 0):
        raise AmbleError(f'"fps" must be a positive number, not {fps!r}.')
    if not written["keyframes"]:
        raise AmbleError("There are no keyframes. Add at least one.")
    keys: dict[int, Targets] = {}
    for number, key in enumerate(written["keyframes"], 1):
        frame = key.get("frame") if isinstance(key, Mapping) else None
        if frame is None or not (is_number(frame) and frame == int(frame) and 0 <= frame <= LAST_FRAME):
            raise AmbleError(f'Keyframe {number} needs a "frame": a whole number from 0 to {LAST_FRAME:,}.')
        if frame in keys:
            raise AmbleError(f"Two keyframes are at frame {frame}. Move or remove one.")
        try:
            keys[int(frame)] = solver.read(key.get("targets"))
        except AmbleError as error:
            raise AmbleError(f"The keyframe at frame {frame}: {error}") from None
    return Keyframes(keys, float(fps))


class Inbetweens:
    """Points follow curves that never overshoot, so one that is the same in two keys stays put between them."""

    def __init__(self, solver: Solver, keyframes: Keyframes, floor: float = 0.0) -> None:
        self._solver, self._floor = solver, floor
        self.frames = sorted(keyframes.keys)
        self._keys = [keyframes.keys[frame] for frame in self.frames]
        self._poses = [solver.solve(key, floor) for key in self._keys]
        self._points = np.array([pose.points for pose in self._poses])
        for points, key in zip(self._points, self._keys, strict=True):
            for point, target in key.items():
                points[point] = target.position or points[point]
        rotations = quat.unrolled(np.array([pose.world_rotations for pose in self._poses]))
        turns = quat.multiply(rotations[1:, solver.base], quat.inverse(rotations[:-1, solver.base]))
        self._headings = np.cumsum([0, *2 * np.arctan2(turns[:, 1], turns[:, 3])])
        self._point_curves, self._rotation_curves = self._curves(self._points), self._curves(rotations)
        self._heading_curve = self._curves(self._headings)

    def every_pose(self) -> list[SolvedPose]:
        """From frame 0 to the last key."""
        return [self.pose_at(frame) for frame in range(self.frames[-1] + 1)]

    def pose_at(self, frame: int) -> SolvedPose:
        key, along = self._place(frame)
        if along == 0:
            return self._poses[key]
        before, after = (self._moved(self._keys[index], key, frame) for index in (key, key + 1))
        first = self._solver.solve(before, self._floor)
        if before == after:
            return first
        # The keys hold different points. Fade from what the one set gives to what the other does.
        second, fade = self._solver.solve(after, self._floor), along * along * (3 - 2 * along)
        local = quat.slerp(first.rotations, second.rotations, fade)
        translations = first.translations + fade * (second.translations - first.translations)
        rotations, positions = self._solver.character.skeleton.to_world(local, translations)
        targets = {
            joint: Target(rotation=rotations[joint].tolist()) for joint in self._solver.posed if joint < len(local)
        }
        base = self._solver.base
        targets[base] = targets[base]._replace(position=positions[base].tolist())
        for point in before.keys() & after.keys():
            place = first.points[point] + fade * (second.points[point] - first.points[point])
            lock = before[point].lock and after[point].lock
            targets[point] = targets.get(point, Target())._replace(position=place.tolist(), lock=lock, lead=True)
        return self._solver.solve(targets, self._floor)

    def targets_at(self, frame: int) -> Targets:
        """The points of the keys on either side, where they are at this frame: a start for a new key."""
        key, along = self._place(frame)
        if along == 0:
            return self._keys[key]
        pose, joints = self.pose_at(frame), self._solver.points.joints
        return {
            point: target._replace(
                position=target.position and pose.points[point].tolist(),
                rotation=target.rotation and pose.world_rotations[joints[point]].tolist(),
            )
            for point, target in (self._keys[key + 1] | self._keys[key]).items()
        }

    def _place(self, frame: int) -> tuple[int, float]:
        """The key at or before a frame, and how far the frame is toward the next."""
        key, along = divmod(float(np.interp(frame, self.frames, range(len(self.frames)))), 1)
        return int(key), along

    def _curves(self, values: Floats) -> PchipInterpolator:
        """They start and end at rest."""
        frames = [self.frames[0] - 1, *self.frames, self.frames[-1] + 1]
        return PchipInterpolator(frames, np.concatenate([values[:1], values, values[-1:]]))

    def _moved(self, targets: Targets, key: int, frame: int) -> Targets:
        points, rotations = self._point_curves(frame) + self._swing(key, frame), self._rotation_curves(frame)
        joints = self._solver.points.joints
        return {
            point: target._replace(
                position=target.position and points[point].tolist(),
                rotation=target.rotation and rotations[joints[point]].tolist(),
            )
            for point, target in targets.items()
        }

    def _swing(self, key: int, frame: int) -> Floats:
        """From the chord out to the arc. When the body turns, a straight path would take the hands through it."""
        pair = self._points[key : key + 2]
        start, end = pair - pair[:, self._solver.base, None]
        whole = self._headings[key + 1] - self._headings[key]
        so_far = float(self._heading_curve(frame)) - self._headings[key]
        along = so_far / whole if abs(whole) > 1e-6 else 0.0
        forward, back = quat.from_heading([so_far, so_far - whole])
        arc = (1 - along) * quat.rotate(forward, start) + along * quat.rotate(back, end)
        travel = np.linalg.norm(pair[1] - pair[0], axis=-1, keepdims=True) / (_SWINGING_METRES * self._solver.size)
        return np.asarray((arc - (1 - along) * start - along * end) * np.minimum(travel, 1))
