"""A researcher's data: the people behind a report, and a study's tables."""

from pictrait.api.quiz.v1 import held_out_pb2
from pictrait.api.trainer.v1 import exports_pb2
from pictrait.gateway.api.downloads import HeldOutExport, StudyExport
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.rpcs import HOUR, api_of

held_out = api_of("quiz", held_out_pb2.DESCRIPTOR)
exports = api_of("trainer", exports_pb2.DESCRIPTOR)

ROUTES = (
    HeldOutExport("GET", "/v1/quizzes/{quiz}/heldOut:export", held_out("ExportHeldOut", HOUR)),
    Route("POST", "/v1/quizzes/{quiz}/heldOut", held_out("SaveHeldOut")),
    Route("DELETE", "/v1/studies/{study}/heldOut", held_out("DeleteHeldOut")),
    StudyExport("GET", "/v1/studies/{study}/tables:export", exports("ExportStudy", HOUR)),
)
