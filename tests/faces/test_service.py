import io
import math
import subprocess
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np
import psutil
import pytest
from PIL import Image, ImageFilter
from safetensors.numpy import save_file

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.api.faces.v1.faces_pb2_grpc import FacesServiceStub
from pictrait.api.faces.v1.models_pb2 import TrainFaceModelRequest
from pictrait.api.faces.v1.models_pb2_grpc import FaceModelsServiceStub
from pictrait.faces.model import starter_model
from pictrait.faces.storage.models import ModelStore
from pictrait.gateway.api.route_table import ROUTES
from pictrait.runtime.blobs import open_blobs
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import UnavailableError
from tests.e2e.command import Command
from tests.faces.photos import BLANK, as_file, pair, portrait_pixels
from tests.faces.service import resident_bytes, simulated_photos, visitor_token
from tests.runtime.inference.hub import running_hub
from tests.runtime.inference.tiny import write_model
from tests.server import finished, refused, running

PORTRAIT = as_file(portrait_pixels())
SECONDS = 900  # The first call on a machine waits for the backbone.


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    limits = {"VISITOR_PHOTOS_PER_MINUTE": "4", "VISITOR_IMAGE_BYTES": "300000", "VISITOR_MAX_FACES": "1"}
    environment = {f"PICTRAIT_{name}": value for name, value in limits.items()} | {"PICTRAIT_MAX_PHOTO_STREAMS": "1"}
    with running(tmp_path_factory.mktemp("faces"), "faces", "quiz", "gateway", **environment) as server:
        yield server


@pytest.fixture(scope="module")
def faces(server):
    return server.connect("faces").stub(FacesServiceStub)


def predict(faces, image, **fields):
    return faces.PredictPhoto(pb.PredictPhotoRequest(image=image, **fields), timeout=SECONDS)


def stream(faces, images):
    requests = [pb.PredictPhotosRequest(image=image, name=f"{at}.png") for at, image in enumerate(images)]
    return list(faces.PredictPhotos(iter(requests)))


def http(server, key):
    return httpx.Client(
        base_url=server.url, headers={"Authorization": f"Bearer {key}"}, timeout=SECONDS, trust_env=False
    )


def test_scores_depend_on_neither_the_batch_nor_the_orientation_nor_the_name(faces):
    alone = predict(faces, PORTRAIT, name="criminal.png")
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = as_file(np.rot90(portrait_pixels()), exif=exif)
    replies = stream(faces, [as_file(pair()), PORTRAIT, b"no photo", turned])
    assert len(alone.faces[0].perceived) == 16
    assert replies[1].prediction == replies[3].prediction == alone
    assert len(replies[0].prediction.faces) == 2
    assert replies[2].error.startswith("2.png: ")
    assert "nothing about the person" in alone.notice


def test_the_box_is_in_the_pixels_of_the_whole_photo(faces):
    large = np.asarray(Image.fromarray(portrait_pixels()).resize((3072, 3072)))
    [small], [big] = predict(faces, PORTRAIT).faces, predict(faces, as_file(large, "JPEG")).faces
    left, top, width, height = small.box
    assert (left + width / 2, top + height / 2) == pytest.approx((128, 118), abs=10)
    assert np.array(big.box) / 12 == pytest.approx(np.array(small.box), abs=5)


def test_a_distant_face_in_a_very_large_photo_is_found_and_judged_with_all_its_pixels(faces):
    photo = np.full((5600, 7200, 3), 128, np.uint8)
    photo[2000:2256, 3000:3256] = portrait_pixels()
    [near], [far] = predict(faces, PORTRAIT).faces, predict(faces, as_file(photo, "JPEG", quality=95)).faces
    assert np.array(far.box) - (3000, 2000, 0, 0) == pytest.approx(np.array(near.box), abs=10)
    assert not far.too_small
    # The cascade places so small a face less exactly than YuNet.
    assert np.mean([abs(far.perceived[name].score - each.score) for name, each in near.perceived.items()]) < 2.5


def test_a_tiny_face_is_flagged(faces):
    tiny = np.asarray(Image.fromarray(portrait_pixels()).resize((110, 110)))
    assert [face.too_small for face in predict(faces, as_file(tiny)).faces] == [True]
    assert [face.too_small for face in predict(faces, PORTRAIT).faces] == [False]


@pytest.mark.parametrize("cropped", [False, True])
def test_a_blank_picture_has_no_faces_and_no_maps(faces, cropped):
    reply = faces.ExplainPhoto(pb.ExplainPhotoRequest(image=as_file(BLANK), cropped=cropped), timeout=SECONDS)
    assert (list(reply.prediction.faces), list(reply.maps)) == ([], [])


def test_overlays_have_the_photos_size_and_tint_only_the_chosen_face(faces):
    request = pb.ExplainPhotoRequest(image=as_file(pair()), attribute="Happy", face=1, overlay=True)
    reply = faces.ExplainPhoto(request, timeout=SECONDS)
    assert [(each.attribute, each.kind) for each in reply.maps] == [
        ("happy", k) for k in ("all", "positive", "negative")
    ]
    assert all(math.isfinite(each.score) for face in reply.prediction.faces for each in face.perceived.values())
    for each in reply.maps:
        change = np.abs(np.asarray(Image.open(io.BytesIO(each.overlay)), int) - pair())
        assert change[60:180, 70:190].mean() < 4 < change[90:160, 320:390].mean()
    request.face = 2
    with refused("INVALID_ARGUMENT", "the photo has 2"):
        faces.ExplainPhoto(request)
    request.attribute = "tall"
    with refused("NOT_FOUND", "trustworthy"):
        faces.ExplainPhoto(request)


def test_the_mouths_points_are_near_what_blurring_the_smile_in_the_photo_takes_off_the_score(faces):
    reply = faces.ExplainPhoto(pb.ExplainPhotoRequest(image=PORTRAIT, attribute="happy"), timeout=SECONDS)
    assert [each.attribute for each in reply.regions] == starter_model().names
    [happy] = (each for each in reply.regions if each.tint)
    points = {each.region: each.points for each in happy.points}
    assert max(points, key=points.get) == "mouth"
    assert np.asarray(Image.open(io.BytesIO(happy.tint)))[81, 56, :3].tolist() == [255, 90, 0]

    photo = Image.fromarray(portrait_pixels())
    smile = (102, 135, 152, 158)
    photo.paste(photo.filter(ImageFilter.GaussianBlur(5)).crop(smile), smile)
    before, after = (
        predict(faces, data).faces[0].perceived["happy"] for data in (PORTRAIT, as_file(np.asarray(photo)))
    )
    # This edit is a box with hard edges, and the face is sought again after it.
    assert 0.5 < points["mouth"] / (before.score - after.score) < 2


def test_a_prediction_labels_its_scales_and_says_what_stands_out(faces):
    prediction = predict(faces, PORTRAIT)
    ends = {scale.attribute: (scale.lowest_label, scale.highest_label) for scale in prediction.scales}
    assert (ends["gender"], ends["happy"]) == (("feminine", "masculine"), ("less happy", "more happy"))
    [face] = prediction.faces
    high = face.summary.partition("high on")[2].partition("low on")[0]
    percentiles = [each.percentile for name, each in face.perceived.items() if name in high]
    assert min(percentiles) > 60


def test_the_papers_positive_map_is_orange_and_its_negative_map_is_blue(faces):
    _, *signed = faces.ExplainPhoto(pb.ExplainPhotoRequest(image=PORTRAIT, attribute="happy"), timeout=SECONDS).maps
    tints = [np.asarray(Image.open(io.BytesIO(each.tint))).reshape(-1, 4) for each in signed]
    assert [tint[tint[:, 3].argmax(), :3].tolist() for tint in tints] == [[255, 90, 0], [0, 130, 255]]


def test_maps_change_when_the_networks_weights_are_shuffled_and_scores_do_not(server, faces):
    rng, starter = np.random.default_rng(0), starter_model()
    shuffled = {name: rng.permutation(array.ravel()).reshape(array.shape) for name, array in starter.network.items()}
    with closing(Database(server.settings, "faces")) as database:
        ModelStore(database, open_blobs(server.settings)).add("shuffled", "job", replace(starter, network=shuffled), [])
    replies = [
        faces.ExplainPhoto(pb.ExplainPhotoRequest(image=PORTRAIT, attribute="happy", model=model), timeout=SECONDS)
        for model in ("starter", "shuffled")
    ]
    assert replies[0].prediction.faces[0].perceived == replies[1].prediction.faces[0].perceived
    assert replies[0].regions == replies[1].regions
    maps = [np.asarray(Image.open(io.BytesIO(reply.maps[0].colors))).ravel() for reply in replies]
    assert abs(np.corrcoef(maps)[0, 1]) < 0.3


def test_http_gives_the_same_scores_and_takes_its_options_from_the_query(server, faces):
    with http(server, server.admin_key) as client:
        [face] = client.post("/v1/faces:predict", files={"file": ("me.png", PORTRAIT)}).json()["faces"]
        assert face["perceived"]["happy"]["score"] == predict(faces, PORTRAIT).faces[0].perceived["happy"].score
        [result] = client.post("/v1/faces:batchPredict?cropped=true", content=PORTRAIT).json()["results"]
        assert result["prediction"]["faces"][0]["box"][2] == pytest.approx(0.65 * 256, abs=1)
        assert client.post("/v1/faces:predict?model=nobody", content=PORTRAIT).status_code == 404
        assert '"croped"' in client.post("/v1/faces:predict?croped=true", content=PORTRAIT).json()["detail"]


def test_a_visitor_is_limited_in_faces_size_and_rate_even_within_a_stream(server):
    visitor = server.connect("faces", visitor_token(server)).stub(FacesServiceStub)
    both = predict(visitor, as_file(pair(), "JPEG"))
    assert (len(both.faces), both.truncated) == (1, True)
    with refused("OUT_OF_RANGE", "0.3 MB"):
        predict(visitor, PORTRAIT + bytes(300_000))
    with refused("RESOURCE_EXHAUSTED", "4 photos a minute"):
        stream(visitor, [as_file(BLANK)] * 6)


def test_visitors_who_fill_every_stream_leave_keys_theirs(server, faces):
    visitor, done = server.connect("faces", visitor_token(server)).stub(FacesServiceStub), threading.Event()

    def idle():
        yield pb.PredictPhotosRequest(image=as_file(BLANK))
        done.wait(60)

    next(held := visitor.PredictPhotos(idle()))
    with refused("RESOURCE_EXHAUSTED", "more photos waiting"):
        stream(visitor, [as_file(BLANK)])
    assert len(stream(faces, [as_file(BLANK)])) == 1
    done.set()
    assert list(held) == []


def test_a_stream_does_not_outlive_its_token(server):
    def slowly():
        for _ in range(2):
            yield pb.PredictPhotosRequest(image=as_file(BLANK))
            time.sleep(2.1)

    with refused("UNAUTHENTICATED", "expired"):
        list(server.connect("faces", visitor_token(server, 2)).stub(FacesServiceStub).PredictPhotos(slowly()))


def test_a_visitor_can_do_nothing_else(server):
    open_to_it = {route.rpc.method.name for route in ROUTES if route.rpc.role == "visitor"}
    assert open_to_it == {"PredictPhoto", "PredictPhotos", "ExplainPhoto", "PrepareBackbone", "CheckKey"}
    with http(server, visitor_token(server)) as client:
        for route in ROUTES:
            if route.rpc.service == "faces" and route.name not in open_to_it:
                path = route.path.format_map(dict.fromkeys(route.path_fields, "1"))
                assert client.request(route.verb, path).status_code == 403, path


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="needs Linux's counts of each process's writes")
def test_a_photo_leaves_no_trace_on_disk_or_in_a_log(tmp_path, capfd):
    marker = b"a-private-marker"
    photo = as_file(portrait_pixels(), "JPEG", comment=marker) + marker * 200_000
    (scratch := tmp_path / "scratch").mkdir()
    environment = {"PICTRAIT_LOG_LEVEL": "debug", "TMPDIR": str(scratch)}
    with running(tmp_path / "home", "faces", "quiz", "gateway", **environment) as server:

        def written():
            """This also counts a temporary file that is deleted at once, or that never has a name."""
            counts = [Path(f"/proc/{child.pid}/io").read_text().split() for child in server.children.processes.values()]
            return sum(int(each[each.index("write_bytes:") + 1]) for each in counts)

        with http(server, server.admin_key) as client:
            client.post("/v1/faces:explain?attribute=age", content=PORTRAIT).raise_for_status()
            before = written()
            for call in ("predict", "batchPredict", "explain"):
                client.post(f"/v1/faces:{call}", files={"file": (marker.decode(), photo)}).raise_for_status()
            client.post(f"/v1/faces:predict?name={marker.decode()}", content=photo).raise_for_status()
            assert client.post(f"/v1/faces:predict?name={marker.decode()}", content=marker).status_code == 400
            assert written() - before < len(photo) / 2
    log = "".join(capfd.readouterr())
    assert "PredictPhoto" in log
    assert marker.decode() not in log
    assert [path for path in tmp_path.rglob("*") if path.is_file() and marker in path.read_bytes()] == []
    assert [path for path in (tmp_path / "home" / "blobs").rglob("*") if path.is_file()] == []


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="needs Linux's count of a process's memory")
def test_photos_are_not_held_after_their_calls(server, faces):
    def call(times):
        for _ in range(times):
            predict(faces, PORTRAIT + bytes(10_000_000), cropped=True)
            stream(faces, [bytes(10_000_000)])
        return resident_bytes(server)

    warm = call(6)
    assert call(16) - warm < 80e6  # Holding either kind would add 160 MB.


def test_a_new_server_fetches_the_backbone_only_for_a_photo_and_tells_a_hurried_caller_so(tmp_path):
    with running_hub(write_model(tmp_path / "model")) as hub:
        hub.fault = "is silent"
        with running(tmp_path / "home", "faces", **hub.environment(tmp_path)) as server:
            assert not psutil.Process(server.children.processes["faces"].pid).children()
            assert not (tmp_path / "cache").exists()
            faces = server.connect("faces").stub(FacesServiceStub)
            with refused("UNAVAILABLE", "being downloaded and prepared", "Try again"):
                faces.PredictPhoto(pb.PredictPhotoRequest(image=PORTRAIT), timeout=4)
            assert hub.holding.wait(60)
            hub.released.set()


def test_a_command_shows_the_download_of_a_server_that_is_already_running(tmp_path):
    (folder := tmp_path / "model").mkdir()
    save_file({"vision_model.weight": np.ones(5_000_000, np.float32)}, folder / "model.safetensors")
    (folder / "config.json").write_text("{}")
    (tmp_path / "face.jpg").write_bytes(PORTRAIT)
    with running_hub(folder) as hub:
        hub.fault = "stalls"
        environment = hub.environment(tmp_path) | {"PICTRAIT_BACKBONE": "someone/other"}
        with running(tmp_path / "home", "faces", **environment) as server:
            arguments = "faces", "predict", tmp_path / "face.jpg"
            with Command(tmp_path / "home").start(*arguments, stderr=subprocess.PIPE) as command:
                assert command.stderr.readline() == "Downloading the faces model...\n"
                command.kill()
            preparation = server.connect("faces").stub(FacesServiceStub).PrepareBackbone(pb.PrepareBackboneRequest())
            assert not preparation.ready
            assert preparation.message == "Downloading the faces model (0 of 20 MB)"


def test_a_server_told_to_preload_is_never_ready_without_its_backbone(tmp_path, capfd):
    environment = {"PICTRAIT_BACKBONE": str(tmp_path), "PICTRAIT_CACHE": str(tmp_path / "cache")}
    with pytest.raises(UnavailableError), running(tmp_path, "faces", PICTRAIT_PRELOAD_BACKBONE="1", **environment):
        pass
    assert f"{tmp_path} needs a config.json" in capfd.readouterr().err


def test_a_broken_backbone_says_so_and_is_tried_again_without_a_restart(tmp_path):
    (folder := tmp_path / "weights").mkdir()
    (folder / "config.json").write_text("{}")
    (folder / "model.safetensors").write_bytes(b"cut short")
    environment = {"PICTRAIT_BACKBONE": str(folder), "PICTRAIT_CACHE": str(tmp_path / "cache")}
    with running(tmp_path / "home", "faces", **environment) as server:
        faces = server.connect("faces").stub(FacesServiceStub)
        assert predict(faces, as_file(BLANK)).faces == []
        with refused("UNAVAILABLE", "model.safetensors cannot be read"):
            predict(faces, PORTRAIT)
        connection = server.connect("faces")
        request = TrainFaceModelRequest(model="mine", photos=simulated_photos(connection))
        job = finished(connection, connection.stub(FaceModelsServiceStub).TrainFaceModel(request))
        assert (job.error_status, "cannot be read" in job.error) == ("FAILED_PRECONDITION", True)
        (folder / "model.safetensors").unlink()
        with refused("UNAVAILABLE", "needs a config.json and weights"):
            predict(faces, PORTRAIT)
