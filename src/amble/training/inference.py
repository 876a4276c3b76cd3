"""Runs a network in the runtime, so that what is measured is what ships."""

import ctypes

import numpy as np
from numpy.typing import ArrayLike

from amble.errors import AmbleError
from amble.formats.container import Container
from amble.native.library import Handle, LoadOptions, checked, function, load_options
from amble.training.weights import Floats, Weights

_POINTER, _SIZE = ctypes.c_void_p, ctypes.c_size_t


class RuntimeNetwork:
    def __init__(self, weights: Weights, *, floats: bool = False) -> None:
        data = Container("network", 1, weights.to_tensors("network", floats=floats)).to_bytes()
        load = checked("amble_private_network_load", ctypes.c_char_p, _SIZE, ctypes.POINTER(LoadOptions), _POINTER)
        destroy = function("amble_private_network_destroy", None, _POINTER)
        self._handle = Handle(load, destroy, data, len(data), load_options())
        self._run = checked("amble_private_network_run", _POINTER, _POINTER, _POINTER, _SIZE, ctypes.c_int32)
        self._inputs, self._outputs = len(weights.input_mean), len(weights.output_mean)

    def __call__(self, inputs: ArrayLike, *, batch: int = 64) -> Floats:
        """(..., inputs) to (..., outputs). The runtime is handed `batch` rows at a time, which changes only speed."""
        rows = np.ascontiguousarray(inputs, dtype=np.float32)
        if rows.shape[-1] != self._inputs:
            raise AmbleError(f"This network takes {self._inputs} numbers a row, and was given {rows.shape[-1]}.")
        outputs = np.empty((*rows.shape[:-1], self._outputs), dtype=np.float32)
        self._run(self._handle, rows.ctypes.data, outputs.ctypes.data, rows.size // self._inputs, max(batch, 1))
        return outputs
