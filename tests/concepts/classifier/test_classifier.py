import csv
import json
import shutil
from collections import Counter

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from transformers import AutoModelForImageClassification, ViTConfig, ViTForImageClassification

from pictrait.concepts.classifier.module import build
from pictrait.concepts.classifier.quantize import quantize
from pictrait.concepts.classifier.spec import center_crop, classifier_spec
from pictrait.concepts.hypernyms import class_ids
from pictrait.imaging.decode import decode
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.inference.graphs import onnx_model
from pictrait.runtime.inference.hardware import safe_weight_bits
from pictrait.runtime.inference.weights import find_weights
from pictrait.runtime.settings import Settings
from tests.concepts.classifier.pictures import cosines, sample_crops

MEAN, STD = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])


@pytest.fixture(scope="module")
def weights():
    return find_weights(classifier_spec(), Settings.load().cache)


@pytest.fixture(scope="module")
def fp32(weights):
    return onnx_model(classifier_spec(), weights)


@pytest.fixture(scope="module")
def int8(fp32, weights):
    return quantize(fp32, weights.digest, safe_weight_bits())


@pytest.fixture(scope="module")
def published(weights):
    """Logits and embeddings of the sample photos, from the model as Transformers runs it."""
    model = AutoModelForImageClassification.from_pretrained(weights.folder)
    with torch.inference_mode():
        pooled = model.resnet(normalized(sample_crops())).pooler_output
        return model.classifier(pooled).numpy(), pooled.flatten(1).numpy()


def normalized(crops):
    return torch.from_numpy((crops / np.float32(255) - MEAN) / STD).permute(0, 3, 1, 2)


def run(graph, crops):
    return onnxruntime.InferenceSession(graph.SerializeToString()).run(["logits", "embedding"], {"pixels": crops})


def test_the_fp32_graph_equals_the_published_model(fp32, published):
    for ours, theirs in zip(run(fp32, sample_crops()), published, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)


@pytest.mark.parametrize("bits", range(7, safe_weight_bits() + 1))
def test_the_8_bit_graph_stays_close_to_the_published_model(fp32, weights, published, bits):
    logits, embeddings = run(quantize(fp32, weights.digest, bits), sample_crops())
    assert cosines(embeddings, published[1]).mean() > 0.98
    assert np.sqrt(np.mean((logits - published[0]) ** 2)) < 0.35


def test_7_bit_weights_cannot_saturate_a_sum_of_two_products(fp32, weights):
    constants = map(onnx.numpy_helper.to_array, quantize(fp32, weights.digest, 7).graph.initializer)
    largest = max(np.abs(array.astype(int)).max() for array in constants if array.dtype == np.int8)
    assert 2 * 255 * largest <= np.iinfo(np.int16).max


def test_a_result_does_not_depend_on_its_batch(int8):
    crops = sample_crops()[:3]
    np.testing.assert_allclose(run(int8, crops)[0][1:2], run(int8, crops[1:2])[0], atol=1e-4)


def test_the_graph_runs_in_8_bits_with_channels_last_throughout(int8, tmp_path):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(tmp_path / "optimized.onnx")
    options.log_severity_level = 3
    onnxruntime.InferenceSession(int8.SerializeToString(), options)
    nodes = onnx.load(tmp_path / "optimized.onnx").graph.node
    kinds = Counter(node.op_type for node in nodes)
    assert (kinds["QLinearConv"], kinds["QLinearAdd"], kinds["Transpose"], kinds["Cast"]) == (53, 16, 1, 1)
    assert not {"Conv", "Relu", "QuantizeLinear", "DequantizeLinear"} & set(kinds)
    assert all(onnx.helper.get_node_attr_value(n, "channels_last") for n in nodes if n.op_type == "QLinearConv")


def test_weights_without_shipped_ranges_stay_in_fp32(fp32):
    assert quantize(fp32, "0123456789abcdef", 8) is fp32


def test_held_out_photos_get_their_labels(int8, test_data):
    with (test_data / "flickr/images.csv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["image"])[1::10]
    photos = [decode((test_data / "flickr/images" / row["image"]).read_bytes(), row["image"]) for row in rows]
    logits, _ = run(int8, np.stack([center_crop(photo.pixels) for photo in photos]))
    assert np.mean(np.array(class_ids())[logits.argmax(1)] == [row["synset"] for row in rows]) > 0.85


def small_vit(folder, weights, **changes):
    labels = json.loads((weights.folder / "config.json").read_bytes())["id2label"]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = ViTForImageClassification(ViTConfig(**sizes, **{"id2label": labels, **changes})).eval()
    model.save_pretrained(folder)
    shutil.copyfile(weights.folder / "preprocessor_config.json", folder / "preprocessor_config.json")
    return model


def test_a_classifier_of_another_architecture_converts(tmp_path, weights):
    model, crops = small_vit(tmp_path, weights), sample_crops()[:2]
    logits, embeddings = run(
        onnx_model(classifier_spec(str(tmp_path)), find_weights(classifier_spec(str(tmp_path)), tmp_path), 8), crops
    )
    np.testing.assert_allclose(logits, model(normalized(crops)).logits.detach(), atol=1e-4)
    assert embeddings.shape == (2, 16)


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"id2label": {0: "cat", 1: "dog"}}, "not the 1,000 ImageNet classes"), ({"image_size": 384}, "384")],
)
def test_a_model_that_cannot_serve_is_refused_with_the_reason(tmp_path, weights, changes, words):
    small_vit(tmp_path, weights, **changes)
    with pytest.raises(InvalidInputError, match=f"cannot serve as the classifier.*{words}"):
        build(tmp_path)


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (3000, 2), (256, 384)])
def test_a_picture_of_any_shape_is_cropped_to_its_center(shape):
    pixels = np.zeros((*shape, 3), np.uint8)
    top, left = ((side - min(shape)) // 2 for side in shape)
    pixels[top : top + min(shape), left : left + min(shape)] = 200
    np.testing.assert_array_equal(center_crop(pixels), np.full((224, 224, 3), 200))
