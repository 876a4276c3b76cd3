"""Stretches of consecutive frames."""

import numpy as np

from amble.motion.arrays import Mask


def spans(mask: Mask) -> list[tuple[int, int]]:
    """The start and stop, as in a slice, of each stretch of true frames."""
    padded = np.concatenate([[False], mask, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def longest(mask: Mask) -> tuple[int, int]:
    """Of a mask that has at least one stretch."""
    return max(spans(mask), key=lambda span: span[1] - span[0])


def sustained(mask: Mask, frames: float) -> Mask:
    """Only the stretches that last at least this many frames."""
    kept = np.zeros_like(mask)
    for start, stop in spans(mask):
        kept[start:stop] = stop - start >= frames
    return kept


def bridged(mask: Mask, frames: float) -> Mask:
    """With the gaps between stretches filled, where they are shorter than this many frames."""
    filled = mask.copy()
    for start, stop in spans(~mask):
        filled[start:stop] = stop - start < frames and start > 0 and stop < len(mask)
    return filled


def widened(mask: Mask, before: float, after: float) -> Mask:
    """With each stretch begun some frames earlier and ended some later."""
    wide = mask.copy()
    for start, stop in spans(mask):
        wide[max(start - round(before), 0) : stop + round(after)] = True
    return wide


def grown(seeds: Mask, within: Mask) -> Mask:
    """The stretches of `within` that hold a seed: a threshold with hysteresis."""
    kept = np.zeros_like(within)
    for start, stop in spans(within):
        kept[start:stop] = seeds[start:stop].any()
    return kept
