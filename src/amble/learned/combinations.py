"""The combinations of tags that a projector learns, and the pools of frames that each of them searches."""

from collections.abc import Iterable, Sequence

import numpy as np

from amble.errors import AmbleError, unknown_name
from amble.formats.container import Tensors, pack_names
from amble.model.database import NEVER_JUMPED_TO, Database, PoseFlag
from amble.model.model import loaded_model, model_from
from amble.motion.arrays import Integers, Mask
from amble.native.playing import GAIT_ROWS, gait_bits

# The runtime's PoseKind.
MOVING, STILL, PAUSE = 1, 2, 4


class Combinations:
    """No tags, each tag alone, each set of tags that some frames have, and the `wanted` ones such as "run,-injured".

    Those that allow the same poses are one combination. The rules are those of runtime/src/controller/tag_filter.cpp.
    """

    def __init__(self, database: Database, wanted: Iterable[str] = ()) -> None:
        self._database = database
        self._sets, self._pose_sets = _tag_sets_of_both_sides(database)
        self._pose_kinds = pose_kinds(database)
        self._set_kinds = np.zeros(len(self._sets), np.uint8)
        np.bitwise_or.at(self._set_kinds, self._pose_sets, self._pose_kinds)

        tags = np.array(database.tags, dtype=object)
        usual = ["", *database.tags, *(",".join(tags[row]) for row in self._sets)]
        for text in (wanted := list(wanted)):
            if not self.allowed_sets(text).any():
                raise AmbleError(f'No pose has the tags "{text}", so they cannot be learned.')
        found: dict[bytes, str] = {}
        for text in [*usual, *wanted]:
            if (allowed := self.allowed_sets(text)).any():
                found.setdefault(allowed.tobytes(), text)
        if not found:
            raise AmbleError("This model has no pose that steering may jump to, so there is no search to learn.")
        self.names = tuple(found.values())
        self.pools: list[Integers] = []
        """Each is the numbers of some unmirrored frames."""
        self.table = np.array([self._pools_of(text) for text in self.names], dtype=np.int32)
        """(combination, moving or standing, plain or mirrored) to a pool, or -1."""
        sizes = np.sqrt([self.poses_of(text).sum() for text in self.names])
        sizes[0] *= 3
        self.shares = sizes / sizes.sum()
        """How much of the training each gets: more for more poses, and for the first, which is played most."""

    def poses_of(self, text: str) -> Mask:
        """(plain or mirrored, frames) which steering with these tags may jump to."""
        return np.asarray(self.allowed_sets(text)[self._pose_sets] & (self._pose_kinds & (MOVING | STILL) > 0))

    def tensors(self) -> Tensors:
        gaits = gait_bits(loaded_model(model_from(self._database)).handle)
        return {
            "tags.gaits": gaits.reshape(len(self._sets), GAIT_ROWS, -1),
            "tags.sets": self._sets.astype(np.uint8),
            "tags.kinds": self._set_kinds,
            "combinations.names": pack_names(self.names),
            "combinations.sets": np.array([self.allowed_sets(text) for text in self.names], dtype=np.uint8),
            "combinations.pools": self.table,
        }

    def allowed_sets(self, text: str) -> Mask:
        tags = self._database.tags
        allowed = self._set_kinds > 0
        unasked = self._database.tensors["tags.opt_in"].astype(bool)
        for wish in filter(None, map(str.strip, text.split(","))):
            if (tag := wish.removeprefix("-")) not in tags:
                raise unknown_name("tag", tag, tags)
            allowed &= self._sets[:, tags.index(tag)] == (tag == wish)
            unasked[tags.index(tag)] &= tag != wish
        counts = (self._sets & unasked).sum(axis=1)
        searchable = allowed & (self._set_kinds & (MOVING | STILL) > 0)
        return np.asarray(allowed & (counts <= counts[searchable].min() if searchable.any() else False))

    def _pools_of(self, text: str) -> list[list[int]]:
        kinds = np.where(self.allowed_sets(text)[self._pose_sets], self._pose_kinds, 0)

        def first_of(choices: Sequence[int]) -> list[int]:
            sides = next(poses for kind in choices if (poses := kinds & kind > 0).any())
            return [self._pool_number(np.flatnonzero(side)) for side in sides]

        return [first_of((MOVING, STILL)), first_of((STILL, PAUSE, MOVING))]

    def _pool_number(self, frames: Integers) -> int:
        if not len(frames):
            return -1
        number = next((n for n, pool in enumerate(self.pools) if np.array_equal(pool, frames)), len(self.pools))
        if number == len(self.pools):
            self.pools.append(frames)
        return number


def _tag_sets_of_both_sides(database: Database) -> tuple[Mask, Integers]:
    """The stored sets and then any new ones that mirroring makes, and (2, frames) each pose's set."""
    stored = database.tensors["tags.sets"].astype(bool)
    images = stored[:, database.tensors["tags.mirror"]].tolist()
    sets = stored.tolist()
    for image in images:
        if image not in sets:
            sets.append(image)
    plain = database.tensors["poses.tag_set"]
    mirrored = np.array([sets.index(image) for image in images])[plain]
    return np.array(sets, dtype=bool).reshape(len(sets), -1), np.stack([plain, mirrored])


def pose_kinds(database: Database) -> Integers:
    """(plain or mirrored, frames) the kinds of search that may return each pose."""
    kinds = np.where(database.flagged(PoseFlag.STILL), STILL, MOVING) * ~database.flagged(NEVER_JUMPED_TO)
    kinds |= PAUSE * (database.flagged(PoseFlag.PAUSE) & ~database.flagged(PoseFlag.DO_NOT_USE | PoseFlag.NEXT_NATURAL))
    plays_mirrored = np.repeat([clip.mirrored for clip in database.clips], np.diff(database.tensors["clips.starts"]))
    return np.stack([kinds, kinds * plays_mirrored]).astype(np.uint8)
