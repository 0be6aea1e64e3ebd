import io
from types import SimpleNamespace

import numpy as np
from PIL import Image

from pictrait.api.faces.v1.models_pb2 import RatedPhotos
from pictrait.faces.jobs.evaluate_model import _without_training_faces
from pictrait.faces.model import starter_model
from pictrait.faces.overlap import was_trained_on
from pictrait.faces.scorer.backbone import FEATURES
from pictrait.faces.scorer.head import summarize
from tests.faces.photos import as_file
from tests.faces.simulated import rated_faces


def test_a_training_photo_is_noticed_as_a_jpeg_or_mirrored_and_a_new_one_is_not(backbone, portrait):
    crop = portrait[:224, 16:240]
    saved_again = np.asarray(Image.open(io.BytesIO(as_file(crop, "JPEG", quality=75))))
    crops = np.stack([crop, saved_again, crop[:, ::-1]])
    features, mirrored = (backbone(side)[FEATURES] for side in (crops, crops[:, :, ::-1]))
    starter = starter_model().head
    assert not was_trained_on(starter, features, mirrored).any()
    summary = np.rint(summarize(((features[:1] + mirrored[:1]) / 2 - starter.center) / starter.spread))
    taught = SimpleNamespace(
        center=starter.center, spread=starter.spread, support=np.vstack([starter.support, summary])
    )
    assert was_trained_on(taught, features, mirrored).all()


def test_an_evaluation_leaves_out_training_photos_and_the_other_photos_of_those_people():
    features = np.random.default_rng(0).normal(size=(40, 1, 1, 64)).astype(np.float32)
    rated = rated_faces(np.arange(40.0)[:, None], people=np.arange(40) % 39)
    photos = RatedPhotos(images=[{"name": f"{at}.png"} for at in range(40)])
    kept, outputs = _without_training_faces(np.arange(40) < 3, rated, {FEATURES: features}, photos)
    assert kept.images.tolist() == list(range(3, 39))
    assert np.array_equal(outputs[FEATURES], features[3:39])
    assert "trained on 3 of the 40 photos" in kept.notes[-1]
