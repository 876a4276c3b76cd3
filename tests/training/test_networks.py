from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from amble.errors import AmbleError
from amble.native.library import vector_paths
from amble.training.inference import RuntimeNetwork
from amble.training.network import Network
from amble.training.onnx_export import to_onnx
from amble.training.weights import Weights, Wiring

SHAPES = {
    "plain": {"inputs": 27, "hidden": (100, 64), "outputs": 33},
    "skip": {"inputs": 59, "hidden": (130,), "outputs": 91, "skip": True},
    "residual": {"inputs": 5, "hidden": (48,), "outputs": 1, "blocks": 2, "activation": "elu", "skip": True},
    "selu": {"inputs": 18, "hidden": (300, 17), "outputs": 66, "activation": "selu"},
    "linear": {"inputs": 1, "hidden": (), "outputs": 3},
}


def scrambled(shape):
    """A network with no special weights, some inputs, and PyTorch's outputs for them."""
    torch.manual_seed(0)
    network = Network(**SHAPES[shape])
    with torch.no_grad():
        for parameter in network.parameters():
            parameter.normal_(std=1.5 / parameter.shape[-1] ** 0.5)
        network.normalise_inputs(torch.randn_like(network.input_mean), torch.rand_like(network.input_mean) + 0.5)
        network.normalise_outputs(torch.randn_like(network.output_mean), torch.rand_like(network.output_mean) + 0.5)
        inputs = 2 * torch.randn(37, SHAPES[shape]["inputs"])
        return network.weights(), inputs.numpy(), network(inputs).numpy()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("floats", "tolerance"), [(True, 2e-5), (False, 2e-3)])
def test_the_runtime_agrees_with_pytorch_and_a_batch_with_single_rows(shape, floats, tolerance, monkeypatch):
    weights, inputs, expected = scrambled(shape)
    for path in vector_paths():
        monkeypatch.setenv("AMBLE_VECTOR", path)
        network = RuntimeNetwork(weights, floats=floats)
        assert np.abs(network(inputs) - expected).max() < tolerance * expected.std()
        assert network(inputs).tobytes() == network(inputs, batch=1).tobytes()


@pytest.mark.parametrize("shape", SHAPES)
def test_onnx_runtime_agrees_with_pytorch(shape):
    weights, inputs, expected = scrambled(shape)
    exported = to_onnx(weights, shape)
    onnx.checker.check_model(onnx.load_from_string(exported), full_check=True)
    (outputs,) = onnxruntime.InferenceSession(exported).run(["output"], {"input": inputs})
    assert np.abs(outputs - expected).max() < 2e-5 * expected.std()


@pytest.mark.parametrize("size", [0.0, 1e-6, 1.0, 1e9])
def test_integer_sums_do_not_overflow_when_the_input_lines_up_with_the_weights(size):
    zeros, ones = np.zeros(4096, np.float32), np.ones(4096, np.float32)
    signs = np.array([[1], [-1]], np.float32)
    weights = Weights((Wiring(0, -1, "none"),), (signs * ones,), (zeros[:2],), zeros, ones, zeros[:2], ones[:2])
    assert RuntimeNetwork(weights)(size * ones) == pytest.approx([4096 * size, -4096 * size], rel=2e-3)


def test_a_row_that_is_not_finite_leaves_the_others_alone():
    weights, inputs, _ = scrambled("skip")
    network, spoiled = RuntimeNetwork(weights), inputs.copy()
    spoiled[0, 3], spoiled[1, 0], spoiled[2] = np.nan, np.inf, 1e30
    assert np.array_equal(network(spoiled)[3:], network(inputs)[3:])


@pytest.mark.parametrize("wiring", [Wiring(2, -1, "relu"), Wiring(-1, -1, "relu"), Wiring(1, 0, "relu")])
def test_the_runtime_refuses_layers_that_do_not_connect(wiring):
    weights, *_ = scrambled("plain")
    with pytest.raises(AmbleError, match=r"network\.layers"):
        RuntimeNetwork(replace(weights, wiring=(weights.wiring[0], wiring, weights.wiring[2])))


def test_a_warm_start_takes_up_a_stored_network_of_the_same_shape_only():
    weights, inputs, expected = scrambled("residual")
    stored = Weights.from_tensors(weights.to_tensors("poser"), "poser")
    network = Network(**SHAPES["residual"])
    network.start_from(stored)
    assert np.abs(network(torch.tensor(inputs)).detach().numpy() - expected).max() < 2e-3 * expected.std()
    with pytest.raises(AmbleError, match="starting point"):
        Network(**SHAPES["plain"]).start_from(stored)


def test_a_linear_head_start_gives_back_a_linear_map():
    torch.manual_seed(0)
    inputs, network = 3 + 2 * torch.randn(500, 6), Network(6, (16,), 4, skip=True)
    outputs = inputs @ torch.randn(6, 4) - 5
    network.normalise_inputs([1] * 6, [2] * 6)
    network.normalise_outputs([7] * 4, [3] * 4)
    network.begin_linear(inputs, outputs)
    assert (network(inputs) - outputs).abs().max() < 0.05


def test_lowering_the_activity_leaves_more_units_at_zero():
    torch.manual_seed(0)
    inputs, network = torch.randn(200, 6), Network(6, (32,), 1)
    descent = torch.optim.Adam(network.parameters(), lr=0.03)
    for _ in range(30):
        descent.zero_grad()
        network.activity(inputs).backward()
        descent.step()
    assert (network.layers[0](inputs) > 0).float().mean() < 0.3
