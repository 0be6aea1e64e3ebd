"""Sending photos to be scored, for the commands that predict, explain and compare."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.api.faces.v1.faces_pb2_grpc import FacesServiceStub
from pictrait.api.faces.v1.models_pb2 import GetFaceModelRequest
from pictrait.api.faces.v1.models_pb2_grpc import FaceModelsServiceStub
from pictrait.cli.output import progress_bar
from pictrait.runtime.channels import Connection
from pictrait.runtime.stream_bounds import in_bounded_streams

# A replica other than the one that was prepared may still have its backbone to download.
_CALL_SECONDS = 4 * 3600


@dataclass(frozen=True)
class Scorer:
    """One version of a model, so that a training which ends meanwhile does not change the scores halfway."""

    faces: FacesServiceStub
    options: dict[str, Any]
    max_image_bytes: int

    @classmethod
    def prepare(cls, connection: Connection, model: str, version: int | None, cropped: bool) -> "Scorer":
        found = connection.stub(FaceModelsServiceStub).GetFaceModel(GetFaceModelRequest(model=model))
        faces = connection.stub(FacesServiceStub)
        with progress_bar() as progress:
            while not (preparation := faces.PrepareBackbone(pb.PrepareBackboneRequest())).ready:
                if preparation.message:
                    progress(preparation.progress, preparation.message)
        options = {"model": model, "version": version or found.live_version, "cropped": cropped}
        return cls(faces, options, found.max_image_bytes)

    def predict(self, name: str, image: bytes) -> pb.Prediction:
        request = pb.PredictPhotoRequest(name=name, image=image, **self.options)
        return self.faces.PredictPhoto(request, timeout=_CALL_SECONDS)

    def predict_all(self, files: Iterator[tuple[str, bytes]]) -> Iterable[pb.PredictPhotosResponse]:
        requests = (pb.PredictPhotosRequest(name=name, image=image, **self.options) for name, image in files)
        return in_bounded_streams(self.faces.PredictPhotos, requests)

    def explain(self, name: str, image: bytes, **choices: Any) -> pb.Explanation:
        request = pb.ExplainPhotoRequest(name=name, image=image, overlay=True, **self.options, **choices)
        return self.faces.ExplainPhoto(request, timeout=_CALL_SECONDS)
