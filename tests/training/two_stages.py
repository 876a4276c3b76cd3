"""A small training, for the tests of the loop. As a program, it is one process of `torchrun`."""

import os
import sys

import torch

from amble.training.budget import Budget
from amble.training.loop import Training
from amble.training.network import Network


def train(budget=None, *, meddle=lambda stage, step: 0.0, optimiser="soap", **options):
    """Fits a sine and then a cosine. `meddle` is called at each step, and its result is added to the loss."""
    with Training(budget or Budget(steps=100), **options) as training:
        networks, records = [], []
        for curve in (torch.sin, torch.cos):
            network = Network(2, (16, 16), 2)

            def loss(step, network=network, curve=curve):
                points = torch.randn(64, 2)
                return (network(points) - curve(points)).square().mean() + meddle(curve.__name__, step)

            fitted = training.fit(curve.__name__, network, loss, share=0.5, optimiser=optimiser, learning_rate=0.02)
            networks.append(network)
            records.append(fitted)
    return torch.cat([parameter.detach().flatten() for net in networks for parameter in net.parameters()]), records


if __name__ == "__main__":
    draws = []
    weights, _ = train(meddle=lambda *_: draws.append(torch.rand(())) or 0.0, checkpoint=f"{sys.argv[1]}/checkpoint")
    torch.save((weights, torch.stack(draws)), f"{sys.argv[1]}/{os.environ['RANK']}.pt")
