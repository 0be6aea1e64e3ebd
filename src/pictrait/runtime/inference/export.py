"""A network's torch module, and its ONNX graph without the weights. Only a user's own model and a GPU need this."""

import io
import pkgutil
import warnings

import onnx
import torch

from pictrait.runtime.inference.network import INPUT_NAME, ModelSpec
from pictrait.runtime.inference.weights import Weights


def build_module(spec: ModelSpec, weights: Weights) -> torch.nn.Module:
    module: torch.nn.Module = pkgutil.resolve_name(spec.build)(weights.folder)
    return module.eval().requires_grad_(False)


def export_without_weights(spec: ModelSpec, module: torch.nn.Module) -> onnx.ModelProto:
    """The graph has a free batch axis. Each weight is one more input, named as in the module's `state_dict`."""
    example = torch.zeros(1, spec.size, spec.size, 3, dtype=torch.uint8)
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # The tracer warns of every check of a shape.
        torch.onnx.export(
            module,
            (example,),
            file,  # type: ignore[arg-type]
            input_names=[INPUT_NAME],
            output_names=list(spec.outputs),
            dynamic_axes={name: {0: "batch"} for name in (INPUT_NAME, *spec.outputs)},
            export_params=False,
            do_constant_folding=False,  # Folding would make new weights with made-up names.
            opset_version=20,  # The first with GELU as one operator.
            dynamo=False,  # The tracer takes a fraction of the time, and keeps the layers' names.
        )
    return onnx.load_from_string(file.getvalue())
