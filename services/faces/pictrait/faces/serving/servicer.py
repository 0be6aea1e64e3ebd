"""The Faces API."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.api.faces.v1.faces_pb2_grpc import FacesServiceServicer
from pictrait.faces.serving.allowances import Allowance, Allowances
from pictrait.faces.serving.backbone import SharedBackbone
from pictrait.faces.serving.maps import check_request, draw_explanation
from pictrait.faces.serving.predictor import Predictor, Request, Seen
from pictrait.faces.serving.regions import measure_regions
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.hosting import Context


class FacesServicer(FacesServiceServicer):
    def __init__(self, predictor: Predictor, allowances: Allowances, backbone: SharedBackbone) -> None:
        self._predictor = predictor
        self._allowances = allowances
        self._backbone = backbone

    async def PrepareBackbone(self, request: pb.PrepareBackboneRequest, context: Context) -> pb.Preparation:
        if await self._backbone.is_ready():
            return pb.Preparation(ready=True, progress=1)
        return pb.Preparation(progress=self._backbone.done, message=self._backbone.doing)

    async def PredictPhoto(self, request: pb.PredictPhotoRequest, context: Context) -> pb.Prediction:
        allowance = await self._allowances.of(context)
        async with self._backbone.before_deadline(context.time_remaining()):
            seen = await allowance.intake.one(partial(self._see, allowance=allowance), request)
        return seen.to_message()

    async def PredictPhotos(
        self, request_iterator: AsyncIterator[pb.PredictPhotosRequest], context: Context
    ) -> AsyncIterator[pb.PredictPhotosResponse]:
        async def predict(request: pb.PredictPhotosRequest, name: str) -> pb.Prediction:
            async with self._backbone.before_deadline(context.time_remaining()):
                seen = await self._see(request, name, await self._allowances.of(context))
            return seen.to_message()

        intake = (await self._allowances.of(context, spend=False)).intake
        async with aclosing(intake.stream(predict, request_iterator)) as outcomes:
            async for name, outcome in outcomes:
                if isinstance(outcome, pb.Prediction):
                    yield pb.PredictPhotosResponse(name=name, prediction=outcome)
                else:
                    yield pb.PredictPhotosResponse(name=name, error=str(outcome))

    async def ExplainPhoto(self, request: pb.ExplainPhotoRequest, context: Context) -> pb.Explanation:
        if (request.overlay or request.map_values) and not request.attribute:
            raise InvalidInputError("Overlays and map values are for one attribute at a time. Name one.")
        allowance = await self._allowances.of(context)

        async def explain(request: pb.ExplainPhotoRequest, name: str) -> pb.Explanation:
            seen = await self._see(request, name, allowance)
            check_request(request, seen)
            if not seen.impressions:
                return pb.Explanation(prediction=seen.to_message())
            async with allowance.turns:
                effects = await measure_regions(seen.version.model, seen.impressions[request.face], self._backbone)
                draw = partial(draw_explanation, request, seen, effects)
                return await self._predictor.decoding_again(seen.photo, draw)

        async with self._backbone.before_deadline(context.time_remaining()):
            return await allowance.intake.one(explain, request)

    async def _see(self, request: Request, name: str, allowance: Allowance) -> Seen:
        allowance.check_model(request.model)
        return await self._predictor.see(request, name, allowance)
