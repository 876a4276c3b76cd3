"""Trains a poser's networks."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor

from amble.formats.container import Tensors
from amble.posing.collecting import Collection
from amble.posing.examples import AnyPointsExamples, SchemeExamples
from amble.posing.schemes import SCHEMES, find_limbs, find_schemes
from amble.posing.variation import VariedPoses
from amble.training.loop import Step, Training
from amble.training.network import Network

Examples = AnyPointsExamples | SchemeExamples

_WIDTH, _BLOCKS, _BATCH = 256, 3, 1024
_PAPER_WIDTHS, _PAPER_BATCH, _PAPER_L2 = (300, 400, 300, 200), 256, 1e-7
# Metres of error that count as much as a radian.
_ANGLE_WEIGHT = 0.05


def learn_any_points(collection: Collection, training: Training, share: float) -> Tensors:
    """One residual network for any set of points, with the distance as its loss."""
    examples = AnyPointsExamples(collection, VariedPoses(collection))
    sensed, size = len(collection.points.sensed), collection.size
    outputs = 3 * (sensed + len(collection.body.skeleton) + 2)
    network = Network(4 * sensed + 1, [_WIDTH], outputs, blocks=_BLOCKS, skip=True)
    network.normalise_inputs(0.0, np.repeat([0.2 * size, 1.0, 0.25 * size], [3 * sensed, sensed, 1]))
    typical = examples.draw(_BATCH, np.random.default_rng(0))[1].mean(axis=0).ravel()
    network.normalise_outputs(typical, np.repeat([0.1 * size, 0.25], [3 * sensed, outputs - 3 * sensed]))

    def distance(errors: Tensor) -> Tensor:
        points = (errors[:, :sensed].square().sum(-1) / size**2 + 1e-5).sqrt()
        return points.mean() + _ANGLE_WEIGHT * (errors[:, sensed:].square().sum(-1) + 1e-4).sqrt().mean()

    loss = partial(_loss, network.to(training.device), examples, _BATCH, distance)
    training.fit("Learning poses", network, loss, share=share, learning_rate=3e-3, weight_decay=0.05)
    return network.weights().to_tensors("network")


def learn_schemes(collection: Collection, training: Training, share: float) -> Tensors:
    """The paper's three SELU networks, by least squares with an L2 penalty."""
    schemes, sensed = find_schemes(collection), len(collection.points.sensed)
    tensors: Tensors = {"schemes.limbs": find_limbs(collection)}
    # The smallest scheme has the hardest task, and the others build on it.
    for scheme, part in zip(range(SCHEMES), (0.5, 0.3, 0.2), strict=True):
        examples = SchemeExamples(collection, schemes <= scheme)
        inputs, answers = (array.reshape(4096, -1) for array in examples.draw(4096, np.random.default_rng(0)))
        network = Network(inputs.shape[1], _PAPER_WIDTHS, answers.shape[1], activation="selu")
        network.normalise_inputs(inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.1 * collection.size))
        network.normalise_outputs(answers.mean(axis=0), answers.std(axis=0))
        squares = partial(_squares, network, sensed, collection.size)
        loss = partial(_loss, network.to(training.device), examples, _PAPER_BATCH, squares)
        stage = f"Learning poses from {np.sum(schemes <= scheme)} points ({scheme + 1} of {SCHEMES})"
        training.fit(stage, network, loss, share=share * part, optimiser="adamw", learning_rate=1e-3)
        tensors |= network.weights().to_tensors(f"schemes.{scheme}")
    return tensors


def _squares(network: Network, sensed: int, size: float, errors: Tensor) -> Tensor:
    penalty = sum(weight.square().sum() for weight in network.parameters() if weight.ndim == 2)
    points, angles = errors[:, :sensed].square().mean() / size**2, errors[:, sensed:].square().mean()
    return points + _ANGLE_WEIGHT**2 * angles + _PAPER_L2 * penalty


def _loss(network: Network, examples: Examples, batch: int, measure: Callable[[Tensor], Tensor], _: Step) -> Tensor:
    # The loop seeds PyTorch for each step and each process.
    drawn = examples.draw(batch, np.random.default_rng(int(torch.randint(2**62, ()))))
    inputs, answers = (torch.from_numpy(array).to(network.input_mean.device) for array in drawn)
    return measure(network(inputs).view_as(answers) - answers)
