"""A network as an ONNX model, with its normalisation."""

from amble.training.extras import require_onnx
from amble.training.weights import NORMALISATION, Weights

# Old enough for the runtimes that ship in game engines.
_OPSET, _IR_VERSION = 17, 8


def to_onnx(weights: Weights, name: str) -> bytes:
    """A float model from "input" (batch, inputs) to "output" (batch, outputs)."""
    require_onnx()
    from onnx import NodeProto, TensorProto, helper, numpy_helper

    constants = {part: getattr(weights, part) for part in NORMALISATION}
    nodes: list[NodeProto] = []

    def node(operation: str, *operands: str, result: str = "") -> str:
        result = result or f"{operation.lower()}_{len(nodes)}"
        nodes.append(helper.make_node(operation, operands, [result]))
        return result

    values = [node("Div", node("Sub", "input", "input_mean"), "input_scale")]
    for index, (source, added, activation) in enumerate(weights.wiring):
        constants |= {f"weights_{index}": weights.matrices[index].T, f"bias_{index}": weights.biases[index]}
        value = node("Gemm", values[source], f"weights_{index}", f"bias_{index}")
        if added >= 0:
            value = node("Add", value, values[added])
        values.append(value if activation == "none" else node(activation.capitalize(), value))
    node("Add", node("Mul", values[-1], "output_scale"), "output_mean", result="output")

    graph = helper.make_graph(
        nodes,
        name,
        [helper.make_tensor_value_info("input", TensorProto.FLOAT, ["batch", len(weights.input_mean)])],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, ["batch", len(weights.output_mean)])],
        [numpy_helper.from_array(array, constant) for constant, array in constants.items()],
    )
    opsets = [helper.make_opsetid("", _OPSET)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="amble")
    return bytes(model.SerializeToString())
