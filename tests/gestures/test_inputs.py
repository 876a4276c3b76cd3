import json

import numpy as np
import pytest

import amble
from amble.generated.actor import generated_take
from amble.gestures.reading import read_recording
from tests.gestures.mime import authored, body, fires, gesture

LIMBS = {11: 4, 13: 5, 15: 6, 12: 7, 14: 8, 16: 9, 23: 10, 25: 11, 27: 12, 24: 13, 26: 14, 28: 15, 7: 3, 8: 3}


def landmarks(joints):
    """MediaPipe's world landmarks: about the hips, with y down and z away from the camera."""
    rows = np.ones((33, 4))
    rows[list(LIMBS), :3] = (joints[list(LIMBS.values())] - joints[0]) * [1, -1, -1]
    return rows


def kinect_text(times, bodies):
    """The player faces the sensor, whose Z points at them."""
    joints = bodies[:, [0, 1, 2, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12, 12, 13, 14, 15, 15]] * [-1, 1, -1] + [0, 0, 2.5]
    rows = zip(times, joints.reshape(len(times), -1), strict=True)
    return "".join(f"{round(t * 30)}  {'  '.join(f'{value:.6f}' for value in row)}\n" for t, row in rows)


def named(rows):
    return [dict(zip(("x", "y", "z", "visibility"), row, strict=True)) for row in rows.tolist()]


@pytest.mark.parametrize(
    "line",
    [
        lambda t, rows: {"t": t, "landmarks": rows.tolist()},
        lambda t, rows: {"timestamp_ms": t * 1000, "pose_world_landmarks": [named(rows)], "pose_landmarks": [[0]]},
        lambda t, rows: {"timestamp": t * 1000, "worldLandmarks": named(rows)},
        lambda t, rows: rows[:, :3].tolist(),
        lambda t, rows: {"landmarks": rows.ravel().tolist()},
    ],
)
def test_mediapipe_lines_fire_as_the_body_does(tmp_path, line):
    gestures = authored()
    gestures.configure("lift", mirror=False)
    lines = (json.dumps(line(t, landmarks(joints))) for t, joints in zip(*gesture(), strict=True))
    (file := tmp_path / "try.jsonl").write_text("\n".join(lines))
    assert fires(gestures.play(file)) == [("lift", pytest.approx(fires(gestures.play(gesture()))[0][1]))]


def test_arrays_kinect_rows_and_clips_give_the_same_body(tmp_path):
    posture = body(right=60, left_out=30)
    np.save(tmp_path / "a.npy", [landmarks(posture)] * 2)
    (tmp_path / "b.txt").write_text(kinect_text([1, 1, 3], np.array([posture] * 3)))
    for name, times in (("a.npy", [0, 1 / 30]), ("b.txt", [1, 3])):
        recording = read_recording(tmp_path / name)
        assert recording.times == pytest.approx(times)
        assert recording.bodies[0] - recording.bodies[0, 0] == pytest.approx(posture - posture[0], abs=1e-5)
    clip = generated_take("punch").clip
    amble.save(tmp_path / "c.glb", clip)
    wrists = clip.world_positions[:, clip.skeleton.index("RightHand")]
    assert read_recording(tmp_path / "c.glb").bodies[:, 9] == pytest.approx(wrists, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "not a recording"),
        ("a.txt", "1 " * 61 + "\n" + "1 " * 60 + "\n" + "1 " * 61, "line 2: this row has 60"),
        ("a.txt", "1 " * 60 + "x", 'line 1: "x" is not a number'),
        ("a.jsonl", '{"t": 0, "landmarks": null}\n{"t": 1, "land', "line 2: this line is not whole JSON"),
        ("a.jsonl", '{"t": "soon", "landmarks": null}', "line 1: its time"),
        ("a.jsonl", '{"t": 0, "landmarks": [[1, 2, 3]]}', "33 rows"),
        ("a.jsonl", '{"t": 0, "landmarks": [[1, 2, "x"], {}]}', "array of numbers"),
        ("a.jsonl", '{"t": 0}', "no .landmarks"),
        ("a.npy", "nonsense", "not a whole .npy file"),
    ],
)
def test_a_bad_recording_is_explained(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(amble.AmbleError, match=message):
        read_recording(tmp_path / name)
