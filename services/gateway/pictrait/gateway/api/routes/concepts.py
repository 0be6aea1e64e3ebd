"""Analyzing photos."""

from pictrait.api.concepts.v1 import concepts_pb2
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.rpcs import HOUR, MINUTES, api_of
from pictrait.gateway.api.uploads import Photo, Photos

concepts = api_of("concepts", concepts_pb2.DESCRIPTOR)

ROUTES = (
    Photo("POST", "/v1/images:analyze", concepts("AnalyzeImage", MINUTES)),
    Photos("POST", "/v1/images:batchAnalyze", concepts("AnalyzeImages", HOUR)),
    Route("GET", "/v1/concepts/model", concepts("GetModel")),
)
