"""The PyTorch side of the networks that the runtime can run."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from amble.errors import AmbleError
from amble.training.weights import NORMALISATION, Floats, Weights, Wiring

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "none": lambda value: value,
    "relu": torch.relu_,
    "elu": nn.functional.elu_,
    "selu": torch.selu_,
}


class Network(nn.Module):
    """Layers of the `hidden` widths, then `blocks` residual blocks of the last width, then a linear output.

    A block is h -> activation(h + linear(activation(linear(h)))). `skip` adds a linear path from input to output.
    The runtime reads no weights for a ReLU's zeros, so "relu" runs several times as fast as "elu" or "selu".
    """

    input_mean: Tensor
    input_scale: Tensor
    output_mean: Tensor
    output_scale: Tensor

    def __init__(
        self,
        inputs: int,
        hidden: Sequence[int],
        outputs: int,
        *,
        activation: str = "relu",
        blocks: int = 0,
        skip: bool = False,
    ) -> None:
        super().__init__()
        self.wiring: list[Wiring] = []
        self.layers = nn.ModuleList()
        self._widths = [inputs]
        for width in hidden:
            self._add_layer(width, activation)
        for _ in range(blocks):
            self._add_layer(self._widths[-1], activation)
            self._add_layer(self._widths[-1], activation, added=len(self.wiring) - 1, gain=0.1)
        self._add_layer(outputs, "none", gain=1.0 if activation == "selu" else 0.1)
        if skip:
            self._add_layer(outputs, "none", source=0, added=len(self.wiring), gain=0.1)
        for side, width in (("input", inputs), ("output", outputs)):
            self.register_buffer(f"{side}_mean", torch.zeros(width))
            self.register_buffer(f"{side}_scale", torch.ones(width))

    def normalise_inputs(self, mean: ArrayLike | Tensor, scale: ArrayLike | Tensor) -> None:
        """The layers see (input - mean) / scale. A scale of zero, as a constant input has, counts as 1."""
        self.input_mean[:] = torch.as_tensor(mean)
        self.input_scale[:] = torch.as_tensor(scale)
        self.input_scale[self.input_scale < 1e-8] = 1

    def normalise_outputs(self, mean: ArrayLike | Tensor, scale: ArrayLike | Tensor) -> None:
        """The output is mean + scale x the last layer's."""
        self.output_mean[:] = torch.as_tensor(mean)
        self.output_scale[:] = torch.as_tensor(scale)

    @torch.no_grad()
    def begin_linear(self, inputs: Tensor, outputs: Tensor) -> None:
        """Make a network with a `skip` path the linear map that fits these rows best, as a head start."""
        seen, wanted = (inputs - self.input_mean) / self.input_scale, (outputs - self.output_mean) / self.output_scale
        matrix, last, skip = linear_fit(seen, wanted), self.layers[-2], self.layers[-1]
        last.get_parameter("weight").zero_()
        skip.get_parameter("weight").copy_(matrix.T)
        skip.get_parameter("bias").copy_(wanted.mean(0) - seen.mean(0) @ matrix)

    def forward(self, inputs: Tensor) -> Tensor:
        """(..., inputs) to (..., outputs), both in the caller's units."""
        outputs = torch.addcmul(self.output_mean, self._values(inputs)[-1], self.output_scale)
        return outputs.reshape(*inputs.shape[:-1], self._widths[-1])

    def activity(self, inputs: Tensor) -> Tensor:
        """A smooth share of the ReLUs that these inputs leave above zero. Lowering it makes the runtime faster."""
        results = zip(self._values(inputs)[1:], self.wiring, strict=True)
        active = torch.cat([value for value, wiring in results if wiring.activation == "relu"], dim=1)
        return (active / (active + 0.5 * (active.square().mean(0) + 1e-6).sqrt())).mean()

    def weights(self) -> Weights:
        return Weights(
            tuple(self.wiring),
            tuple(_array(layer.get_parameter("weight")) for layer in self.layers),
            tuple(_array(layer.get_parameter("bias")) for layer in self.layers),
            *(_array(self.get_buffer(name)) for name in NORMALISATION),
        )

    def start_from(self, earlier: Weights) -> None:
        """A warm start: take the weights and the normalisation of an earlier network of the same shape."""
        ours, theirs = ([matrix.shape for matrix in weights.matrices] for weights in (self.weights(), earlier))
        if ours != theirs or tuple(self.wiring) != earlier.wiring:
            raise AmbleError(
                f"The earlier network has layers of {theirs}, and this one of {ours}, so it cannot be a starting "
                "point. Start from one that was trained with the same skeleton and settings, or from none."
            )
        state = {name: getattr(earlier, name) for name in NORMALISATION}
        for index, (matrix, bias) in enumerate(zip(earlier.matrices, earlier.biases, strict=True)):
            state |= {f"layers.{index}.weight": matrix, f"layers.{index}.bias": bias}
        self.load_state_dict({name: torch.tensor(array) for name, array in state.items()})

    def _values(self, inputs: Tensor) -> list[Tensor]:
        values = [((inputs - self.input_mean) / self.input_scale).reshape(-1, inputs.shape[-1])]
        for layer, (source, added, activation) in zip(self.layers, self.wiring, strict=True):
            value = layer(values[source])
            values.append(_ACTIVATIONS[activation](value if added < 0 else value.add_(values[added])))
        return values

    def _add_layer(self, width: int, activation: str, *, source: int = -1, added: int = -1, gain: float = 1) -> None:
        source %= len(self._widths)
        layer = nn.Linear(self._widths[source], width)
        # LeCun's initialisation, which SELU needs.
        nn.init.normal_(layer.weight, std=gain / self._widths[source] ** 0.5)
        nn.init.zeros_(layer.bias)
        self.layers.append(layer)
        self.wiring.append(Wiring(source, added, activation))
        self._widths.append(width)


def linear_fit(inputs: Tensor, outputs: Tensor, ridge: float = 1e-3) -> Tensor:
    """The matrix that best takes rows of `inputs`, each about 1 in size, to `outputs`, both less their means."""
    centred = inputs - inputs.mean(0)
    covariance, cross = ((centred.T @ rows / len(inputs)).cpu().double() for rows in (centred, outputs))
    matrix: Tensor = torch.linalg.solve(covariance + ridge * torch.eye(len(covariance)), cross)
    return matrix.to(inputs)


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy().astype(np.float32)
