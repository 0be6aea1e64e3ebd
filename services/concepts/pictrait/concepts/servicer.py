"""The gRPC face of the concepts service."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from pictrait.api.concepts.v1 import concepts_pb2 as pb
from pictrait.api.concepts.v1 import concepts_pb2_grpc
from pictrait.concepts.analyzer import Analysis, Analyzer
from pictrait.concepts.features.names import FEATURE_NAMES
from pictrait.runtime.hosting import Context
from pictrait.runtime.photo_intake import Intake


class ConceptsServicer(concepts_pb2_grpc.ConceptsServiceServicer):
    def __init__(self, intake: Intake, analyzer: Analyzer, runs_on: str, max_image_bytes: int) -> None:
        self._intake = intake
        self._analyzer = analyzer
        self._model = pb.Model(
            version=analyzer.model_version,
            feature_names=FEATURE_NAMES,
            max_image_bytes=max_image_bytes,
            runs_on=runs_on,
        )

    async def AnalyzeImage(self, request: pb.AnalyzeImageRequest, context: Context) -> pb.Analysis:
        return _to_message(await self._intake.one(self._analyze, request))

    async def AnalyzeImages(
        self, request_iterator: AsyncIterator[pb.AnalyzeImagesRequest], context: Context
    ) -> AsyncIterator[pb.AnalyzeImagesResponse]:
        async with aclosing(self._intake.stream(self._analyze, request_iterator)) as outcomes:
            async for name, outcome in outcomes:
                if isinstance(outcome, Analysis):
                    yield pb.AnalyzeImagesResponse(name=name, analysis=_to_message(outcome))
                else:
                    yield pb.AnalyzeImagesResponse(name=name, error=str(outcome))

    async def GetModel(self, request: pb.GetModelRequest, context: Context) -> pb.Model:
        return self._model

    async def _analyze(self, request: pb.AnalyzeImageRequest | pb.AnalyzeImagesRequest, name: str) -> Analysis:
        return await self._analyzer.analyze(request.image, name)


def _to_message(analysis: Analysis) -> pb.Analysis:
    appearance = analysis.appearance
    restyle = appearance.restyle
    return pb.Analysis(
        concepts=[pb.Concept(**vars(concept)) for concept in analysis.concepts],
        features=dict(zip(FEATURE_NAMES, appearance.features.tolist(), strict=True)),
        embedding=analysis.embedding.tolist(),
        model_version=analysis.model_version,
        width=appearance.width,
        height=appearance.height,
        credit=appearance.credit,
        restyle=pb.Restyle(family=restyle.family, style=restyle.style) if restyle else None,
    )
