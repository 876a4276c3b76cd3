"""Trades a little accuracy for speed: the runtime reads no weights for a ReLU that is zero."""

from torch import Tensor

from amble.training.network import Network

_ROWS, _PRICE = 48, 0.25


def with_running_cost(error: Tensor, network: Network, inputs: Tensor) -> Tensor:
    """The loss `error`, raised by a share of itself for the units that a few of `inputs` make active."""
    return error + _PRICE * error.detach() * network.activity(inputs[:: len(inputs) // _ROWS + 1].detach())
