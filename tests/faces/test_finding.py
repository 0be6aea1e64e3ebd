import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from pictrait.faces.finding.geometry import Face, central_square, crop, whole_picture
from pictrait.faces.finding.loading import FILE_NAME
from pictrait.faces.finding.search import find_faces
from pictrait.faces.finding.yunet_network import YuNetNetwork
from tests.faces.alterations import BLACK, BLUE, masked, tilted
from tests.faces.photos import PORTRAIT_FACE


def nearest(detector, pixels, x, y):
    face = min(find_faces(detector, pixels, 10)[0], key=lambda face: math.hypot(face.x - x, face.y - y))
    assert math.hypot(face.x - x, face.y - y) < 0.2 * face.size
    return face


@pytest.mark.parametrize("tilt", [-45, -30, -12, 20, 35, 45, 135])
def test_a_tilted_face_is_found_whole_and_its_crop_is_upright(yunet, portrait, tilt):
    upright = nearest(yunet, portrait, 128, 118)
    turned = tilted(portrait, PORTRAIT_FACE, tilt)
    face = nearest(yunet, turned, 128, 118)
    assert math.remainder(face.tilt - upright.tilt - tilt, 360) == pytest.approx(0, abs=4)
    assert face.size == pytest.approx(upright.size, rel=0.08)
    assert np.abs(crop(turned, replace(face, size=upright.size)).astype(int) - crop(portrait, upright)).mean() < 15


@pytest.mark.parametrize("turn", [45, 90, 180, 270])
def test_a_face_that_is_far_from_upright_is_found_once_and_turned(detector, portrait, turn):
    [face], _ = find_faces(detector, tilted(portrait, PORTRAIT_FACE, turn), 10)
    assert (face.x, face.y, face.size) == pytest.approx((128, 118, 96), abs=12)
    assert math.remainder(face.tilt - turn, 360) == pytest.approx(0, abs=10)


@pytest.mark.parametrize("color", [BLUE, BLACK])
def test_a_masked_face_is_found_whole(yunet, portrait, color):
    assert nearest(yunet, masked(portrait, PORTRAIT_FACE, color), 128, 118).size == pytest.approx(96, abs=12)


def test_a_face_that_fills_the_frame_is_found(detector, portrait):
    close = cv2.resize(portrait[76:166, 86:170], None, fx=6, fy=6)
    assert nearest(detector, close, 42 * 6, 42 * 6).size > 0.8 * close.shape[1]


def test_a_face_at_the_border_has_its_box_inside_the_picture(detector, portrait):
    cut = portrait[:, 92:].copy()
    face = nearest(detector, cut, 36, 118)
    left, _, width, height = face.box(cut.shape[1], cut.shape[0])
    assert left == 0
    assert width < height


def test_every_face_of_a_large_group_photo_is_found_largest_first(detector, portrait):
    photo, places = (
        np.full((1500, 2000, 3), 90, np.uint8),
        [(50, 50, 4), (1100, 100, 2), (1200, 800, 1), (1700, 1200, 0.75)],
    )
    for left, top, zoom in places:
        one = cv2.resize(portrait, None, fx=zoom, fy=zoom)
        photo[top : top + len(one), left : left + len(one)] = one
    faces = find_faces(detector, photo, 10)[0]
    centers = [(left + 128 * zoom, top + 118 * zoom) for left, top, zoom in places]
    matched = [at for face in faces for at, xy in enumerate(centers) if math.dist(xy, (face.x, face.y)) < face.size / 5]
    assert matched == [0, 1, 2, 3]


def test_the_network_finds_what_opencv_finds_with_the_same_file(test_data, portrait):
    file = test_data / "yunet" / FILE_NAME
    photo = np.hstack([portrait, np.tile(portrait[::2, ::2], (2, 1, 1)), np.tile(portrait[::4, ::4], (4, 1, 1))])
    photo = cv2.resize(photo, (660, 390))
    _, expected = cv2.FaceDetectorYN.create(str(file), "", (660, 390), 0.5).detect(photo[..., ::-1].copy())
    assert len(expected) >= 7
    assert YuNetNetwork(file).find(photo, 0.5) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("side", [320, 600, 1000, 2500])
def test_a_crop_is_the_picture_averaged_down(portrait, side):
    picture = cv2.resize(portrait, (side, side), interpolation=cv2.INTER_CUBIC)
    expected = cv2.resize(picture, (224, 224), interpolation=cv2.INTER_AREA)
    assert np.abs(crop(picture, whole_picture(picture)).astype(int) - expected).mean() < 1.5


def test_detail_too_fine_for_a_crop_leaves_no_pattern_in_it():
    stripes = np.zeros((1500, 1500, 3), np.uint8)
    stripes[:, ::3] = 255
    assert crop(stripes, Face(750, 750, 830, tilt=10)).std() < 10


def test_only_a_small_face_is_flagged(detector, portrait):
    assert not nearest(detector, portrait, 128, 118).too_small
    assert nearest(detector, cv2.resize(portrait, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA), 51, 47).too_small


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 1), (200, 200), (20, 40_000), (40_000, 20)])
def test_a_blank_picture_of_any_shape_has_no_face(detector, shape):
    assert find_faces(detector, np.zeros((*shape, 3), np.uint8), 10) == ([], False)


def test_an_already_cropped_picture_keeps_its_central_square(portrait):
    picture = portrait[:224]
    assert np.array_equal(central_square(picture), picture[:, 16:240])


def test_reframing_moves_along_the_face_not_the_picture():
    moved = Face(100, 100, 50, tilt=90).reframed((0.0, 0.2, 2.0))
    assert (moved.x, moved.y, moved.size) == pytest.approx((90, 100, 100))


def test_a_very_long_picture_can_be_cropped(portrait):
    strip = np.pad(portrait[:224, :224], ((0, 0), (17_000, 17_000), (0, 0)))
    assert np.array_equal(crop(strip, whole_picture(strip)), portrait[:224, :224])
    assert np.array_equal(central_square(strip), portrait[:224, :224])


def test_only_the_largest_of_a_crowd_are_kept(detector, portrait):
    crowd = np.tile(portrait[50:190:3, 60:200:3], (6, 6, 1))
    faces, truncated = find_faces(detector, np.hstack([crowd, cv2.resize(portrait, crowd.shape[:2])]), 4)
    assert (len(faces), truncated) == (4, True)
    assert faces[0].x > len(crowd)
    assert not find_faces(detector, portrait, 4)[1]
