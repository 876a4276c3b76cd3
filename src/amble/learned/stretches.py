"""Chooses the stretches of motion that a codebook keeps: those that the exact character plays most."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from amble.analysis.contacts import body_size
from amble.learned.combinations import MOVING, PAUSE, STILL, pose_kinds
from amble.learned.pose_vectors import MARKER_DISTANCE
from amble.learned.splines import SPARE_KEYS, fit_spline
from amble.model.database import Database, PoseFlag, Source, StoredClip, ending_length
from amble.motion import rotations as quat
from amble.motion.arrays import Floats, Integers, Mask
from amble.motion.spans import bridged, spans, widened

# Seconds between keys. A stretch takes the longest that leaves its joints within these metres for a human: on the
# whole, and in its worst second, which may be the one walk in a long idle.
_SPACINGS = (1 / 30, 1 / 20, 1 / 15, 1 / 12, 1 / 10, 1 / 7.5, 1 / 5)
_MEAN_TOLERANCE, _WORST_TOLERANCE = 0.002, 0.004
# In seconds. Play is counted over a window.
_WINDOW, _LEAD_IN, _SHORTEST_GAP = 0.5, 0.05, 0.4
# A loop of up to so many seconds is kept whole, and an idle this far each way from where it is entered.
_LONGEST_WHOLE = 30.0


@dataclass(frozen=True)
class Stretch:
    start: int
    stop: int
    """Its frames in the exact model, as in a slice."""
    segments: int
    loop: bool
    mirrored: bool

    @property
    def frames(self) -> slice:
        return slice(self.start, self.stop)

    @property
    def length(self) -> int:
        return self.stop - self.start


class StretchChooser:
    def __init__(self, database: Database) -> None:
        self._database, self._usable = database, ~database.flagged(PoseFlag.DO_NOT_USE)
        self._size = body_size(database.skeleton, database.rig)
        self._misses = np.zeros((len(_SPACINGS), len(database) + 1))
        """For each spacing, the running total of the joints' distance from a spline."""
        for clip, start, stop in self._runs(self._usable):
            rotations, positions = database.skeleton.to_world(*database.local_pose(slice(start, stop)))
            # A point off each joint, so that the turn of a head or a hand counts.
            joints = positions + quat.rotate(rotations, np.full(3, MARKER_DISTANCE * self._size / math.sqrt(3)))
            for misses, spacing in zip(self._misses, _SPACINGS, strict=True):
                segments = self._segments(stop - start, spacing)
                fitted = fit_spline(joints.reshape(len(joints), -1), segments, _is_loop(clip, start, stop))[1]
                misses[start + 1 : stop + 1] = np.linalg.norm(fitted.reshape(joints.shape) - joints, axis=2).mean(1)
        self._misses = self._misses.cumsum(axis=1)

    def choose(self, played: Integers, most_keys: int) -> list[Stretch]:
        """`played` has a frame for each moment of play. Motion that nothing else stands in for is kept in any case."""
        if count_keys(whole := self._stretches(self._usable)) <= most_keys:
            return whole
        worth = self._worth(played)
        needed, levels = self._needed(worth), np.unique(worth)
        too_low, enough = -1, len(levels) - 1
        while enough - too_low > 1:
            middle = (too_low + enough) // 2
            fits = count_keys(self._around(needed | (worth > levels[middle]))) <= most_keys
            too_low, enough = (too_low, middle) if fits else (middle, enough)
        return self._around(needed | (worth > levels[enough]))

    def _worth(self, played: Integers) -> Floats:
        database = self._database
        worth = np.bincount(played, minlength=len(database)).astype(np.float64)
        if any(channel.source == Source.PARTNER for channel in database.channels) and "paired" in database.tags:
            # No partner is recorded, and a leader may do anything that the takes have.
            worth += database.frame_tags[:, database.tags.index("paired")] * 2 * worth.mean()
        for clip in database.clips:
            worth[clip.frames] = uniform_filter1d(worth[clip.frames], self._frames_in(_WINDOW) | 1)
        # Ties are broken a second at a time, so that what is never played fills the room that is left.
        seconds = np.arange(len(database)) // self._frames_in(1)
        worth += 1e-6 * np.random.default_rng(0).random(seconds[-1] + 1)[seconds]
        return np.where(self._usable, worth, 0)

    def _needed(self, worth: Floats) -> Mask:
        """The most played of each set of tags, moving, still and pausing, and of each event's marks."""
        database, needed = self._database, np.zeros(len(worth), bool)
        sets, (marked, events) = database.tensors["poses.tag_set"], database.tensors["events.table"].T
        plain = pose_kinds(database)[0]
        masks = (plain & kind > 0 for kind in (MOVING, STILL, PAUSE))
        kinds = [(np.flatnonzero(mask), sets[mask]) for mask in masks]
        for frames, labels in [*kinds, (marked, events)]:
            ranked = np.argsort(-worth[frames], kind="stable")
            needed[frames[ranked[np.unique(labels[ranked], return_index=True)[1]]]] = True
        return widened(needed, self._frames_in(_WINDOW / 2), self._frames_in(_WINDOW)) & self._usable

    def _around(self, wanted: Mask) -> list[Stretch]:
        database, kept = self._database, np.zeros_like(wanted)
        still, longest = database.flagged(PoseFlag.STILL), self._frames_in(_LONGEST_WHOLE)
        for clip, start, stop in self._runs(self._usable):
            own = wanted[start:stop]
            if _is_loop(clip, start, stop) and stop - start <= longest:
                kept[start:stop] = own.any()
                continue
            idles = np.zeros_like(own)
            for first, end in spans(still[start:stop]):
                idles[first:end] = widened(own[first:end], longest, longest)
            # A stretch goes on past its last wanted frame, for a search to leave it in.
            own = widened(own | idles, self._frames_in(_LEAD_IN), ending_length(stop - start, database.rate))
            kept[start:stop] = bridged(own, self._frames_in(_SHORTEST_GAP))
        return self._stretches(kept)

    def _stretches(self, kept: Mask) -> list[Stretch]:
        stretches = []
        for clip, start, stop in self._runs(kept):
            segments = self._segments(stop - start, self._spacing(start, stop))
            stretches.append(Stretch(start, stop, segments, _is_loop(clip, start, stop), clip.mirrored))
        return stretches

    def _spacing(self, start: int, stop: int) -> float:
        totals, second = self._misses[:, start : stop + 1] / self._size, min(self._frames_in(1), stop - start)
        mean = (totals[:, -1] - totals[:, 0]) / (stop - start)
        worst = (totals[:, second:] - totals[:, :-second]).max(axis=1) / second
        return float(
            max(np.compress((mean <= _MEAN_TOLERANCE) & (worst <= _WORST_TOLERANCE), _SPACINGS), default=_SPACINGS[0])
        )

    def _runs(self, mask: Mask) -> Iterator[tuple[StoredClip, int, int]]:
        for clip in self._database.clips:
            for start, stop in spans(mask[clip.frames]):
                yield clip, clip.start + start, clip.start + stop

    def _segments(self, frames: int, spacing: float) -> int:
        return math.ceil(frames / max(spacing * self._database.rate, 1) - 1e-6)

    def _frames_in(self, seconds: float) -> int:
        return round(seconds * self._database.rate)


def count_keys(stretches: list[Stretch]) -> int:
    return sum(stretch.segments + SPARE_KEYS for stretch in stretches)


def with_only(database: Database, stretches: list[Stretch]) -> Database:
    """A copy in which every other frame is do-not-use, and no search lands just before a cut."""
    flags = database.flags | np.uint8(PoseFlag.DO_NOT_USE)
    usable = ~database.flagged(PoseFlag.DO_NOT_USE)
    for stretch in stretches:
        flags[stretch.frames] = database.flags[stretch.frames]
        clip = database.clips[int(database.clip_of(np.array(stretch.start)))]
        # Where a loop is cut, its last frame no longer leads on to its first.
        went_on = usable[stretch.stop] if stretch.stop < clip.stop else clip.loop and not stretch.loop
        if went_on:
            ending = flags[stretch.stop - ending_length(stretch.length, database.rate) : stretch.stop]
            ending[ending & PoseFlag.STILL == 0] |= np.uint8(PoseFlag.ENDING)
    return replace(database, tensors=database.tensors | {"poses.flags": flags})


def _is_loop(clip: StoredClip, start: int, stop: int) -> bool:
    return clip.loop and (start, stop) == (clip.start, clip.stop)
