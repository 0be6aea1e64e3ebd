import numpy as np
import pytest

from pictrait.faces.model import starter_model
from pictrait.faces.scorer.backbone import FEATURES, backbone_spec
from pictrait.runtime.inference.hardware import has_gpu
from pictrait.runtime.inference.in_process import load_engine
from pictrait.runtime.settings import Settings
from tests.faces.oracles import published_backbone, published_encoder

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not has_gpu(), reason="needs a CUDA device")]


@pytest.fixture(scope="module", params=["fp32", "fp16"])
def engine(request):
    engine = load_engine(backbone_spec(gpu_precision=request.param), Settings.load().cache)
    assert request.param in engine.description
    return engine


@pytest.fixture(scope="module")
def crops(portrait):
    return np.stack([portrait[at : at + 224, at : at + 224] for at in range(0, 32, 4)])


def test_the_gpu_is_chosen_unasked_and_agrees_with_the_published_encoder(engine, crops):
    ours, exact = engine(crops), published_backbone(published_encoder(), crops)
    for name in exact:
        assert np.linalg.norm(ours[name] - exact[name]) / np.linalg.norm(exact[name]) < 0.01
    head = starter_model().head
    assert np.abs(head.predict(ours).score - head.predict(exact).score).max() < 1


def test_features_on_the_gpu_do_not_depend_on_their_batch(engine, crops):
    alone = np.concatenate([engine(crop[None])[FEATURES] for crop in crops])
    order = np.random.default_rng(0).integers(len(crops), size=engine.batch_size)
    np.testing.assert_array_equal(engine(crops[order])[FEATURES], alone[order])
