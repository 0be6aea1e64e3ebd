import copy
import csv
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from PIL import Image

from pictrait.faces.explain import Explainer
from pictrait.faces.finding.geometry import Face
from pictrait.faces.model import starter_model
from pictrait.faces.network import layers, pictures, stored
from pictrait.faces.network.deconvolution import Deconvolver, Layer
from pictrait.faces.paper import convnets
from pictrait.faces.predict import frame_faces
from pictrait.runtime.errors import NotFoundError
from tests.faces.oracles import captum_maps, torch_network


@pytest.fixture(scope="module")
def framed(portrait):
    return frame_faces(portrait)[0]


@pytest.fixture(scope="module")
def explainer():
    return Explainer(starter_model())


def test_a_map_worked_out_by_hand():
    first = Layer(np.float32([[2, 0, 0], [0, 3, 0]])[..., None, None], np.zeros(2, np.float32), pooled=True)
    last = Layer(np.float32([[5, -7]])[..., None, None], np.zeros(1, np.float32))
    face = np.zeros((2, 2, 3), np.float32)
    face[0, 1, 0] = face[1, 0, 1] = 1  # red at the top right, green at the bottom left
    maps, none = Deconvolver([first, last]).maps(face), [0, 0, 0]
    assert maps.positive[0].tolist() == [[none, [10, 0, 0]], [none, none]]
    assert maps.negative[0].tolist() == [[none, none], [[0, 21, 0], none]]
    assert maps.all[0].tolist() == [[none, [10, 0, 0]], [[0, -21, 0], none]]


@pytest.mark.parametrize("which", ["starter", "paper"])
def test_maps_equal_captums_with_the_last_layers_weights_zeroed(which, framed):
    face = stored.to_input(framed.crop)
    if which == "starter":
        stack, network = stored.to_layers(starter_model().network), layers.from_weights(starter_model().network)
    else:
        stack, face = convnets.SideBySide(2, 2, 0).single(1), face[:60, :60]
        network = torch_network(stack)
    maps = Deconvolver(stack).maps(face)
    for sign, ours in ((1, maps.positive), (-1, maps.negative)):
        zeroed = copy.deepcopy(network)
        zeroed[-1].weight.mul_(sign).clamp_(min=0)
        theirs = captum_maps(zeroed, torch.from_numpy(face).permute(2, 0, 1)[None])
        assert np.abs(ours - theirs).max() < 1e-5 * np.abs(theirs).max()


def test_the_mean_map_of_a_batch_is_the_mean_of_each_faces_map(explainer, framed):
    crops = [framed.crop, framed.crop[:, ::-1]]
    apart = np.mean([[one.maps.all for one in explainer.explain(crop)] for crop in crops], axis=0)
    together = Deconvolver(stored.to_layers(starter_model().network)).mean_maps(
        np.stack([*map(stored.to_input, crops)])
    )
    assert np.abs(together.all - apart).max() < 1e-4 * np.abs(apart).max()


@pytest.mark.parametrize("layer", [-1, -2, 0])
def test_maps_change_when_a_layer_is_randomized(framed, layer):
    stack, face = stored.to_layers(starter_model().network), stored.to_input(framed.crop)
    before = Deconvolver(stack).maps(face).all
    stack[layer].weight[:] = np.random.default_rng(0).normal(0, 0.05, stack[layer].weight.shape)
    assert np.corrcoef(before.ravel(), Deconvolver(stack).maps(face).all.ravel())[0, 1] < 0.5


def test_the_overlay_at_the_mouth_follows_how_happy_raters_found_the_face(explainer, test_data):
    rows = list(csv.DictReader((test_data / "omi" / "attribute_means.csv").read_text().splitlines()))[:40]
    photos = [np.asarray(Image.open(test_data / "omi" / "images" / f"{row['stimulus']}.jpg")) for row in rows]
    mouths = [explainer.explain(photo, ["happy"])[0].heat("all")[52:66, 26:54].mean() for photo in photos]
    assert np.corrcoef(mouths, [float(row["happy"]) for row in rows])[0, 1] > 0.6


def test_threads_can_share_an_explainer(explainer, framed):
    crops = [np.roll(framed.crop, shift, 1) for shift in range(6)]

    def happy(crop):
        return explainer.explain(crop, ["Happy"])[0].maps.all

    with ThreadPoolExecutor(3) as threads:
        assert np.allclose(list(threads.map(happy, crops)), list(map(happy, crops)), atol=1e-6)


def test_a_blank_picture_gives_no_nan(explainer):
    (explanation,) = explainer.explain(np.zeros((224, 224, 3), np.uint8), ["happy"])
    assert np.isfinite(explanation.maps.all).all()
    assert np.isfinite(explanation.heat("all")).all()
    assert (pictures.in_color(np.zeros((4, 4, 3), np.float32)) == 128).all()


def test_an_unknown_attribute_lists_the_known_ones(explainer, framed):
    with pytest.raises(NotFoundError, match=r'"honest".*trustworthy'):
        explainer.explain(framed.crop, ["honest"])


def test_an_overlay_tints_the_right_place_at_the_photos_size():
    photo, heat = np.full((300, 400, 3), 128, np.uint8), np.zeros((80, 80), np.float32)
    heat[:40], heat[60:] = 1, -1
    # The crop is 200 pixels wide and hangs over the photo's right edge.
    tinted = pictures.overlay(photo, Face(350, 150, 130), heat).astype(int)
    assert tinted.shape == photo.shape
    assert tinted[90, 390, 0] > 200 > 50 > tinted[220, 300, 0]
    assert (tinted[:, :245] == 128).all()
    assert (photo == 128).all()
