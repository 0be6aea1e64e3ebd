import io
from dataclasses import astuple

import numpy as np
import onnxruntime
import pytest
from PIL import Image
from skimage import data

from pictrait.faces.finding.geometry import crop
from pictrait.faces.model import starter_model
from pictrait.faces.predict import Framed, frame_faces, judge, predict
from pictrait.faces.scorer.backbone import backbone_spec
from pictrait.imaging.decode import decode
from pictrait.runtime.inference.cache import converted
from pictrait.runtime.settings import Settings
from tests.faces import alterations
from tests.faces.oracles import published_backbone, published_encoder
from tests.faces.photos import PORTRAIT_FACE


@pytest.fixture(scope="module")
def impression(backbone, portrait):
    (only,) = predict(starter_model(), backbone, portrait)
    return only


@pytest.fixture(scope="module")
def exact_scores(impression):
    outputs = published_backbone(published_encoder(), impression.framed.crop[None])
    return starter_model().head.predict(outputs).score[0]


def test_a_smiling_woman_is_perceived_as_one(impression, engine):
    starter_model().require_backbone(engine.weights)
    assert impression.perceived["happy"].percentile > 60
    assert impression.perceived["gender"].high < 50
    assert all(0 <= one.low <= one.score <= one.high <= 100 for one in impression.perceived.values())


def test_served_scores_are_within_a_point_of_the_published_backbone_in_fp32(impression, exact_scores):
    assert [one.score for one in impression.perceived.values()] == pytest.approx(exact_scores, abs=1)


def test_so_are_those_for_a_processor_whose_sums_can_saturate(impression, exact_scores):
    session = onnxruntime.InferenceSession(converted(backbone_spec(), Settings.load().cache, 7))
    results = session.run(None, {"pixels": impression.framed.crop[None]})
    outputs = dict(zip(backbone_spec().outputs, results, strict=True))
    assert starter_model().head.predict(outputs).score[0] == pytest.approx(exact_scores, abs=1)


def test_scores_do_not_depend_on_the_batch(impression, backbone, portrait):
    faces = [*frame_faces(portrait[:, ::-1].copy()), impression.framed]
    together = judge(starter_model(), faces, backbone(np.stack([face.crop for face in faces])))
    assert len(together) == 2
    assert together[1].perceived == impression.perceived


def test_scores_do_not_depend_on_the_exif_orientation(impression, backbone, portrait):
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(portrait)).save(file, "PNG", exif=exif)
    (turned,) = predict(starter_model(), backbone, decode(file.getvalue(), "other name.png").pixels)
    assert turned.perceived == impression.perceived


def test_a_crop_given_back_as_cropped_scores_the_same(impression, backbone):
    (again,) = predict(starter_model(), backbone, impression.framed.crop, cropped=True)
    assert again.perceived == impression.perceived


@pytest.mark.parametrize("cropped", [False, True])
@pytest.mark.parametrize("picture", [data.chelsea(), np.zeros((64, 64, 3), np.uint8)], ids=["cat", "blank"])
def test_a_picture_without_a_person_gets_no_score(backbone, picture, cropped):
    assert predict(starter_model(), backbone, picture, cropped=cropped) == []


def test_a_blank_crop_gives_no_nan(backbone):
    outputs = backbone(np.full((1, 224, 224, 3), 255, np.uint8))
    assert np.isfinite(astuple(starter_model().head.predict(outputs))).all()


@pytest.mark.parametrize(
    ("alter", "flags"),
    [
        (lambda photo, face: photo, (False, False)),
        (alterations.masked, (True, False)),
        (alterations.eyes_barred, (True, False)),
        (alterations.cut_out, (False, True)),
        (lambda photo, face: alterations.in_fur(photo, face, alterations.pelt()), (False, False)),
    ],
    ids=["plain", "masked", "barred", "cut out", "in fur"],
)
@pytest.mark.parametrize("cropped", [False, True])
def test_an_altered_face_is_scored_and_has_only_its_own_flag(backbone, yunet, portrait, alter, flags, cropped):
    photo = alter(portrait, PORTRAIT_FACE)
    picture = crop(photo, PORTRAIT_FACE) if cropped else photo
    (only,) = predict(starter_model(), backbone, picture, cropped=cropped, detector=yunet)
    assert (only.covered, only.cut_out) == flags


def test_an_upside_down_photo_scores_as_the_upright_one(backbone, detector, portrait):
    upright, turned = (
        [one.score for one in predict(starter_model(), backbone, photo, detector=detector)[0].perceived.values()]
        for photo in (portrait, portrait[::-1, ::-1].copy())
    )
    assert np.abs(np.subtract(upright, turned)).mean() < 1.5


def test_an_eye_that_a_detector_takes_for_a_face_gets_no_score(backbone, test_data, yunet):
    photo = np.asarray(Image.open(test_data / "london" / "images" / "001_03.jpg"))
    eye = frame_faces(photo, detector=yunet)[0].face.reframed((-0.19, -0.17, 0.3))
    framed = Framed(eye, eye, crop(photo, eye))
    assert judge(starter_model(), [framed], backbone(framed.crop[None])) == []
