"""The calls that the page's Pose tab makes."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, NonNegativeInt

from amble import files
from amble.errors import AmbleError, FileError
from amble.formats.saving import save
from amble.matching.database import Database
from amble.motion import rotations as quat
from amble.motion.clip import Clip
from amble.posing import editing
from amble.posing.keyframes import LAST_FRAME, holds_keyframes, read_keyframes
from amble.posing.poser import read_json
from amble.posing.solving import Solver
from amble.posing.storage import KIND
from amble.posing.targets import Targets
from amble.posing.training import train_poser
from amble.studio.project.project import Project
from amble.studio.project.sources import find_mesh
from amble.studio.tab import Tab, call, slow_call
from amble.studio.tabs.pose.clips import clip_on, find_clips
from amble.studio.tabs.pose.sheet import Sheet
from amble.training.budget import Budget

Frame = Annotated[int, Field(ge=0, le=LAST_FRAME)]
Metres = Annotated[float, Field(ge=-1e6, le=1e6)]
Vector = tuple[Metres, Metres, Metres]


class PoseTab(Tab):
    _sheet: Sheet | None = None
    _copied: Targets | None = None
    _keyframes_file: tuple[Path, bytes] | None = None
    """With what it held when it was last read or written."""
    _clips: Database | None = None
    _clip: Clip | None = None

    def prepare(self) -> None:
        given = self.workspace.given
        self._waiting = [path for path in given.others if path.suffix.lower() == ".json" and _is_keyframes(path)]
        self.publish("poser", None)
        for path in given.of_kind(KIND)[:1]:
            self._open_poser(path)

    @property
    def sheet(self) -> Sheet:
        if self._sheet is None:
            raise AmbleError("There is no poser yet. Train one, or open one.")
        return self._sheet

    @slow_call
    def train(self, minutes: float) -> str:
        baked, path = self.workspace.shared(Project).baked, self.workspace.unused("poser.amble")
        with self.workspace.job("Training a poser") as progress:
            files.write_bytes(path, train_poser(baked.database, Budget(minutes), progress=progress).to_bytes())
        self._open_poser(path, baked.mesh)
        return str(path)

    @slow_call
    def open_files(self, names: list[str]) -> None:
        for path in sorted(map(self.workspace.writable, names), key=lambda path: path.suffix.lower() != ".amble"):
            if path.suffix.lower() == ".amble":
                self._open_poser(path)
            elif path.suffix.lower() == ".json":
                self._open_keyframes(path)
            else:
                raise FileError(path.name, "this tab opens a poser (.amble) and keyframes (.json).")

    @call
    def seek(self, frame: Frame) -> None:
        self.sheet.seek(frame)

    @call
    def move(self, points: list[int], shift: Vector, turn: Vector, pivot: Vector, done: bool) -> None:
        """From where the points were when the drag began. `turn` is a rotation vector. Only the last call is kept."""
        sheet, rotation = self.sheet, quat.from_rotation_vector(np.array(turn))
        chosen = self._checked(points)
        targets = editing.moved(sheet.solver, sheet.targets, chosen, np.array(shift), rotation, np.array(pivot))
        if done:
            sheet.key("turning points" if any(turn) else "moving points", targets)
        else:
            sheet.show(targets, sheet.solver.solve(targets))

    @call
    def release(self, points: list[int]) -> None:
        sheet = self.sheet
        sheet.key("releasing points", editing.released(sheet.solver, sheet.targets, self._checked(points)))

    @call
    def lock(self, points: list[int]) -> None:
        sheet = self.sheet
        sheet.key("changing locks", editing.with_locks_switched(sheet.solver, sheet.targets, self._checked(points)))

    @call
    def mirror(self) -> None:
        self.sheet.key("mirroring", self.sheet.solver.mirrored(self.sheet.targets))

    @call
    def reset(self) -> None:
        self.sheet.key("resetting the pose", editing.standing(self.sheet.solver))

    @call
    def copy(self) -> None:
        self._copied = self.sheet.targets

    @call
    def paste(self) -> None:
        if self._copied is None:
            raise AmbleError("No pose has been copied.")
        self.sheet.key("pasting a pose", self._copied)

    @call
    def add_key(self) -> None:
        self.sheet.key("adding a key", self.sheet.targets)

    @call
    def move_key(self, start: Frame, end: Frame | None) -> None:
        self.sheet.move_key(start, end)

    @call
    def set_fps(self, fps: Annotated[float, Field(gt=0, le=1000)]) -> None:
        self.sheet.change("changing the frame rate", replace(self.sheet.keyframes, fps=fps))

    @slow_call
    def list_clips(self) -> tuple[str, ...]:
        self._clips = find_clips(self.workspace, self.sheet.solver, self._poser_file)
        return self._clips.names("clips")

    @slow_call
    def open_clip(self, name: str) -> dict[str, Any]:
        clips = self._clips or find_clips(self.workspace, self.sheet.solver, self._poser_file)
        self._clip = clip_on(self.sheet.solver.character.skeleton, clips, name)
        return {"frames": len(self._clip), "fps": self._clip.fps}

    @call
    def take_frame(self, frame: NonNegativeInt) -> None:
        if self._clip is None or frame >= len(self._clip):
            raise AmbleError("Choose a clip, and one of its frames.")
        sheet = self.sheet
        targets = editing.from_clip(sheet.solver, self._clip, frame, sheet.pose.points[sheet.solver.base])
        sheet.key("starting from a clip", targets, merge="clip")

    @call
    def save_keyframes(self) -> str:
        """To the file that they came from, unless something else has changed it."""
        sheet, (path, before) = self.sheet, self._keyframes_file or (None, b"")
        if path is None or not path.is_file() or files.read_bytes(path) != before:
            path = self.workspace.unused("keyframes.json")
        data = json.dumps(sheet.keyframes.written(sheet.solver), indent=1).encode()
        files.write_bytes(path, data)
        self._keyframes_file, sheet.saved = (path, data), sheet.keyframes
        sheet.show_keys()
        return str(path)

    @slow_call
    def export(self, kind: Literal["bvh", "glb"]) -> str:
        path = self.workspace.unused(f"posed.{kind}")
        save(path, self.sheet.clip(), mesh=self.sheet.mesh)
        return str(path)

    def _checked(self, points: list[int]) -> list[int]:
        if not points or not set(points) <= set(self.sheet.solver.posed):
            raise AmbleError("Select one or more points first.")
        return points

    def _open_poser(self, path: Path, mesh: Path | None = None) -> None:
        """Unsaved keyframes are saved first, and carry over if the new poser has their points."""
        solver, earlier = Solver(files.read_bytes(path), path), self._sheet
        if earlier and earlier.keyframes != earlier.saved:
            self.save_keyframes()
        mesh = mesh or find_mesh(solver.character, [path, *self.workspace.given.motion])
        self._sheet, self._poser_file, self._copied, self._clip = Sheet(solver, mesh, self.publish), path, None, None
        self.use_history(self.sheet.history)
        self.publish("poser", self.sheet.describe() | {"file": path.name})
        if earlier and self._keyframes_file and earlier.solver.points.names == solver.points.names:
            self._waiting = [self._keyframes_file[0]]
        waiting, self._waiting, self._keyframes_file = self._waiting, [], None
        for keyframes in waiting[:1]:
            self._open_keyframes(keyframes)

    def _open_keyframes(self, path: Path) -> None:
        sheet, written = self.sheet, read_json(path)
        try:
            keyframes = read_keyframes(written, sheet.solver)
        except AmbleError as error:
            raise FileError(path, str(error)) from None
        self._keyframes_file, sheet.saved = (path, files.read_bytes(path)), keyframes
        sheet.frame = min(keyframes.keys)
        sheet.change("opening keyframes", keyframes)


def _is_keyframes(path: Path) -> bool:
    return holds_keyframes(read_json(path))
