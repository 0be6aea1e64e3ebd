"""First impressions of faces, and the models and reports made from rated faces."""

from pictrait.api.faces.v1 import faces_pb2, models_pb2
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.rpcs import HOUR, MINUTES, api_of, file_routes
from pictrait.gateway.api.uploads import Photo, Photos

faces = api_of("faces", faces_pb2.DESCRIPTOR)
models = api_of("faces", models_pb2.DESCRIPTOR)

ROUTES = (
    Photo("POST", "/v1/faces:predict", faces("PredictPhoto", MINUTES)),
    Photos("POST", "/v1/faces:batchPredict", faces("PredictPhotos", HOUR)),
    Photo("POST", "/v1/faces:explain", faces("ExplainPhoto", MINUTES)),
    Route("POST", "/v1/faces:prepare", faces("PrepareBackbone")),
    Route("GET", "/v1/faces/models", models("ListFaceModels")),
    Route("GET", "/v1/faces/models/{model}", models("GetFaceModel")),
    Route("DELETE", "/v1/faces/models/{model}", models("DeleteFaceModel")),
    Route("POST", "/v1/faces/models/{model}:train", models("TrainFaceModel")),
    Route("POST", "/v1/faces/models/{model}:rollBack", models("RollBackFaceModel")),
    Route("POST", "/v1/faces/models/{model}:evaluate", models("EvaluateFaceModel")),
    Route("POST", "/v1/faces:checkRatings", models("CheckRatings", MINUTES)),
    Route("POST", "/v1/faces:runPaper", models("RunFacePaper")),
    Route("GET", "/v1/faces/reports", models("ListFaceReports")),
    Route("GET", "/v1/faces/reports/{report}", models("GetFaceReport")),
    Route("DELETE", "/v1/faces/reports/{report}", models("DeleteFaceReport")),
    *file_routes("faces"),
)
