"""A model file as Python sees it. docs/model-format.md defines the tensors."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, IntFlag
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amble.analysis.root import RootPath
from amble.errors import AmbleError, unknown_name
from amble.formats.container import Container, Tensors, pack_names, unpack_names, unpacking
from amble.motion import rotations as quat
from amble.motion.arrays import Floats, Integers, Mask
from amble.motion.clip import Clip
from amble.motion.skeleton import Skeleton
from amble.motion.source_space import source_from
from amble.rigging.mirroring import mirror_pose
from amble.rigging.rig import Leg, Rig

KIND = "model"
VERSION = 1
ROTATION_STEPS = 32767
RISE_CURVE = "ground_rise"
JUMP_PARTS = ("take_off", "fall", "land")

Rows = slice | Integers
_EVERY_FRAME = slice(None)


class PoseFlag(IntFlag):
    DO_NOT_USE = 1
    NEXT_NATURAL = 2
    ENDING = 4
    STILL = 8
    PAUSE = 16


NEVER_JUMPED_TO = PoseFlag.DO_NOT_USE | PoseFlag.NEXT_NATURAL | PoseFlag.ENDING
_ENDING_SECONDS = 0.2


def ending_length(frames: int, rate: float) -> int:
    """How many of so many frames in a row are their `ENDING`, which leaves a search the time to find another."""
    return min(round(_ENDING_SECONDS * rate), max(frames // 3, frames > 1))


class ClipFlag(IntFlag):
    LOOP = 1
    MIRRORED = 2


class Source(IntEnum):
    POSE = 0
    TRAJECTORY_POSITIONS = 1
    TRAJECTORY_DIRECTIONS = 2
    CALLER = 3
    GROUND = 4
    TARGET = 5
    PARTNER = 6
    PARTNER_BODY = 7


class Space(IntEnum):
    PLAIN = 0
    GROUND_POINTS = 1
    GROUND_VECTORS = 2
    POINTS = 3
    VECTORS = 4
    VELOCITIES = 5
    DIRECTIONS = 6


@dataclass(frozen=True)
class StoredClip:
    name: str
    start: int
    stop: int
    """Its frames, as in a slice."""
    loop: bool
    mirrored: bool
    frame_seconds: float
    """Seconds of the source clip per stored frame."""

    @property
    def frames(self) -> slice:
        return slice(self.start, self.stop)


@dataclass(frozen=True)
class Channel:
    name: str
    offset: int
    width: int
    weight: float
    source: Source
    space: Space

    @property
    def columns(self) -> slice:
        return slice(self.offset, self.offset + self.width)


@dataclass(frozen=True)
class Action:
    name: str
    first: int
    last_entry: int
    hold_first: int
    hold_last: int
    """Both are -1 where it has no hold."""
    last: int
    contact: int = -1
    joint: int = -1
    """The frame and the joint of its contact with a prop, or -1."""
    above: float = 0.0


@dataclass(frozen=True)
class SourceFile:
    name: str
    """Its path below the folder that was baked. No folder above that is stored."""
    sha256: str


@dataclass(frozen=True, eq=False)
class Database:
    """Constant. Tensors, metadata and requirements that this class does not know pass through it unchanged."""

    tensors: Tensors
    metadata: Mapping[str, Any] = field(default_factory=dict)
    requires: tuple[str, ...] = ()

    @classmethod
    def from_container(cls, container: Container, origin: object = "The model") -> "Database":
        database = cls(container.tensors, container.metadata, container.requires)
        with unpacking(origin):
            # Read now, so that damage is blamed on the file and not met in the middle of some work.
            names = [database.skeleton.names[joint] for joint in database.rig.roles.values()]
            names += [*(leg.name for leg in database.rig.legs), *database.recipe, database.mesh_file or ""]
            if not all(isinstance(name, str) for name in names + [source.name for source in database.sources]):
                raise TypeError("a name is not text")
        return database

    def to_container(self) -> Container:
        return Container(KIND, VERSION, self.tensors, self.metadata, self.requires)

    @property
    def learned(self) -> bool:
        """At any stage: its poses come from a network."""
        return "decompressor" in self.requires

    def __len__(self) -> int:
        """Stored frames. A mirrored model has twice as many poses."""
        return len(self.flags)

    def __repr__(self) -> str:
        return f"<Database of {len(self.clips)} clips, {len(self):,} frames, {len(self.skeleton)} joints>"

    @cached_property
    def skeleton(self) -> Skeleton:
        parents, offsets, rest, tips = self._group("skeleton", "parents", "offsets", "rest_rotations", "tips")
        return Skeleton(
            self.names("skeleton"), parents, offsets, rest, tips, source_from(self.tensors, "skeleton.source_")
        )

    @cached_property
    def rig(self) -> Rig:
        about = self.metadata["rig"]
        legs, mirror, corrections = self._group("rig", "legs", "mirror", "mirror_corrections")
        tips = self.tensors.get("rig.leg_tips", np.zeros((len(legs), 3)))
        return Rig(
            roles=about["roles"],
            legs=tuple(
                Leg(name, hip, knee, ankle, toe, tuple(tip))
                for name, (hip, knee, ankle, toe), tip in zip(about["legs"], legs.tolist(), tips.tolist(), strict=True)
            ),
            forward=np.array(about["forward"]),
            up=np.array(about["up"]),
            mirror=mirror,
            mirror_corrections=corrections.astype(np.float64) if about["symmetric"] else None,
            loose_feet=dict(self.tensors.get("rig.loose_feet", np.zeros((0, 2))).tolist()),
        )

    @property
    def rate(self) -> float:
        return float(self.tensors["rate"][0])

    @cached_property
    def clips(self) -> tuple[StoredClip, ...]:
        starts, flags, seconds = (array.tolist() for array in self._group("clips", "starts", "flags", "frame_seconds"))
        return tuple(
            StoredClip(name, start, stop, bool(flag & ClipFlag.LOOP), bool(flag & ClipFlag.MIRRORED), step)
            for name, start, stop, flag, step in zip(
                self.names("clips"), starts, starts[1:], flags, seconds, strict=False
            )
        )

    @property
    def mirrored(self) -> bool:
        return any(clip.mirrored for clip in self.clips)

    @cached_property
    def channels(self) -> tuple[Channel, ...]:
        table, weights = (array.tolist() for array in self._group("channels", "table", "weights"))
        return tuple(
            Channel(name, offset, width, weight, Source(source), Space(space))
            for name, (offset, width, source, space), weight in zip(self.names("channels"), table, weights, strict=True)
        )

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        """Takes that make a contact may share a name."""
        rows = self.tensors["actions.table"].tolist()
        if "actions.contacts" in self.tensors:
            contacts, above = (array.tolist() for array in self._group("actions", "contacts", "above"))
            rows = [[*row, *contact[:2], height] for row, contact, height in zip(rows, contacts, above, strict=True)]
        return tuple(Action(name, *row) for name, row in zip(self.names("actions"), rows, strict=True))

    @property
    def jump_frames(self) -> Integers:
        """The first frame of each part of a jump that it has."""
        firsts = self.tensors.get("jump.frames", np.empty((0, 2), np.int32))[:, 0]
        return np.asarray(firsts[firsts >= 0])

    @property
    def tags(self) -> tuple[str, ...]:
        return self.names("tags")

    @property
    def opt_in_tags(self) -> tuple[str, ...]:
        return tuple(tag for tag, opt_in in zip(self.tags, self.tensors["tags.opt_in"], strict=True) if opt_in)

    @property
    def frame_tags(self) -> Mask:
        """(frames, tags), unmirrored."""
        return np.asarray(self.tensors["tags.sets"].astype(bool)[self.tensors["poses.tag_set"]])

    @property
    def flags(self) -> NDArray[np.uint8]:
        """(frames,) of `PoseFlag`."""
        return self.tensors["poses.flags"]

    @property
    def sources(self) -> tuple[SourceFile, ...]:
        return tuple(SourceFile(**source) for source in self.metadata.get("sources", ()))

    @property
    def mesh_file(self) -> str | None:
        """The source that holds the skinned mesh. `provenance.find_sources` says where it is."""
        return self.metadata.get("mesh")

    @property
    def recipe(self) -> Mapping[str, Any]:
        """The settings that it was baked with, without their paths."""
        return dict(self.metadata.get("recipe", {}))

    def names(self, group: str) -> tuple[str, ...]:
        """The names of the skeleton's joints, or of the clips, curves, channels, tags, events or actions."""
        return unpack_names(self.tensors[f"{group}.names"])

    def flagged(self, flags: PoseFlag) -> Mask:
        """(frames,) which have any of these flags."""
        return np.asarray(self.flags & np.uint8(flags) != 0)

    def clip_of(self, frames: Integers) -> Integers:
        return np.searchsorted(self.tensors["clips.starts"], frames, side="right") - 1

    def find_clip(self, clip: str | int) -> StoredClip:
        if not isinstance(clip, str):
            return self.clips[clip]
        if clip not in (names := self.names("clips")):
            raise unknown_name("clip", clip, names)
        return self.clips[names.index(clip)]

    def local_pose(self, frames: Rows = _EVERY_FRAME, *, mirrored: bool = False) -> tuple[Floats, Floats]:
        """Float32 (n, joints, 4) rotations and (n, joints, 3) translations, the top joint's relative to the root."""
        rotations = quat.unit(self.tensors["poses.rotations"][frames].transpose(0, 2, 1).astype(np.float32))
        joints, centres, steps = self._group("translations", "joints", "centres", "steps")
        translations = np.tile(self.tensors["skeleton.offsets"], (len(rotations), 1, 1))
        translations[:, joints] = (centres + steps * self.tensors["poses.translations"][frames]).transpose(0, 2, 1)
        if not mirrored:
            return rotations, translations
        rotations, moved = mirror_pose(self.skeleton, self.rig, rotations, translations)
        translations[:, joints] = moved[:, joints]
        return rotations, translations

    def root_motion(self, frames: Rows = _EVERY_FRAME, *, mirrored: bool = False) -> Floats:
        """(n, 3) x, z and turn, per second, in the root's own space."""
        motion = self.tensors["poses.root_motion"][frames]
        return motion * np.array([-1, 1, -1], np.float32) if mirrored else motion

    def curves(self, frames: Rows = _EVERY_FRAME, *, mirrored: bool = False) -> Floats:
        """(n, curves), beginning with the legs' contacts."""
        values = self.tensors["poses.curves"][frames]
        return values[:, self._mirror("curves")] if mirrored else values

    def features(self, frames: Rows = _EVERY_FRAME, *, mirrored: bool = False) -> Floats:
        """(n, features), normalised but not weighted."""
        values = self.tensors["poses.features"][frames]
        return values[:, self._mirror("features")] * self.tensors["features.mirror_signs"] if mirrored else values

    def clip(self, clip: str | int, *, mirrored: bool = False) -> Clip:
        """A stored clip as it plays, with its root starting over the origin, facing +Z, and its lowest ground at 0."""
        stored = self.find_clip(clip)
        path = RootPath.from_motion(self.root_motion(stored.frames, mirrored=mirrored)[:-1], self.rate)
        rotations, translations = path.place(*self.local_pose(stored.frames, mirrored=mirrored))
        curves = dict(zip(self.names("curves"), self.curves(stored.frames, mirrored=mirrored).T, strict=True))
        if "terrain" in self.requires:
            heights = np.concatenate([[0.0], np.cumsum(curves[RISE_CURVE][:-1], dtype=np.float64) / self.rate])
            translations[:, 0, 1] += heights - heights.min()
        return Clip(self.skeleton, rotations, translations, fps=self.rate, name=stored.name, curves=curves)

    def keeping(self, clips: Iterable[str | int]) -> "Database":
        """A copy with only these clips, and their events and actions. Features keep their normalisation."""
        wanted = {self.find_clip(clip) for clip in clips}
        kept = np.array([clip in wanted for clip in self.clips], dtype=bool)
        lengths = np.diff(self.tensors["clips.starts"])
        frames = np.repeat(kept, lengths)
        # The extra -1 at the end keeps "no hold" as it is.
        renumbered = np.append(np.cumsum(frames) - 1, -1).astype(np.int32)
        tensors = {name: array[frames] if name.startswith("poses.") else array for name, array in self.tensors.items()}
        tensors |= {name: self.tensors[name][kept] for name in ("clips.flags", "clips.frame_seconds")}
        tensors["clips.names"] = pack_names(clip.name for clip in self.clips if clip in wanted)
        tensors["clips.starts"] = np.concatenate([[0], np.cumsum(lengths[kept])]).astype(np.int32)
        events, actions = self.tensors["events.table"], self.tensors["actions.table"]
        events = events[frames[events[:, 0]]]
        tensors["events.table"] = np.column_stack([renumbered[events[:, 0]], events[:, 1]])
        tensors["actions.table"] = renumbered[actions[frames[actions[:, 0]]]]
        tensors["actions.names"] = pack_names(action.name for action in self.actions if frames[action.first])
        if "actions.contacts" in tensors:
            contacts, above = (array[frames[actions[:, 0]]] for array in self._group("actions", "contacts", "above"))
            contacts[:, 0] = renumbered[contacts[:, 0]]
            tensors |= {"actions.contacts": contacts, "actions.above": above}
        if len(self.jump_frames) and frames[self.jump_frames].all():
            tensors["jump.frames"] = renumbered[tensors["jump.frames"]]
        else:
            tensors = {name: array for name, array in tensors.items() if not name.startswith("jump.")}
        return replace(self, tensors=tensors)

    def _group(self, group: str, *names: str) -> list[NDArray[Any]]:
        return [self.tensors[f"{group}.{name}"] for name in names]

    def _mirror(self, group: str) -> Integers:
        if not self.metadata["rig"]["symmetric"]:
            raise AmbleError("This model has no mirror images: its skeleton has no left and right.")
        return self.tensors[f"{group}.mirror"]
