"""An exported ResNet read back as a list of layers."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Floats = NDArray[np.float32]


@dataclass(eq=False)
class Layer:
    """A Conv, Add or MaxPool together with the batch normalization and the ReLU that follow it, if they do."""

    kind: str
    inputs: list["Layer"]
    tensor: str
    attributes: dict[str, Any]
    parameters: list[Floats] = field(repr=False)
    depth: int
    channels: int

    @property
    def name(self) -> str:
        """Made from the layer's place, since the exporter's names and order change with its version."""
        return f"{self.depth}x{self.channels}"


def read_constants(graph: onnx.GraphProto) -> dict[str, Floats]:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}


def read_layers(graph: onnx.GraphProto) -> list[Layer]:
    """From the first convolution, whose `inputs` are empty, to the last layer before the pooled embedding."""
    constants = read_constants(graph)
    makers: dict[str, Layer] = {}
    for node in graph.node:
        inputs = [makers[name] for name in node.input if name in makers]
        if node.op_type in ("BatchNormalization", "Relu"):
            layer = makers.pop(inputs[0].tensor)
            if node.op_type == "BatchNormalization":
                layer.parameters = _fold_normalization(layer.parameters[0], node, constants)
            layer.tensor = node.output[0]
            makers[layer.tensor] = layer
        elif node.op_type in ("Conv", "Add", "MaxPool"):
            parameters = [constants[name] for name in node.input if name in constants]
            makers[node.output[0]] = Layer(
                kind=node.op_type,
                inputs=inputs,
                tensor=node.output[0],
                attributes={attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute},
                parameters=parameters,
                depth=1 + max((layer.depth for layer in inputs), default=0),
                channels=len(parameters[0]) if parameters else inputs[0].channels,
            )
    return list(makers.values())


def _fold_normalization(weight: Floats, node: onnx.NodeProto, constants: dict[str, Floats]) -> list[Floats]:
    """The weight and bias of one convolution that gives scale * (weight * x - mean) / sqrt(variance) + shift."""
    scale, shift, mean, variance = (constants[name] for name in node.input[1:])
    factor = scale / np.sqrt(variance + helper.get_node_attr_value(node, "epsilon"))
    return [weight * factor[:, None, None, None], shift - mean * factor]
