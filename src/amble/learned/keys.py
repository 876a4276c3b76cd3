"""Fits splines through the states of the chosen stretches, and trains their keys together with the decompressor."""

import numpy as np
import torch
from torch import Tensor, nn

from amble.learned.codebook import Codebook
from amble.learned.decompressor import draw_pairs, pose_error
from amble.learned.frames import Frames
from amble.learned.plan import Sizes
from amble.learned.splines import distinct_keys, fit_spline, key_shares
from amble.learned.stretches import Stretch
from amble.learned.thrift import with_running_cost
from amble.training.loop import Step, Training
from amble.training.network import Network

KEYS_STAGE = "Learning the codebook"

_TOP_BYTE = 255
# A key is in few batches, so it takes steps this many times as long as a weight's.
_KEY_PACE = 3.0
# Of the training: the keys are bytes from here on, and the decompressor makes up for their rounding.
_ROUNDED_FROM = 0.8


def train_codebook(
    training: Training,
    frames: Frames,
    stretches: list[Stretch],
    decompressor: Network,
    states: Tensor,
    sizes: Sizes,
    *,
    share: float,
) -> Codebook:
    """`states` are the auto-encoder's, for each frame. `decompressor` is trained on in place."""
    splines = _Splines(stretches, states, frames.features.shape[1])

    def loss(step: Step) -> Tensor:
        rows = draw_pairs(frames, sizes.batch // 3)
        played = splines.states(rows, rounded=step.done >= _ROUNDED_FROM)
        return with_running_cost(100 * pose_error(frames, decompressor(played), rows), decompressor, played)

    training.fit(KEYS_STAGE, nn.ModuleList([splines, decompressor]), loss, share=share, learning_rate=2e-3)
    return splines.codebook()


class _Splines(nn.Module):
    """Keys are counted in bytes. Their features stay as they were fitted, since the search reads them."""

    least: Tensor
    steps: Tensor
    features: Tensor
    gain: Tensor

    def __init__(self, stretches: list[Stretch], states: Tensor, features: int) -> None:
        super().__init__()
        values, fitted, stored, count = states.cpu().numpy().astype(np.float64), [], [], 0
        keys_of, shares_of = np.zeros((len(values), 4), np.int64), np.zeros((len(values), 4), np.float32)
        for stretch in stretches:
            keys, shares_of[stretch.frames] = key_shares(stretch.length, stretch.segments, stretch.loop)
            keys_of[stretch.frames] = count + keys
            stored.append(count + distinct_keys(stretch.segments, stretch.loop))
            fitted.append(fit_spline(values[stretch.frames], stretch.segments, stretch.loop)[0])
            count += len(fitted[-1])
        every = np.concatenate(fitted)
        least, steps = every.min(axis=0), np.maximum(np.ptp(every, axis=0), 1e-6) / _TOP_BYTE
        self._stretches, self._stored = stretches, np.concatenate(stored)
        self._keys_of = torch.tensor(keys_of, device=states.device)
        self._shares_of = states.new_tensor(shares_of)
        in_bytes, gain = (every - least) / steps, _KEY_PACE / np.maximum(steps[features:], 1e-3)
        constants = {"least": least, "steps": steps, "features": in_bytes[:, :features].round(), "gain": gain}
        for name, array in constants.items():
            self.register_buffer(name, states.new_tensor(array))
        # Flat, so that the optimiser does not take the keys for a layer's weights.
        self.extras = nn.Parameter(states.new_tensor(in_bytes[:, features:] / gain).flatten())

    def states(self, rows: Tensor, *, rounded: bool) -> Tensor:
        keys = self._keys(self._keys_of[rows].flatten(), rounded=rounded).view(len(rows), 4, -1)
        return torch.addcmul(self.least, (keys * self._shares_of[rows, :, None]).sum(1), self.steps)

    @torch.no_grad()
    def codebook(self) -> Codebook:
        keys = self._keys(torch.tensor(self._stored, device=self.least.device), rounded=True)
        least, steps = self.least.cpu().numpy(), self.steps.cpu().numpy()
        return Codebook(self._stretches, keys.round().cpu().numpy().astype(np.uint8), least, steps)

    def _keys(self, numbers: Tensor, *, rounded: bool) -> Tensor:
        extras = self.extras.view(len(self.features), -1).index_select(0, numbers) * self.gain
        extras = extras.clamp(0, _TOP_BYTE)
        return torch.cat([self.features[numbers], extras.detach().round() if rounded else extras], dim=1)
