from contextlib import closing

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.api.faces.v1.faces_pb2_grpc import FacesServiceStub
from pictrait.api.keys.v1.keys_pb2 import MintTokenRequest
from pictrait.api.keys.v1.keys_pb2_grpc import KeysServiceStub
from pictrait.faces.model import starter_model
from pictrait.faces.storage.models import ModelStore
from pictrait.runtime.blobs import open_blobs
from pictrait.runtime.database.connecting import Database
from tests.faces.photos import BLANK, as_file
from tests.server import refused, running


def test_a_token_for_one_model_opens_no_other(tmp_path):
    def visitor(secret):
        return server.connect("faces", secret).stub(FacesServiceStub)

    def model_used(secret, model):
        return visitor(secret).PredictPhoto(pb.PredictPhotoRequest(image=image, model=model), timeout=900).model

    image = as_file(BLANK)
    with running(tmp_path, "faces", "quiz") as server:
        with closing(Database(server.settings, "faces")) as database:
            ModelStore(database, open_blobs(server.settings)).add("own.v2", "job", starter_model(), [])
        keys = server.connect("quiz").stub(KeysServiceStub)
        demo, own, unlimited = (keys.MintToken(MintTokenRequest(model=one)).secret for one in ("starter", "own.v2", ""))
        assert model_used(demo, "") == "starter"
        assert model_used(own, "own.v2") == model_used(unlimited, "own.v2") == "own.v2"
        for secret, model in ((demo, "own.v2"), (demo, "absent"), (own, "")):
            with refused("PERMISSION_DENIED", "can only use"):
                model_used(secret, model)
        with refused("PERMISSION_DENIED"):
            visitor(demo).ExplainPhoto(pb.ExplainPhotoRequest(image=image, model="own.v2"))
        with refused("PERMISSION_DENIED"):
            list(visitor(demo).PredictPhotos(iter([pb.PredictPhotosRequest(image=image, model="own.v2")])))
        for edited in (demo.removesuffix(".starter"), demo.replace("starter", "own.v2")):
            with refused("UNAUTHENTICATED"):
                model_used(edited, "own.v2")
