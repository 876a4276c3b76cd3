"""Trains the decompressor, and the compressor that finds its extra features."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from amble.learned.frames import Frames, in_chunks, spread
from amble.learned.markers import mean_distance
from amble.learned.plan import Sizes
from amble.learned.thrift import with_running_cost
from amble.training.loop import Step, Training
from amble.training.network import Network, linear_fit
from amble.training.weights import Weights

# Seconds ahead at which the compressor sees the joints, and at which a state must let them be foreseen. A state that
# holds the coming motion is one that the stepper can play on from.
_GLIMPSE, _FORESEEN = 1 / 15, (0.1, 0.2)
_SHARE_FOR_RECOVERY = 0.5


@dataclass(frozen=True)
class Decompression:
    network: Network
    states: Tensor
    """(frames, features + extra features)."""


def train_decompressor(
    training: Training,
    frames: Frames,
    sizes: Sizes,
    *,
    extras: int,
    foresight: bool,
    share: float,
    earlier: Weights | None,
) -> Decompression:
    """With `foresight`, the extra features also serve the stepper."""
    coder = _AutoEncoder(frames, sizes, extras, foresight)
    if earlier:
        coder.decompressor.start_from(earlier)
    if earlier and extras:
        # A model does not ship its compressor. Learning one for its decompressor gives back the same extra features.
        coder.decompressor.requires_grad_(False)
        recovery = share * _SHARE_FOR_RECOVERY
        training.fit("Recovering the extra features", coder, coder.loss, share=recovery, learning_rate=1e-2)
        coder.decompressor.requires_grad_(True)
        share *= 1 - _SHARE_FOR_RECOVERY
    training.fit("Learning the decompressor", coder, coder.loss, share=share, learning_rate=1e-3 if earlier else 3e-3)
    return Decompression(
        coder.decompressor, in_chunks(coder.states, torch.arange(len(frames.poses), device=training.device))
    )


def draw_pairs(frames: Frames, pairs: int) -> Tensor:
    """Some frames, and then each of them a moment later, so that an error cannot flicker."""
    firsts = frames.draw(pairs)
    return torch.cat([firsts, frames.later(firsts, 1 / 30)])


def pose_error(frames: Frames, poses: Tensor, rows: Tensor) -> Tensor:
    """About metres at a human's joints, for `rows` from `draw_pairs`."""
    misses = (frames.kinematics(poses) - frames.markers[rows].T.view(3, -1, len(rows))) / frames.size
    earlier, later = misses.chunk(2, dim=-1)
    elsewhere = ((poses - frames.poses[rows]).abs() @ frames.pose_weights).mean()
    return mean_distance(misses) + mean_distance(later - earlier) + elsewhere


class _AutoEncoder(nn.Module):
    def __init__(self, frames: Frames, sizes: Sizes, extras: int, foresight: bool) -> None:
        super().__init__()
        self._frames, self._pairs = frames, sizes.batch // 3
        width = frames.features.shape[1] + extras
        sample = frames.sample()
        self.decompressor = Network(width, sizes.decompressor, frames.layout.width, skip=True)
        self.decompressor.normalise_outputs(*spread(frames.poses[sample]))
        self.compressor = self.foreseer = None
        if extras:
            mean, scale = spread(self._description(sample))
            self.compressor = Network(len(mean), (sizes.decompressor[0] // 2,), extras, skip=True)
            self.compressor.normalise_inputs(mean, scale)
        if extras and foresight:
            mean, scale = spread(self._coming(sample))
            self.foreseer = Network(width, (sizes.decompressor[0] // 2,), len(mean), skip=True)
            self.foreseer.normalise_outputs(mean, scale)
        self.to(frames.poses.device)
        self._begin_linear(frames.sample(8000), extras)

    def states(self, rows: Tensor) -> Tensor:
        features = self._frames.features[rows]
        return torch.cat([features, self.compressor(self._description(rows))], dim=1) if self.compressor else features

    def loss(self, _: Step) -> Tensor:
        """About centimetres at the joints."""
        frames, pairs = self._frames, self._pairs
        rows = draw_pairs(frames, pairs)
        states = self.states(rows)
        loss = pose_error(frames, self.decompressor(states), rows)
        if self.compressor:
            extras = states[:, frames.features.shape[1] :]
            loss = loss + 2e-4 * extras.square().mean() + 2e-3 * (extras[pairs:] - extras[:pairs]).abs().mean()
        if self.foreseer:
            unforeseen = (self.foreseer(states[:pairs]) - self._coming(rows[:pairs])) / frames.size
            loss = loss + 0.2 * mean_distance(unforeseen.view(pairs, len(_FORESEEN), 3, -1), axis=2)
        return with_running_cost(100 * loss, self.decompressor, states)

    @torch.no_grad()
    def _begin_linear(self, rows: Tensor, extras: int) -> None:
        """The extra features begin as the principal components of what the features leave untold."""
        frames = self._frames
        if self.compressor:
            markers = frames.markers.shape[1] / 3
            parts = [frames.markers[rows] / frames.size, frames.poses[rows] * frames.pose_weights * markers]
            told = torch.cat([*parts, 0.5 * self._coming(rows) / frames.size] if self.foreseer else parts, dim=1)
            untold = told - frames.features[rows] @ linear_fit(frames.features[rows], told)
            untold -= untold.mean(0)
            variances, axes = torch.linalg.eigh((untold.T @ untold / len(rows)).cpu().double())
            components = untold @ (axes / (variances.abs() + 1e-4).sqrt()).flip(1)[:, :extras].to(untold)
            padded = nn.functional.pad(components, (0, extras - components.shape[1]))
            self.compressor.begin_linear(self._description(rows), padded)
        self.decompressor.begin_linear(self.states(rows), frames.poses[rows])
        if self.foreseer:
            self.foreseer.begin_linear(self.states(rows), self._coming(rows))

    def _description(self, rows: Tensor) -> Tensor:
        frames = self._frames
        return torch.cat([frames.poses[rows], frames.features[rows], frames.joint_moves(rows, _GLIMPSE)], dim=1)

    def _coming(self, rows: Tensor) -> Tensor:
        return torch.cat([self._frames.joint_moves(rows, seconds) for seconds in _FORESEEN], dim=1)
