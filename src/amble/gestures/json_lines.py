"""Frames as JSON lines: MediaPipe's landmarks in the shapes that its wrappers write, or amble's own 16 joints."""

import json
import math
from typing import Any

import numpy as np

from amble.errors import AmbleError, FileError
from amble.files import PathLike
from amble.gestures.body import JOINTS, to_bodies
from amble.gestures.recording import Recording
from amble.motion.arrays import Floats

DEFAULT_FPS = 30
_SECONDS_PER_UNIT = {"t": 1.0, "time": 1.0, "timestamp": 1.0, "timestampms": 1e-3, "timems": 1e-3, "frame": 1 / 30}
# World landmarks come first: they do not depend on the picture's shape.
_JOINT_KEYS = ("poseworldlandmarks", "worldlandmarks", "landmarks", "poselandmarks", "landmark", "joints")
_NOBODY = np.full((len(JOINTS), 3), np.nan)


def parse_frame(frame: Any) -> tuple[float | None, Floats]:
    """The time, if it has one, and the body of one decoded line. A frame with nobody in it is all NaN."""
    if not isinstance(frame, dict):
        return None, _body(frame)
    fields = {key.replace("_", "").lower(): value for key, value in frame.items()}
    time = None
    if key := next((key for key in _SECONDS_PER_UNIT if key in fields), None):
        if not isinstance(fields[key], int | float) or not abs(fields[key]) < 5e12:
            raise AmbleError(f"its time is {fields[key]!r:.40}, and a number of seconds is needed.")
        time = fields[key] * _SECONDS_PER_UNIT[key]
        # Only milliseconds since 1970 are this large.
        time = time / 1000 if time > 1e11 else time
    if not (present := [key for key in _JOINT_KEYS if key in fields]):
        raise AmbleError('it has no "landmarks". Write each frame as {"t": seconds, "landmarks": [[x, y, z], ...]}.')
    return time, _body(next((fields[key] for key in present if fields[key]), None))


def read_json_lines(path: PathLike, text: str, name: str) -> Recording:
    """A frame to a line, or one JSON list of frames."""
    times: list[float] = []
    bodies = []
    for line, frame in _frames(path, text):
        try:
            time, body = parse_frame(frame)
        except AmbleError as error:
            raise FileError(path, str(error), line) from None
        times.append(len(times) / DEFAULT_FPS if time is None else time)
        bodies.append(body)
    if not times:
        raise FileError(path, "it has no frames.")
    # No tracker takes five seconds over a frame.
    in_milliseconds = len(times) > 5 and np.median(np.diff(times)) > 5
    return Recording.cleaned(np.array(times) / (1000 if in_milliseconds else 1), np.array(bodies), name)


def json_lines(recording: Recording) -> str:
    lines = (
        json.dumps({"t": round(time, 4), "joints": plain_body(body)})
        for time, body in zip(recording.times.tolist(), recording.bodies, strict=True)
    )
    return "".join(f"{line}\n" for line in lines)


def plain_body(body: Floats) -> list[list[float] | None]:
    return [joint if math.isfinite(sum(joint)) else None for joint in body.astype(np.float64).round(4).tolist()]


def _frames(path: PathLike, text: str) -> list[tuple[int | None, Any]]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        whole = None
    if isinstance(whole, list) and whole and not _is_joint(whole[0]):
        return [(None, frame) for frame in whole]
    frames: list[tuple[int | None, Any]] = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            frames += [(number, json.loads(line))] if line.strip() else []
        except (ValueError, RecursionError):
            raise FileError(path, "this line is not whole JSON. Each line must hold one frame.", number) from None
    return frames


def _is_joint(value: Any) -> bool:
    if isinstance(value, dict):
        return "x" in value
    return isinstance(value, list) and 0 < len(value) <= 5 and not isinstance(value[0], list | dict)


def _body(joints: Any) -> Floats:
    if isinstance(joints, dict):
        joints = joints.get("landmark", joints)
    # MediaPipe gives a list of people.
    if isinstance(joints, list) and 0 < len(joints) < len(JOINTS) and not _is_joint(joints[0]):
        joints = joints[0]
    if not joints:
        return _NOBODY
    if not isinstance(joints, list):
        raise AmbleError("its landmarks are not a list.")
    if len(joints) in (99, 132) and not isinstance(joints[0], list | dict):
        width = len(joints) // 33
        joints = [joints[at : at + width] for at in range(0, len(joints), width)]
    return to_bodies([_row(joint) for joint in joints])


def _row(joint: Any) -> Any:
    if isinstance(joint, dict):
        visibility = joint.get("visibility")
        return [joint.get("x"), joint.get("y"), joint.get("z"), 1 if visibility is None else visibility]
    return [math.nan] * 4 if joint is None else [*joint, 1][:4] if isinstance(joint, list) else joint
