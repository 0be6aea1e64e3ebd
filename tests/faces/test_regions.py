from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from pictrait.faces.finding.geometry import CROP_SIZE, USUAL_FRAMING, Face, crop
from pictrait.faces.model import starter_model
from pictrait.faces.occlusion import heat, occluded
from pictrait.faces.predict import frame_faces
from pictrait.faces.regions import REGIONS, face_in_crop, region_masks
from tests.faces.photos import BLANK, PORTRAIT_FACE

# Places in the portrait, model-labelled.
LANDMARKS = {"hair": (128, 40), "forehead": (130, 75), "eyes": (107, 101), "nose": (128, 122), "mouth": (127, 146)}
USUAL_FACE = face_in_crop(BLANK[:CROP_SIZE, :CROP_SIZE], USUAL_FRAMING)


def regions_at_landmarks(masks, frame):
    to_crop = cv2.invertAffineTransform(frame.to_picture(CROP_SIZE))
    places = [np.rint(to_crop @ (x, y, 1)).astype(int) for x, y in LANDMARKS.values()]
    return [REGIONS[masks[:, y, x].argmax()] for x, y in places]


@pytest.mark.parametrize("framing", [USUAL_FRAMING, (0.25, -0.2, 1.5)])
def test_regions_lie_on_their_features_however_the_model_frames_a_face(portrait, yunet, framing):
    framed = frame_faces(portrait, framing, detector=yunet)[0]
    masks = region_masks(face_in_crop(framed.crop, framing))
    assert regions_at_landmarks(masks, framed.frame) == list(LANDMARKS)


def test_regions_follow_a_face_that_its_sender_cropped_askew(portrait, yunet):
    frame = replace(PORTRAIT_FACE.reframed((0.25, 0.2, 1.4)), tilt=25)
    masks = region_masks(face_in_crop(crop(portrait, frame), USUAL_FRAMING, yunet))
    assert regions_at_landmarks(masks, frame) == list(LANDMARKS)


def test_each_edit_changes_its_own_region_and_no_other():
    noise = np.random.default_rng(0).integers(256, size=(CROP_SIZE, CROP_SIZE, 3), dtype=np.uint8)
    masks = region_masks(USUAL_FACE)
    assert masks.sum(axis=0).max() < 1.001
    for mask, edited in zip(masks, occluded(noise, USUAL_FACE, masks), strict=True):
        assert (edited == noise)[mask == 0].all()
        assert edited[mask > 0.95].std() < 5


def test_heat_has_the_sign_and_the_relative_size_of_the_points():
    points = np.array([{"eyes": -2.0, "mouth": 8.0}.get(region, 0) for region in REGIONS])
    picture = heat(points, region_masks(Face(112, 121, 146)), full_color=8)
    assert picture[81, 56] == pytest.approx(-4 * picture[49, 40], rel=0.1)
    assert picture[81, 56] > 0.5
    assert picture[5, 56] == 0


@pytest.mark.parametrize("name", ["657.jpg", "455.jpg", "604.jpg"])
def test_a_broad_smile_adds_to_happy_and_to_trustworthy(backbone, yunet, test_data, name):
    model = starter_model()
    face = frame_faces(np.asarray(Image.open(test_data / "omi" / "images" / name)), detector=yunet)[0].crop
    mouth = region_masks(USUAL_FACE)[[REGIONS.index("mouth")]]
    whole, without = model.head.predict(backbone(np.stack([face, *occluded(face, USUAL_FACE, mouth)]))).score
    assert (whole - without)[[model.position("happy"), model.position("trustworthy")]].min() > 3
