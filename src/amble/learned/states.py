"""How far apart two states are: a state is a pose's features, and then its extra features."""

import torch
from torch import Tensor

from amble.learned.frames import Frames


class StateMetric:
    """Linear maps from a difference of states to vectors whose lengths say how much it matters."""

    def __init__(self, frames: Frames, states: Tensor) -> None:
        self._weights = frames.weights
        sample = frames.sample()
        inputs = states[sample].cpu().double()
        outputs = frames.markers[sample].cpu().double() / frames.size / (frames.markers.shape[1] / 3) ** 0.5
        inputs, outputs = inputs - inputs.mean(0), outputs - outputs.mean(0)
        covariance = inputs.T @ inputs / len(inputs) + 1e-4 * torch.eye(inputs.shape[1])
        axes, sizes, _ = torch.linalg.svd(torch.linalg.solve(covariance, inputs.T @ outputs / len(inputs)), False)
        # The floor keeps hold of the numbers that only tell of the coming motion.
        to_joints = axes * (sizes + 0.002)
        principal = torch.linalg.eigh(to_joints.T @ covariance @ to_joints).eigenvectors.flip(1)
        self._to_joints: Tensor = (to_joints @ principal).float().to(states.device)

    def at_joints(self, differences: Tensor) -> Tensor:
        """As long as the joints' RMS error would be on a human, in metres, were the decompressor linear.

        The numbers that vary most come first.
        """
        return differences @ self._to_joints

    def in_search(self, differences: Tensor) -> Tensor:
        """As long as the distance that the search sees."""
        return differences[..., : len(self._weights)] * self._weights
