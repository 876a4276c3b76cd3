"""Other programs' readings of a file: three.js, the Khronos glTF validator and Blender."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent


def played(file, clip, frames, *, vertices=False):
    """A job for `three` or `blender`: play the clip's own take in the file, at these frames of the clip."""
    return {"file": str(file), "take": clip.name, "times": [frame / clip.fps for frame in frames], "vertices": vertices}


def posed(file, clip, frames, *, vertices=False):
    """A job for `three`: set these frames of the clip on the file's own nodes."""
    rotations, translations = clip.skeleton.to_source(clip.rotations[frames], clip.translations[frames])
    pose = {"names": clip.skeleton.names, "rotations": rotations.tolist(), "translations": translations.tolist()}
    return {"file": str(file), "vertices": vertices, **pose}


def three(*jobs):
    """For each job, a list with each frame's "positions" by node name and its "vertices", in metres."""
    return json.loads(_node("three_poses.js", stdin=json.dumps(jobs)))


def blender(*jobs):
    """The same as `three`, without vertices."""
    with tempfile.TemporaryDirectory() as folder:
        asked, answer = Path(folder, "jobs.json"), Path(folder, "answer.json")
        asked.write_text(json.dumps(jobs))
        _blender("blender_joints.py", asked, answer)
        return [[{"positions": frame} for frame in job] for job in json.loads(answer.read_text())]


def largest_gap(reading, clip, frames):
    """Metres between another program's joints and the clip's. Only the top joint may be missing from the reading."""
    names = clip.skeleton.names
    first = 0 if names[0] in reading[0]["positions"] else 1
    theirs = np.array([[frame["positions"][name] for name in names[first:]] for frame in reading])
    return np.linalg.norm(theirs - clip.world_positions[frames, first:], axis=-1).max()


def gltf_problems(*files):
    return json.loads(_node("validate_gltf.js", *files))


def make_mixamo_folder(data, folder, actions):
    """The mannequin as Character.fbx, beside a file such as "Walk Loop.fbx" for each action such as "Walk_Loop"."""
    _blender("blender_mixamo_folder.py", next((data / "mannequin").glob("*.gltf")), folder, *actions)


def make_z_up_fbx(data, file):
    _blender("blender_z_up_fbx.py", data / "formats" / "gltf" / "cesium_man.gltf", file)


def _node(script, *arguments, stdin=None):
    if not (shutil.which("node") and (HERE / "node_modules").is_dir()):
        pytest.skip("needs Node.js, and `npm ci` in tests/oracles")
    return _run(["node", HERE / script, *arguments], stdin)


def _blender(script, *arguments):
    if not shutil.which("blender"):
        pytest.skip("needs Blender")
    options = ["--background", "--factory-startup", "-noaudio", "--threads", "1", "--python-exit-code", "1"]
    # Blender takes its Python from the PATH, where a virtual environment would hide the system's NumPy.
    system_only = {"PATH": str(Path(shutil.which("blender")).parent), "HOME": tempfile.gettempdir()}
    _run([shutil.which("blender"), *options, "--python", HERE / script, "--", *arguments], env=system_only)


def _run(command, stdin=None, env=None):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, env=env, check=False)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout
