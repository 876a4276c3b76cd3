"""The rate that a file means, from the rounded times that it holds."""

import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from amble.motion.arrays import Floats

# In order of preference, where rounding leaves a choice.
_USUAL_RATES = (30, 60, 120, 24, 25, 50, 100, 240, 90, 48, 15, 12, 30000 / 1001, 60000 / 1001, 24000 / 1001)
_KEYED_RATES = (30, 24, 25, 30000 / 1001, 24000 / 1001, 48, 50, 60, 60000 / 1001, 90, 100, 120, 240)
_FASTEST_RATE = 1000


def rate_from_frame_time(seconds: Decimal) -> float:
    """0.0333 means 30 Hz, not 30.03: a round rate wins if its frame time has the digits that were written."""
    rate = 1 / float(seconds)
    if abs(rate - round(rate)) < 1e-6 * rate:
        return float(round(rate))
    digits = seconds.normalize().as_tuple()
    if len(digits.digits) < 2:
        return rate
    slack = max(10.0 ** int(digits.exponent), 1e-6 * float(seconds))
    rates = (*_USUAL_RATES, max(round(rate), 1))
    return next((float(usual) for usual in rates if abs(1 / usual - float(seconds)) < slack), rate)


def rate_from_key_times(takes: Sequence[Floats], stated: float | None = None) -> float | None:
    """A rate at which every key falls on a frame, given each take's sorted times in seconds. None if there is none.

    Keys may be sparse, so a rate below 24 is taken only where the file states it.
    """
    gaps = np.concatenate([np.zeros(0), *(np.diff(times) for times in takes)])
    gaps = gaps[gaps > 1 / _FASTEST_RATE / 2]
    rates = [rate for rate in (stated, *_KEYED_RATES) if rate is not None and 0 < rate <= _FASTEST_RATE]
    if len(gaps):
        measured = float(1 / gaps[gaps < 1.5 * gaps.min()].mean())
        rates += [rate * math.ceil(24 / rate) for rate in (max(round(measured), 1), measured)]
    elapsed = np.concatenate([np.zeros(1), *(times - times[0] for times in takes if len(times))])
    # The first pass tells 29.97 from 30. The second allows for times that were rounded to milliseconds.
    for slack in (2e-5, 1.1e-3):
        for rate in rates:
            errors = np.abs(elapsed - np.round(elapsed * rate) / rate)
            if (errors < min(slack, 0.1 / rate) + 2e-7 * elapsed).all() and rate <= _FASTEST_RATE:
                return float(rate)
    return None


def frame_times(start: float, end: float, fps: float) -> Floats:
    return start + np.arange(frame_count(start, end, fps)) / fps


def frame_count(start: float, end: float, fps: float) -> int:
    return int(max(end - start, 0) * fps + 0.1) + 1
