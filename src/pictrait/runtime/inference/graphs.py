"""From weights to an ONNX model. The default models' graphs ship without weights, so filling them needs no torch."""

import pkgutil

import onnx
from onnx import numpy_helper

from pictrait.runtime.extras import require_torch
from pictrait.runtime.inference.network import INPUT_NAME, ModelSpec, Tensors
from pictrait.runtime.inference.weights import Weights


def onnx_model(spec: ModelSpec, weights: Weights, weight_bits: int | None = None) -> onnx.ModelProto:
    """In fp32, or quantized as the spec says if `weight_bits` is given."""
    if spec.default and weights.digest == spec.default.digest:
        model = onnx.load(spec.default.graph)
        parameters = pkgutil.resolve_name(spec.default.parameters)(weights.folder)
    else:
        require_torch(f"Converting the model that {spec.setting} names")
        from pictrait.runtime.inference.export import build_module, export_without_weights

        module = build_module(spec, weights)
        model = export_without_weights(spec, module)
        parameters = {name: tensor.numpy() for name, tensor in module.state_dict().items()}
    _fill(model.graph, parameters)
    if spec.quantize and weight_bits:
        model = pkgutil.resolve_name(spec.quantize)(model, weights.digest, weight_bits)
    return model


def _fill(graph: onnx.GraphProto, parameters: Tensors) -> None:
    """Turn every input but the pixels into a constant."""
    pixels = next(entry for entry in graph.input if entry.name == INPUT_NAME)
    constants = {entry.name: parameters[entry.name] for entry in graph.input if entry.name != INPUT_NAME}
    # A linear layer is exported as a product with its transposed weight. A quantizer needs that matrix as a constant.
    nodes = []
    for node in graph.node:
        if node.op_type == "Transpose" and node.input[0] in constants:
            axes = onnx.helper.get_node_attr_value(node, "perm")
            constants[node.output[0]] = constants[node.input[0]].transpose(axes)
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, [pixels], graph.output))
    graph.initializer.extend(numpy_helper.from_array(constants[name], name) for name in constants if name in used)
