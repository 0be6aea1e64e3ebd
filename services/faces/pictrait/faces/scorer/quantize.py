"""8-bit matrix products for the encoder on a CPU.

Activations are scaled token by token as they arrive, so no calibration photos are needed, and a face's result cannot
depend on another face.
"""

import re

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from scipy.linalg import hadamard

# Rounding moves the scores most, for the time that it saves, in these products. Blocks are counted from 0, and
# the last one serves only the embedding.
KEPT_EXACT = re.compile(r"blocks\.0/(?!query|key)|blocks\.5/contract|blocks\.(\d|10)/(value|merge)")
MIXED_CHANNELS = 64


def quantize(model: onnx.ModelProto, weights: str, weight_bits: int) -> onnx.ModelProto:
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        is_layer = node.op_type == "MatMul" and "blocks" in node.name and node.input[1] in stored
        if not is_layer or KEPT_EXACT.search(node.name):
            nodes.append(node)
            continue
        layer = _Layer(node.input[0], node.output[0])
        matrix = numpy_helper.to_array(stored.pop(node.input[1]))
        if "contract" in node.name:
            matrix = layer.mix_channels(matrix)
        layer.multiply(matrix, signed=weight_bits == 8, by_token="contract" in node.name or "expand" in node.name)
        nodes += layer.nodes
        stored |= {tensor.name: tensor for tensor in layer.constants}
    graph = helper.make_graph(nodes, model.graph.name, model.graph.input, model.graph.output, list(stored.values()))
    opsets = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=model.ir_version)


class _Layer:
    """The nodes that take the place of one product of (n, tokens, inputs) with a constant (inputs, outputs)."""

    def __init__(self, source: str, result: str) -> None:
        self._value, self._result = source, result
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def mix_channels(self, matrix: NDArray[np.float32]) -> NDArray[np.float32]:
        """GELU leaves a few large values among many small ones. Spread them, and give the matrix that undoes it."""
        signs = np.random.default_rng(0).choice([-1, 1], (MIXED_CHANNELS, 1))
        mix = (signs * hadamard(MIXED_CHANNELS) / MIXED_CHANNELS**0.5).astype(np.float32)
        shape = self._node("Shape", self._value)
        groups = self._node("Reshape", self._value, self._constant(np.array([-1, MIXED_CHANNELS])))
        self._value = self._node("Reshape", self._node("MatMul", groups, self._constant(mix)), shape)
        return np.reshape(mix.T @ matrix.reshape(-1, MIXED_CHANNELS, matrix.shape[1]), matrix.shape)

    def multiply(self, matrix: NDArray[np.float32], *, signed: bool, by_token: bool) -> None:
        step = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / 127
        whole = np.rint(matrix / step)
        # Unsigned weights take a slower kernel that cannot saturate, so no processor has to give up a bit.
        zero = np.array(0, np.int8) if signed else np.array(128, np.uint8)
        operands = [self._constant(array) for array in ((whole + zero).astype(zero.dtype), step, zero)]
        if not by_token:
            self._node("DynamicQuantizeMatMul", self._value, *operands, domain="com.microsoft")
        else:
            largest = self._node("ReduceMax", self._node("Abs", self._value), self._constant(np.array([-1])))
            largest = self._node("Max", largest, self._constant(np.array(1e-12, np.float32)))
            levelled = self._node("Div", self._value, largest)
            self._node("Mul", self._node("DynamicQuantizeMatMul", levelled, *operands, domain="com.microsoft"), largest)
        self.nodes[-1].output[0] = self._result

    def _node(self, kind: str, *inputs: str, domain: str = "") -> str:
        output = f"{self._result}/value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], output, domain=domain))
        return output

    def _constant(self, array: NDArray[np.generic]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"{self._result}/constant{len(self.constants)}"))
        return self.constants[-1].name
