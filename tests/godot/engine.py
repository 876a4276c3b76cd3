"""Runs real Godot with no window, on the scripts in `scripts`."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
SCRIPTS = Path(__file__).with_name("scripts")
FPS = 60
# With frames run as fast as they go, a busy machine starves the threads that free the physics' jobs. Godot then waits.
_BUSY_MACHINE = "Jolt Physics job system exceeded the maximum number of jobs."


def find_godot():
    """$AMBLE_GODOT, what `.ci/install-godot` unpacked, or the one on the path."""
    return shutil.which(os.environ.get("AMBLE_GODOT") or ROOT / "build/godot/godot") or shutil.which("godot")


@dataclass(frozen=True)
class Run:
    output: str
    result: dict

    @property
    def messages(self):
        """The first line of each error and warning."""
        lines = re.findall(r"^\s*(?:SCRIPT |SHADER |USER )?(?:ERROR|WARNING): (.*)", self.output, re.MULTILINE)
        return [line for line in lines if not line.startswith(_BUSY_MACHINE)]


def run_godot(project, *arguments):
    # Godot keeps settings and logs under these.
    home = {name: str(project.parent / "home") for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")}
    command = [find_godot(), "--headless", "--path", project, *arguments]
    done = subprocess.run(
        command,
        cwd=project,
        env=os.environ | home,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    return Run(done.stdout, {})


def run_scene(project, script, scene, **given):
    """Calls the function `scene` of a script with `given`, and takes what it returns."""
    shutil.copytree(SCRIPTS, project / "checks", dirs_exist_ok=True)
    request, answer = project / "checks/request.json", project / "checks/answer.json"
    request.write_text(json.dumps({"scene": scene, "given": given}))
    answer.unlink(missing_ok=True)
    # A script that fails never quits by itself.
    output = run_godot(project, "--fixed-fps", str(FPS), "--quit-after", "30000", "-s", f"checks/{script}.gd").output
    assert answer.exists(), output
    assert "SCRIPT ERROR" not in output, output
    return Run(output, json.loads(answer.read_text()))


def recorded(project, name, joints):
    """What a `Recorder` saved: the engine's (frames, joints, 3) positions and (frames, joints, 4) rotations."""
    rows = np.fromfile(project / f"checks/{name}.floats", np.float32).reshape(-1, joints, 7).astype(float)
    return rows[..., :3], rows[..., 3:]
