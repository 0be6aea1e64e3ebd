import json

import numpy as np
import pytest
import safetensors.numpy
import torch

from pictrait.faces.checkpoints import Checkpoints
from pictrait.faces.model import STARTER_FILE, FaceModel
from pictrait.faces.network import layers, stored, training
from pictrait.faces.predict import frame_faces
from pictrait.faces.scorer.backbone import EMBEDDING
from pictrait.faces.scorer.remembering import remembering, remembering_in
from pictrait.faces.train import train
from pictrait.faces.training_set import TrainingSet, gather
from pictrait.imaging.decode import decode
from pictrait.runtime.errors import InvalidInputError, PreconditionError
from tests.faces import simulated


class CancelledError(Exception):
    pass


@pytest.fixture(scope="module", autouse=True)
def tiny_network():
    with pytest.MonkeyPatch.context() as patch:
        for module, name, value in ((training, "BATCH", 16), (training, "ROUND", 4)):
            patch.setattr(module, name, value)
        for module in (layers, stored, training):
            patch.setattr(module, "INPUT_SIZE", 16)
        patch.setattr(training, "SAVE_EVERY_SECONDS", 0)
        yield


@pytest.fixture(scope="module")
def model(tiny_network):
    crops, means = simulated.pictures(80)
    faces = TrainingSet(crops, simulated.rated_faces(means))
    return train(faces, simulated.averaging_backbone, "digest", terms="Simulated.", steps=100)


def test_both_networks_learn_a_planted_signal(model):
    assert model.agreement_faces == 20
    for attribute in model.attributes:
        assert attribute.rmse < attribute.baseline_rmse / 5
        assert attribute.agreement > 0.9


def test_a_model_scores_the_same_after_its_file_is_read(model):
    read = FaceModel.from_bytes(model.to_bytes(), "mine")
    outputs = simulated.averaging_backbone(simulated.pictures(3)[0])
    assert np.array_equal(read.head.predict(outputs).high, model.head.predict(outputs).high)
    assert (read.attributes, read.terms, read.framing) == (model.attributes, "Simulated.", model.framing)
    np.testing.assert_equal(read.network, model.network)


def test_a_damaged_file_a_later_format_and_another_backbone_are_refused(model):
    with pytest.raises(InvalidInputError, match="mine: the file is damaged"):
        FaceModel.from_bytes(model.to_bytes()[:-9], "mine")
    later = safetensors.numpy.save({"description": np.frombuffer(json.dumps({"format": 3}).encode(), np.uint8)})
    with pytest.raises(PreconditionError, match="format 3"):
        FaceModel.from_bytes(later, "mine")
    with pytest.raises(PreconditionError, match="trained on the backbone digest"):
        model.require_backbone("another")


def test_the_starter_model_is_under_five_megabytes():
    assert STARTER_FILE.stat().st_size < 5e6


def cancel_then_resume(checkpoint, steps):
    crops, means = simulated.pictures(40)
    targets, seen = means.astype(np.float32), []

    def cancel_halfway(done, doing):
        if done > 0.55:
            raise CancelledError

    with pytest.raises(CancelledError):
        training.fit_network(crops, targets, steps, checkpoint, cancel_halfway)
    resumed = training.fit_network(crops, targets, steps, checkpoint, lambda done, doing: seen.append(done))
    assert seen[0] >= 0.5
    return crops, targets, resumed


def test_training_that_was_cut_short_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "best_device", lambda: torch.device("cpu"))
    crops, targets, resumed = cancel_then_resume(Checkpoints.in_folder(tmp_path), 8)
    np.testing.assert_equal(resumed, training.fit_network(crops, targets, 8))


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_replayed_training_on_a_gpu_resumes_and_learns(tmp_path):
    crops, targets, weights = cancel_then_resume(Checkpoints.in_folder(tmp_path), 200)
    assert np.abs(layers.predict(layers.from_weights(weights), crops) - targets).mean() < 0.15


@pytest.mark.parametrize("damaged", [False, True])
def test_a_checkpoint_of_other_data_or_a_damaged_one_is_not_used(tmp_path, damaged):
    crops, means = simulated.pictures(20)
    kept, targets, seen = Checkpoints.in_folder(tmp_path), means.astype(np.float32), []
    training.fit_network(crops, targets if damaged else -targets, 2, kept)
    if damaged:
        [path] = tmp_path.iterdir()
        path.write_bytes(path.read_bytes()[:100])
    training.fit_network(crops, targets, 2, kept, lambda done, doing: seen.append(done))
    assert seen == [0, 0.5]


def test_targets_that_were_rounded_otherwise_still_resume(tmp_path):
    crops, means = simulated.pictures(20)
    kept, targets, seen = Checkpoints.in_folder(tmp_path), means.astype(np.float32), []
    training.fit_network(crops, targets, 2, kept)
    training.fit_network(crops, targets + np.float32(1e-5), 2, kept, lambda done, doing: seen.append(done))
    assert seen == []


def test_kept_results_last_only_until_the_backbone_computes_something_else(tmp_path):
    def with_other_pooling(crops):
        return simulated.averaging_backbone(crops) | {EMBEDDING: np.zeros(len(crops), np.float32)}

    crops, folder = simulated.pictures(3)[0], tmp_path / "kept"
    for some in (crops[:1], crops[1:]):
        remembering_in(folder, simulated.averaging_backbone, "digest")(some)
    assert len(list(folder.glob("*/*"))) == 3
    assert remembering_in(folder, with_other_pooling, "digest")(crops[:1])[EMBEDDING] == 0
    assert len(list(folder.glob("*/*"))) == 1


def test_a_photo_that_cannot_be_read_is_left_out_by_name():
    def load(name):
        return decode(b"no picture", name, short_side=None).pixels if name == "0.jpg" else simulated.pictures(1)[0][0]

    rated, names = simulated.rated_faces(np.arange(31.0)[:, None]), [f"{number}.jpg" for number in range(31)]
    faces = gather(rated, names, load, simulated.averaging_backbone, cropped=True)
    assert faces.rated.means.ravel().tolist() == list(range(1, 31))
    assert "1 of 31 photos cannot be read. 0.jpg" in faces.rated.notes[0]


def test_remembered_features_are_not_computed_again(tmp_path):
    crops, counts = simulated.pictures(5)[0], []

    def counting(some):
        counts.append(len(some))
        return simulated.averaging_backbone(some)

    kept = Checkpoints.in_folder(tmp_path)
    remembering(counting, "digest", kept)(crops[1:3])
    np.testing.assert_equal(remembering(counting, "digest", kept)(crops), simulated.averaging_backbone(crops))
    assert counts == [2, 3]


def test_photos_without_one_clear_face_are_left_out_by_name(portrait):
    face = portrait[50:190:2, 60:200:2].copy()
    photos = {"blank.jpg": np.zeros_like(face), "two.jpg": np.hstack([face, face])}
    names = ["blank.jpg", "two.jpg", *(f"{number}.jpg" for number in range(30))]
    rated = simulated.rated_faces(np.arange(32.0)[:, None])
    faces = gather(rated, names, lambda name: photos.get(name, face), simulated.averaging_backbone)
    assert faces.rated.means.ravel().tolist() == list(range(2, 32))
    assert len(faces.crops) == 30
    assert '"blank.jpg", "two.jpg"' in faces.rated.notes[0]


def test_new_photos_are_framed_as_the_ready_made_crops_were(portrait):
    wide = portrait[20:244, :224].copy()
    rated = simulated.rated_faces(np.zeros((1, 1)))
    faces = gather(rated, ["a.jpg"], lambda name: wide, simulated.averaging_backbone, cropped=True)
    frame = frame_faces(portrait, faces.framing)[0].frame
    assert frame.to_picture(224) @ (111.5, 111.5, 1) == pytest.approx((111.5, 131.5), abs=4)
    assert frame.size / 0.65 == pytest.approx(224, rel=0.05)


def test_a_model_that_starts_from_another_inherits_its_terms(model):
    crops, means = simulated.pictures(40)
    faces = TrainingSet(crops, simulated.rated_faces(means))
    built = train(faces, simulated.averaging_backbone, "digest", terms="Mine.", start=model, steps=2)
    assert built.terms.startswith("Mine.")
    assert built.terms.endswith(model.terms)
    with pytest.raises(PreconditionError, match="trained on the backbone"):
        train(faces, simulated.averaging_backbone, "another", start=model)
