"""A baked or learned model: constant, and shared by every character that plays it."""

import math
import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from amble.errors import AmbleError, FileError
from amble.files import PathLike, read_bytes, real_path
from amble.formats.container import unpacking
from amble.formats.outputs import write_output
from amble.keywords import checks_keywords
from amble.model.arguments import Tags, choice, number, numbers, tag_text
from amble.model.database import NEVER_JUMPED_TO, Database
from amble.model.loaded import LoadedModel
from amble.model.report import model_report
from amble.motion.arrays import Floats, Mask
from amble.motion.skeleton import Skeleton
from amble.native import playing


class Model:
    """Made by `amble.bake`, `amble.learn` or `Model.load`, or from the bytes of a model file."""

    def __init__(self, data: bytes) -> None:
        if not isinstance(data, bytes | bytearray | memoryview):
            raise AmbleError("Model() takes the bytes of a model file. Use Model.load(path) to read one.")
        self._loaded = LoadedModel(bytes(data))
        self._preparing = threading.Lock()

    @classmethod
    def load(cls, path: PathLike) -> "Model":
        data = read_bytes(path)
        try:
            model = cls(data)
        except AmbleError as error:
            raise FileError.wrapping(path, error) from None
        loaded_model(model).near = (real_path(path).parent,)
        return model

    def save(self, path: PathLike) -> None:
        write_output(path, self._loaded.data)

    def __bytes__(self) -> bytes:
        return self._loaded.data

    def __reduce__(self) -> Any:
        return Model, (self._loaded.data,)

    def __repr__(self) -> str:
        info, megabytes = self._loaded.info, len(self._loaded.data) / 1e6
        return f"<Model of {info.poses:,} poses, {info.joints} joints, {megabytes:.1f} MB>"

    @property
    def skeleton(self) -> Skeleton:
        return self._loaded.database.skeleton

    @property
    def memory(self) -> int:
        """Bytes that the runtime holds for it, search index included."""
        return int(self._loaded.info.memory)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return self._names("tags")

    @cached_property
    def clips(self) -> tuple[str, ...]:
        return self._names("clips")

    @cached_property
    def actions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._names("actions")))

    @cached_property
    def curves(self) -> tuple[str, ...]:
        return self._names("curves")

    @cached_property
    def events(self) -> tuple[str, ...]:
        return self._names("events")

    @property
    def weights(self) -> dict[str, float]:
        """Each channel's weight, in the order of the features."""
        return {channel.name: channel.weight for channel in self._loaded.database.channels}

    @property
    def trajectory_times(self) -> Floats:
        return self._loaded.database.tensors["trajectory.times"].astype(np.float64)

    @cached_property
    def features(self) -> NDArray[np.float32]:
        """(poses, dims), normalised and weighted, so that a match costs its squared distance.

        The second half of a mirrored model's poses are the mirror images of the first.
        """
        sides = [self._loaded.database.features(mirrored=mirrored) for mirrored in self._sides()]
        return _read_only(np.concatenate(sides) * self._loaded.feature_weights)

    @cached_property
    def searchable(self) -> Mask:
        """(poses,) which a search may return."""
        database = self._loaded.database
        usable = ~database.flagged(NEVER_JUMPED_TO)
        twinned = np.repeat([clip.mirrored for clip in database.clips], np.diff(database.tensors["clips.starts"]))
        return _read_only(np.concatenate([usable & twinned if mirrored else usable for mirrored in self._sides()]))

    def report(self) -> dict[str, Any]:
        """What the bake decided, as `amble bake --json` prints it."""
        database = self._loaded.database
        with unpacking("The model"):
            return model_report(database)

    def tagged(self, tag: str) -> Mask:
        """(poses,) which have this tag."""
        index, frame_tags = choice("tag", tag, self.tags), self._loaded.database.frame_tags
        counterpart = self._loaded.database.tensors["tags.mirror"][index]
        return np.concatenate([frame_tags[:, counterpart if mirrored else index] for mirrored in self._sides()])

    def bind_pose(self, convention: str = "gltf") -> tuple[Floats, Floats]:
        """Local (joints, 4) rotations and (joints, 3) translations, in the convention that a character is played in."""
        rotations, translations = (np.empty((self._loaded.info.joints, width), np.float32) for width in (4, 3))
        index = choice("convention", convention, playing.CONVENTIONS)
        playing.calls().model_skeleton(
            self._loaded.handle, index, None, rotations.ctypes.data, translations.ctypes.data
        )
        return rotations, translations

    def with_weights(self, weights: Mapping[str, float] | None = None, /, **named: float) -> "Model":
        """A model that weighs these channels differently. It needs no bake."""
        self._sides()
        changed = self._loaded.database.tensors["channels.weights"].copy()
        for name, given in {**(weights or {}), **named}.items():
            weight = number(f'The weight of "{name}"', given)
            if not (math.isfinite(weight) and 0 <= weight <= 1e6):
                raise AmbleError(f'The weight of "{name}" must be from 0 to 1,000,000, not {weight}.')
            changed[choice("channel", name, list(self.weights))] = weight
        return model_from(
            replace(self._loaded.database, tensors=self._loaded.database.tensors | {"channels.weights": changed})
        )

    @checks_keywords("option")
    def search(
        self, queries: ArrayLike, *, method: str = "tree", tags: Tags = None, work: bool = False
    ) -> tuple[NDArray[Any], ...]:
        """The cheapest searchable pose for each of (..., dims) queries, and its cost. Every method is exact.

        With `work`, a third array (..., 3) counts the poses that the tags leave, the boxes tested and the poses tested.
        """
        index, given = choice("method", method, playing.SEARCH_METHODS), numbers("queries", queries)
        if given.shape[-1:] != (self._loaded.info.features,):
            raise AmbleError(
                f"The queries have shape {given.shape}, but (..., {self._loaded.info.features}) is needed."
            )
        with np.errstate(over="ignore"):
            packed = np.ascontiguousarray(given, dtype=np.float32)
        shape = given.shape[:-1]
        poses, costs, counts = np.empty(shape, np.int32), np.empty(shape, np.float32), np.empty((*shape, 3), np.int32)
        request = playing.Search(method=index, tags=tag_text(tags), count=poses.size, queries=packed.ctypes.data)
        request.poses, request.costs, request.work = poses.ctypes.data, costs.ctypes.data, counts.ctypes.data
        with self._preparing:
            playing.calls().prepare_search(self._loaded.handle, index)
        playing.calls().search(self._loaded.handle, request)
        return (poses[()], costs[()], counts) if work else (poses[()], costs[()])

    def _sides(self) -> tuple[bool, ...]:
        if not self._loaded.has_database:
            raise AmbleError("This learned model has no database of poses. Use the model that it was learned from.")
        return (False, True) if self._loaded.database.mirrored else (False,)

    def _names(self, kind: str) -> tuple[str, ...]:
        name_of, which = playing.calls().model_name, playing.NAME_LISTS.index(kind)
        return tuple(
            name_of(self._loaded.handle, which, at).decode(errors="replace")
            for at in range(getattr(self._loaded.info, kind))
        )


def loaded_model(model: Model) -> LoadedModel:
    """The one way behind a model's public members, for amble's own code."""
    return model._loaded  # noqa: SLF001


def database_of(model: Model) -> Database:
    return loaded_model(model).database


def model_from(database: Database) -> Model:
    return Model(database.to_container().to_bytes())


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
