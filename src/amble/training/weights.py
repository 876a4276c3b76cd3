"""A trained network as plain arrays, and as tensors of an `.amble` file. runtime/src/network/ reads the same."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from amble.formats.container import Tensors

Floats = NDArray[np.float32]

ACTIVATIONS = ("none", "relu", "elu", "selu")
NORMALISATION = ("input_mean", "input_scale", "output_mean", "output_scale")

# The runtime rounds a layer's input to a vector of length 32,700. With this length, no dot product passes 2^31.
_ROUNDED_ROW_LENGTH = 65400


class Wiring(NamedTuple):
    """A layer is activation(weights @ value[source] + bias + value[added]).

    Value 0 is the normalised input, and value n + 1 the result of layer n. `added` is -1 for none.
    """

    source: int
    added: int
    activation: str


@dataclass(frozen=True, eq=False)
class Weights:
    wiring: tuple[Wiring, ...]
    matrices: tuple[Floats, ...]
    """Each (outputs, inputs)."""
    biases: tuple[Floats, ...]
    input_mean: Floats
    input_scale: Floats
    output_mean: Floats
    output_scale: Floats

    @property
    def count(self) -> int:
        return sum(array.size for array in self.matrices + self.biases)

    def to_tensors(self, prefix: str, *, floats: bool = False) -> Tensors:
        """Tensors named "PREFIX.*", with 16-bit weights unless `floats`."""
        table = [(source, added, ACTIVATIONS.index(activation)) for source, added, activation in self.wiring]
        parts: Tensors = {"layers": np.array(table, dtype=np.int32)}
        parts |= {name: getattr(self, name) for name in NORMALISATION}
        for index, (matrix, bias) in enumerate(zip(self.matrices, self.biases, strict=True)):
            parts[f"{index}.bias"] = bias
            if floats:
                parts[f"{index}.weights"] = matrix
            else:
                parts[f"{index}.weights"], parts[f"{index}.steps"] = _quantised(matrix)
        return {f"{prefix}.{name}": array for name, array in parts.items()}

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, NDArray[Any]], prefix: str) -> Self:
        table = tensors[f"{prefix}.layers"].tolist()
        layers = [f"{prefix}.{index}" for index in range(len(table))]
        steps = [tensors.get(f"{layer}.steps", np.ones(1, np.float32))[:, None] for layer in layers]
        return cls(
            tuple(Wiring(source, added, ACTIVATIONS[activation]) for source, added, activation in table),
            tuple(tensors[f"{layer}.weights"] * step for layer, step in zip(layers, steps, strict=True)),
            tuple(tensors[f"{layer}.bias"] for layer in layers),
            *(tensors[f"{prefix}.{name}"] for name in NORMALISATION),
        )


def _quantised(matrix: Floats) -> tuple[NDArray[np.int16], Floats]:
    exact = matrix.astype(np.float64)
    steps = np.maximum(np.linalg.norm(exact, axis=1) / _ROUNDED_ROW_LENGTH, np.abs(exact).max(axis=1) / 32767)
    steps = np.maximum(steps, 1e-20)
    return np.rint(exact / steps[:, None]).astype(np.int16), steps.astype(np.float32)
