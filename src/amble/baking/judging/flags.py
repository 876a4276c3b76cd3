"""What a search may do with each frame: jump to it, stand on it, or pause on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from amble.baking.judging.postures import Posture
from amble.baking.preparing import RATE, PreparedClip
from amble.model.database import PoseFlag, ending_length
from amble.motion.arrays import Integers, Mask
from amble.motion.spans import spans, sustained, widened

_PAUSE_FRAMES = 3
_JOLT = 120.0  # m/s²
_JOLT_FACTOR = 4.0  # over the frames around it

Flags = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class TaggedClip:
    clip: PreparedClip
    posture: Posture
    usable: Mask
    next_natural: Mask
    ordinary: Mask
    """The frames of upright locomotion."""
    tag_set: Integers
    """For each frame, a number that all frames with the same tags share."""


def pose_flags(clips: Sequence[TaggedClip], standing: float) -> list[Flags]:
    """`standing` is how high the body carries its hips."""
    calm = [own.usable & _calm(own, standing) for own in clips]
    settled = [_settled(own, mask) for own, mask in zip(clips, calm, strict=True)]
    # The end of a stop still rocks, and shows it when played back and forth. It serves only where nothing better does.
    served = np.unique(np.concatenate([own.tag_set[mask] for own, mask in zip(clips, settled, strict=True)]))
    return [
        _flags(own, np.where(np.isin(own.tag_set, served), best, fair))
        for own, best, fair in zip(clips, settled, calm, strict=True)
    ]


def _calm(own: TaggedClip, standing: float) -> Mask:
    """Frames with every foot down and little going on. Ordinary ones must also look like standing."""
    clip, posture = own.clip, own.posture
    if clip.verdict and clip.verdict.use in ("idle", "locomotion") and (clip.loop or clip.verdict.use == "idle"):
        return np.full(len(clip), clip.verdict.use == "idle")
    planted = clip.contacts.all(axis=1) & (posture.pace < 0.1) & (posture.turning < 0.25)
    upright = (posture.height > 0.88 * standing) & (posture.stance < 0.5)
    calm = planted & (posture.commotion < np.where(own.ordinary, 0.45, 0.8)) & (upright | ~own.ordinary)
    if clip.loop and planted.all() and calm.mean() > 0.7:
        return planted
    margin = round(0.25 * RATE)
    # The standing ends of a start or a stop are short, but would go on if the clip did.
    lasting = sustained(np.pad(calm, margin, mode="wrap" if clip.loop else "edge"), 0.35 * RATE)[margin:-margin]
    return sustained(lasting, min(0.1 * RATE, len(clip)))


def _settled(own: TaggedClip, calm: Mask) -> Mask:
    """Of the calm frames, a whole idle loop, and stretches of a second in which the hips stay within 2 cm."""
    if (own.clip.loop and calm.all()) or (own.clip.verdict and own.clip.verdict.use == "idle"):
        return calm
    settled = calm & (own.posture.commotion < 0.3)
    for start, stop in spans(settled):
        hips = own.posture.hips[start:stop]
        settled[start:stop] = np.linalg.norm(hips - np.median(hips, axis=0), axis=-1) < 0.02
    return sustained(settled, RATE)


def _jolted(own: TaggedClip) -> Mask:
    """Frames beside a twitch in capture. A blend takes on the velocity of the frame it enters, and would magnify it."""
    jolt = own.posture.jolt
    if own.clip.loop or own.clip.closed:
        return np.zeros(len(jolt), dtype=bool)
    usual = median_filter(jolt, size=round(0.25 * RATE) | 1, mode="mirror")
    return widened(jolt > np.maximum(_JOLT, _JOLT_FACTOR * usual), 2, 1)


def _flags(own: TaggedClip, still: Mask) -> Flags:
    clip, posture, usable = own.clip, own.posture, own.usable
    ending, pause = np.zeros(len(clip), dtype=bool), np.zeros(len(clip), dtype=bool)
    # Steering leaves a clip where its locomotion gives way to something else, just as at its end.
    for start, stop in {*spans(usable), *spans(own.ordinary)}:
        if not (clip.loop and stop == len(clip) and usable[0]):
            ending[stop - ending_length(stop - start, RATE) : stop] = True
    ending &= ~still
    next_natural = own.next_natural | (_jolted(own) & usable & ~still)
    lifted = 1 - clip.contacts.mean(axis=1) if clip.contacts.size else 0.0
    unlike_standing = posture.stance + 2 * posture.stride_height + 0.1 * lifted + 0.1 * posture.pace
    for tag_set in np.setdiff1d(own.tag_set, own.tag_set[still]):
        frames = np.flatnonzero((own.tag_set == tag_set) & usable & ~ending & ~next_natural)
        pause[frames[np.argsort(unlike_standing[frames], kind="stable")[:_PAUSE_FRAMES]]] = True
    parts = zip((~usable, next_natural, ending, still, pause), PoseFlag, strict=True)
    return np.array(np.sum([mask * int(flag) for mask, flag in parts], axis=0), dtype=np.uint8)
