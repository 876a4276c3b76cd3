"""glTF's step, linear and cubic keys."""

from dataclasses import dataclass

import numpy as np

from amble.motion import rotations as quat
from amble.motion.arrays import Floats

# A key that rounding put a hair after its frame still belongs to that frame.
_HAIR_SECONDS = 1e-4


@dataclass(frozen=True)
class Keys:
    times: Floats
    values: Floats
    """(keys, width); for cubic keys (3 * keys, width), each value between its incoming and outgoing tangent."""
    interpolation: str

    def sample(self, times: Floats) -> Floats:
        """(len(times), width), or (width,) if the keys never change. The first and last keys hold outside them."""
        cubic = self.interpolation == "CUBICSPLINE"
        values = self.values[1::3] if cubic else self.values
        if len(values) == 1 or (not cubic and (values == values[0]).all()):
            return np.asarray(values[0])
        if self.interpolation == "STEP":
            return values[np.maximum(np.searchsorted(self.times, times + _HAIR_SECONDS, side="right") - 1, 0)]
        before = np.clip(np.searchsorted(self.times, times, side="right") - 1, 0, len(values) - 2)
        span = np.maximum(self.times[before + 1] - self.times[before], 1e-12)[:, None]
        t = np.clip((times - self.times[before])[:, None] / span, 0, 1)
        start, end = values[before], values[before + 1]
        if cubic:
            leaving, arriving = self.values[3 * before + 2] * span, self.values[3 * before + 3] * span
            eased = t * t * (3 - 2 * t)
            return np.asarray(start + eased * (end - start) + t * (1 - t) * ((1 - t) * leaving - t * arriving))
        if values.shape[1] == 4:
            return quat.slerp(quat.unit(start), quat.unit(end), t[:, 0])
        return np.asarray(start + t * (end - start))
