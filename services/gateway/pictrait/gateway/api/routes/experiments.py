"""The paper's experiments, and planning."""

from pictrait.api.trainer.v1 import experiments_pb2
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.rpcs import api_of

experiments = api_of("trainer", experiments_pb2.DESCRIPTOR)

ROUTES = (
    Route("POST", "/v1/studies/{study}:runPaperExperiments", experiments("RunPaperExperiments")),
    Route("POST", "/v1/studies:plan", experiments("PlanStudy")),
)
