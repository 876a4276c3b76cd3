"""A codebook: stretches of real motion, as splines through the decompressor's states."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from amble.formats.container import Tensors
from amble.learned.splines import key_shares
from amble.learned.stretches import Stretch, count_keys, with_only
from amble.model.database import ClipFlag
from amble.model.model import Model, database_of, loaded_model
from amble.motion.arrays import Floats
from amble.native.playing import frame_gaits

_LONGEST_RUN = np.iinfo(np.int16).max


@dataclass(frozen=True, eq=False)
class Codebook:
    stretches: list[Stretch]
    keys: NDArray[np.uint8]
    """(keys, a state's width), a stretch after another. A number is worth `least` + `steps` x its byte."""
    least: Floats
    steps: Floats

    def states(self, frames: int) -> Floats:
        """A row for each of the exact model's frames, as the runtime plays it. Those that were not kept are zero."""
        states, first = np.zeros((frames, len(self.least)), np.float32), 0
        for stretch in self.stretches:
            keys, shares = key_shares(stretch.length, stretch.segments, stretch.loop)
            states[stretch.frames] = self.least + self.steps * np.einsum("fkn,fk->fn", self.keys[first + keys], shares)
            first += count_keys([stretch])
        return states

    def tensors(self, exact: Model) -> Tensors:
        database, stretches = with_only(database_of(exact), self.stretches), self.stretches
        kept = np.concatenate([np.arange(stretch.start, stretch.stop) for stretch in stretches])
        gaits = frame_gaits(loaded_model(exact).handle, len(database))
        frames = np.column_stack([database.flags, database.tensors["poses.tag_set"], gaits])[kept]
        is_new = np.r_[True, (frames[1:] != frames[:-1]).any(axis=1)] | (np.arange(len(kept)) % _LONGEST_RUN == 0)
        events = database.tensors["events.table"]
        events = events[np.isin(events[:, 0], kept)]
        table = [
            (own.length, own.segments, ClipFlag.LOOP * own.loop | ClipFlag.MIRRORED * own.mirrored) for own in stretches
        ]
        runs = np.column_stack([np.diff(np.flatnonzero(is_new), append=len(kept)), frames[is_new]])
        return {
            "codebook.stretches": np.array(table, np.int32),
            "codebook.keys": self.keys,
            "codebook.least": self.least,
            "codebook.steps": self.steps,
            "codebook.runs": runs.astype(np.int16),
            "codebook.events": np.column_stack([np.searchsorted(kept, events[:, 0]), events[:, 1]]).astype(np.int32),
        }
