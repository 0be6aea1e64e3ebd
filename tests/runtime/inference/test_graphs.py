"""The graphs that ship with the package."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper

from pictrait.concepts.classifier.spec import classifier_spec
from pictrait.faces.predict import frame_faces
from pictrait.faces.scorer.backbone import backbone_spec
from pictrait.runtime.inference.export import build_module, export_without_weights
from pictrait.runtime.inference.graphs import onnx_model
from pictrait.runtime.inference.weights import find_weights
from pictrait.runtime.settings import Settings
from tests.concepts.classifier.pictures import sample_crops
from tests.faces.photos import portrait_pixels

# What an operator sums on the way to its result, if it is computed as its definition reads.
INNER_SUMS = {
    "ReduceLogSumExp": lambda values: np.exp(values).sum(axis=-1),
    "ReduceL2": lambda values: np.square(values).sum(axis=-1),
    "ReduceSumSquare": lambda values: np.square(values).sum(axis=-1),
}


@pytest.fixture(scope="module", params=[classifier_spec(), backbone_spec()], ids=lambda spec: spec.name)
def spec(request):
    return request.param


@pytest.fixture(scope="module")
def weights(spec):
    return find_weights(spec, Settings.load().cache)


def past_fp16(model, pictures):
    """The operators whose results, weights or inner sums pass half of fp16's range for any of the pictures."""
    del model.graph.output[:]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for node in model.graph.node for name in node.output)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    found = set()
    for picture in pictures:
        results = session.run(None, {"pixels": picture[None]})
        values = constants | {output.name: result for output, result in zip(model.graph.output, results, strict=True)}
        for node in model.graph.node:
            seen = [values[name] for name in (*node.input, *node.output) if name in values]
            if node.op_type in INNER_SUMS:
                seen.append(INNER_SUMS[node.op_type](seen[0]))
            if any(one.dtype.kind == "f" and np.abs(one).max() > np.finfo(np.float16).max / 2 for one in seen):
                found.add(node.name or node.op_type)
    return found


def test_the_shipped_graph_is_what_the_module_exports_now(spec, weights):
    exported = export_without_weights(spec, build_module(spec, weights))
    assert exported.graph == onnx.load(spec.default.graph).graph, "run `make graphs`, and raise the spec's recipe"


def test_the_graph_stays_within_the_range_of_fp16(spec, weights):
    face = frame_faces(portrait_pixels())[0].crop
    small_face = face[::7, ::7].repeat(7, axis=0).repeat(7, axis=1)
    pictures = [face, small_face, sample_crops()[0], np.zeros_like(face), np.full_like(face, 255)]
    assert past_fp16(onnx_model(spec, weights), pictures) == set()


def test_a_plain_log_sum_exp_of_logits_that_reach_16_is_caught():
    nodes = [
        helper.make_node("Cast", ["pixels"], ["logits"], to=onnx.TensorProto.FLOAT),
        helper.make_node("ReduceLogSumExp", ["logits"], ["result"]),
    ]
    pixels = helper.make_tensor_value_info("pixels", onnx.TensorProto.UINT8, [1, 2])
    graph = helper.make_graph(nodes, "plain", [pixels], [])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    assert past_fp16(model, [np.uint8([16, 0])]) == {"ReduceLogSumExp"}
