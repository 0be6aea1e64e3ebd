"""pictrait concepts"""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from pictrait.api.concepts.v1 import concepts_pb2 as pb
from pictrait.api.concepts.v1.concepts_pb2_grpc import ConceptsServiceStub
from pictrait.cli.deployment import calling
from pictrait.cli.options import Json, PhotoPaths, Server
from pictrait.cli.output import print_json, say, significant
from pictrait.cli.photo_stream import expand, stream_photos
from pictrait.runtime.stream_bounds import in_bounded_streams

app = typer.Typer()

_HEADLINE_FEATURES = ("brightness", "saturation", "colorfulness", "edge_share", "face_count")


@app.command()
def analyze(
    paths: PhotoPaths,
    embedding: Annotated[bool, typer.Option("--embedding", help="Add the embedding to the JSON.")] = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Print what each photo shows and how it looks. --json gives all 82 aesthetic features."""
    photos = expand(paths)
    with calling(server, ConceptsServiceStub, "concepts") as concepts:
        model = concepts.GetModel(pb.GetModelRequest())

        def call(files: Iterator[tuple[str, bytes]]) -> Iterable[pb.AnalyzeImagesResponse]:
            requests = (pb.AnalyzeImagesRequest(name=name, image=data) for name, data in files)
            return in_bounded_streams(concepts.AnalyzeImages, requests)

        def show(name: str, response: pb.AnalyzeImagesResponse) -> None:
            if as_json:
                print_json(_record(name, response.analysis, model, embedding))
            else:
                _describe(name, response.analysis)

        stream_photos(photos, model.max_image_bytes, call, show, as_json)


def _record(name: str, analysis: pb.Analysis, model: pb.Model, with_embedding: bool) -> dict[str, object]:
    record = {
        "file": name,
        "concepts": [
            {"id": each.id, "name": each.name, "level": each.level, "confidence": significant(each.confidence)}
            for each in analysis.concepts
        ],
        "features": {feature: significant(analysis.features[feature]) for feature in model.feature_names},
        "model_version": analysis.model_version,
    }
    return {**record, "embedding": list(map(significant, analysis.embedding))} if with_embedding else dict(record)


def _describe(name: str, analysis: pb.Analysis) -> None:
    classes = [f"{each.name} ({each.confidence:.0%})" for each in analysis.concepts if each.level == 1]
    wider = [each.name for each in analysis.concepts if each.level > 1]
    say(name)
    say(f"  shows    {', '.join(classes) or 'nothing that the classifier is sure of'}")
    if wider:
        say(f"  kind of  {', '.join(wider)}")
    say("  looks    " + ", ".join(f"{feature} {analysis.features[feature]:.2g}" for feature in _HEADLINE_FEATURES))
