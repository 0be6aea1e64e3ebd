"""Predicting and explaining."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.api.faces.v1.faces_pb2_grpc import FacesServiceStub
from pictrait.api.faces.v1.models_pb2 import FaceModel, GetFaceModelRequest
from pictrait.api.faces.v1.models_pb2_grpc import FaceModelsServiceStub
from pictrait.cli.commands.faces.options import Cropped, ModelVersion
from pictrait.cli.deployment import connected
from pictrait.cli.options import Json, OutFolder, PhotoPaths, Server, number, text
from pictrait.cli.output import print_json, progress_bar, remark, say, show_result, show_table, significant, warn
from pictrait.cli.output_files import save
from pictrait.cli.photo_stream import expand, read_photo, stream_photos
from pictrait.cli.uploads import text_of
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.stream_bounds import in_bounded_streams

app = typer.Typer()

Model = Annotated[str, text("NAME", "The face model, from `faces list`.")]

_NO_FACE = "no face was found."
_BY_CASCADE = (
    "Faces were sought by the cascade, because the server could not download YuNet. The cascade misses more faces. "
    "To use YuNet, set PICTRAIT_DETECTOR to a folder with face_detection_yunet_2023mar.onnx."
)
_TURNED_DEGREES = 45
_UNLEARNED = "Not learned: on held-out faces the model did not clearly beat the mean rating. Do not rely on that score."
# A replica other than the one that was prepared may still have its backbone to download.
_EXPLAIN_SECONDS = 4 * 3600


@app.command()
def predict(
    paths: PhotoPaths,
    model: Model = "starter",
    version: ModelVersion = None,
    cropped: Cropped = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Print how raters would judge each face at a glance. The first use downloads 372 MB."""
    photos, notices = expand(paths), dict[str, None]()
    with connected(server, "faces") as connection:
        found = _model(connection, model)
        _wait_for_backbone(connection)

        def call(files: Iterator[tuple[str, bytes]]) -> Iterable[pb.PredictPhotosResponse]:
            chosen: dict[str, Any] = {"model": model, "version": version or found.live_version, "cropped": cropped}
            requests = (pb.PredictPhotosRequest(name=name, image=data, **chosen) for name, data in files)
            return in_bounded_streams(connection.stub(FacesServiceStub).PredictPhotos, requests)

        def show(name: str, response: pb.PredictPhotosResponse) -> None:
            if as_json:
                print_json(_record(name, response.prediction))
            else:
                _describe(name, response.prediction)
                notices[_notice(response.prediction)] = None

        try:
            stream_photos(photos, found.max_image_bytes, call, show, as_json)
        finally:
            for notice in notices:
                say(notice)


@app.command()
def explain(
    path: Annotated[Path, typer.Argument(metavar="PATH", exists=True, dir_okay=False, help="A photo.")],
    attribute: Annotated[str, text("NAME", "The judgment to explain, such as trustworthy.")],
    out: OutFolder,
    face: Annotated[int, number("Which face, counted from the largest.")] = 1,
    model: Model = "starter",
    version: ModelVersion = None,
    cropped: Cropped = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Map what pushes a judgment up or down. It writes three maps, over the photo and in their raw colors."""
    name = text_of(path)
    with connected(server, "faces") as connection:
        request = pb.ExplainPhotoRequest(
            image=read_photo(path, _model(connection, model).max_image_bytes),
            name=name,
            model=model,
            version=version or 0,
            cropped=cropped,
            face=face - 1,
            attribute=attribute,
            overlay=True,
        )
        _wait_for_backbone(connection)
        reply = connection.stub(FacesServiceStub).ExplainPhoto(request, timeout=_EXPLAIN_SECONDS)
    faces = reply.prediction.faces
    if not faces:
        advice = "" if cropped else " If it is upright and cropped to one face, add --cropped."
        raise InvalidInputError(f"{name}: {_NO_FACE}{advice} {_detector_line(reply.prediction)}".strip())
    chosen, first = faces[face - 1], reply.maps[0]
    label = re.sub(r"[^\w-]+", "_", first.attribute)
    stem = f"{path.stem}-face{face}-{label}" if len(faces) > 1 else f"{path.stem}-{label}"
    maps = {
        out / f"{stem}-{each.kind}{ending}": data
        for each in reply.maps
        for ending, data in ((".jpg", each.overlay), ("-raw.png", each.colors))
    }
    for target, data in maps.items():
        save(target, [data])
    explanation = f"{reply.explains} {first.verdict}"
    lines = [
        f"Perceived {first.attribute}: {_figures(chosen.perceived[first.attribute])[0]}",
        *(f"  {text_of(target)}" for target in maps),
        'Orange pushes the score up and blue pushes it down; the map "all" shows the balance.',
        explanation,
        _notice(reply.prediction),
    ]
    about = {"face": face, "attribute": first.attribute, "maps": list(map(text_of, maps)), "explains": explanation}
    show_result(_record(name, reply.prediction) | about, as_json, "\n".join(lines))
    for caution in chosen.cautions:
        warn(caution)
    if len(faces) > 1:
        remark(f"This is face {face} of {len(faces)}. Choose another with --face.")


def _wait_for_backbone(connection: Connection) -> None:
    faces = connection.stub(FacesServiceStub)
    with progress_bar() as progress:
        while not (preparation := faces.PrepareBackbone(pb.PrepareBackboneRequest())).ready:
            if preparation.message:
                progress(preparation.progress, preparation.message)


def _model(connection: Connection, name: str) -> FaceModel:
    return connection.stub(FaceModelsServiceStub).GetFaceModel(GetFaceModelRequest(model=name))


def _record(name: str, prediction: pb.Prediction) -> dict[str, object]:
    def face_record(face: pb.Face) -> dict[str, object]:
        perceived = {
            scale.attribute: {
                part: significant(getattr(face.perceived[scale.attribute], part), 6)
                for part in ("score", "low", "high", "percentile")
            }
            | {"unlearned": face.perceived[scale.attribute].unlearned}
            for scale in prediction.scales
        }
        flags = {flag: getattr(face, flag) for flag in ("too_small", "covered", "cut_out")}
        return {"box": list(face.box), "tilt": round(face.tilt), "perceived": perceived, **flags}

    about = ("truncated", "model", "version", "detector", "notice", "terms")
    return {
        "file": name,
        "faces": list(map(face_record, prediction.faces)),
        **{field: getattr(prediction, field) for field in about},
    }


def _describe(name: str, prediction: pb.Prediction) -> None:
    if not prediction.faces:
        say(f"{name}: {_NO_FACE}\n")
    for rank, face in enumerate(prediction.faces, 1):
        left, top, width, height = face.box
        place = f"face {rank} of {len(prediction.faces)}, {width} x {height} pixels at ({left}, {top})"
        turned = ", turned upright first" if abs(face.tilt) > _TURNED_DEGREES else ""
        say(f"{name}: {place}{turned}")
        for caution in face.cautions:
            say(caution)
        rows = [
            (scale.attribute, *_figures(face.perceived[scale.attribute]), f"{scale.lowest:.3g} to {scale.highest:.3g}")
            for scale in prediction.scales
        ]
        show_table(("perceived", "score (90% interval)", "percentile", "scale"), rows)
        if any(each.unlearned for each in face.perceived.values()):
            say(_UNLEARNED)
        say()
    if prediction.truncated:
        warn(f"{name}: there may be more faces than the server scores in one photo. The smallest were left out.")


def _figures(perceived: pb.Perceived) -> tuple[str, str]:
    rank = "not learned" if perceived.unlearned else f"{perceived.percentile:.0f}"
    return f"{perceived.score:.3g} ({perceived.low:.3g} to {perceived.high:.3g})", rank


def _notice(prediction: pb.Prediction) -> str:
    return "\n".join(filter(None, (_detector_line(prediction), prediction.notice, prediction.terms)))


def _detector_line(prediction: pb.Prediction) -> str:
    return {"yunet": "Faces were sought by YuNet.", "cascade": _BY_CASCADE}.get(prediction.detector, "")
