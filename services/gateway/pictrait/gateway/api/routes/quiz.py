"""Taking quizzes, and managing them."""

from pictrait.api.quiz.v1 import attempts_pb2, fieldwork_pb2, quizzes_pb2, results_pb2
from pictrait.gateway.api.attempts import Answer, AttemptCopy, OriginCheck, PreviewPicture, Start
from pictrait.gateway.api.downloads import AttemptStream, Export, VersionFile
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.rpcs import HOUR, MINUTES, api_of, file_routes

attempts = api_of("quiz", attempts_pb2.DESCRIPTOR)
quizzes = api_of("quiz", quizzes_pb2.DESCRIPTOR)
fieldwork = api_of("quiz", fieldwork_pb2.DESCRIPTOR)
results = api_of("quiz", results_pb2.DESCRIPTOR)

ROUTES = (
    Route("GET", "/v1/quizzes/{quiz}", attempts("GetPublishedQuiz")),
    Start("POST", "/v1/quizzes/{quiz}/attempts", attempts("StartAttempt")),
    Answer("PUT", "/v1/attempts/{attempt_id}/answers/{question_id}", attempts("Answer")),
    Route("GET", "/v1/attempts/{attempt_id}", attempts("GetAttempt")),
    Route("DELETE", "/v1/attempts/{attempt_id}", attempts("DeleteAttempt")),
    Route("PUT", "/v1/attempts/{attempt_id}/fit", attempts("RateFit")),
    AttemptCopy("GET", "/v1/attempts/{attempt_id}/copy", attempts("DownloadAttempt")),
    PreviewPicture("GET", "/v1/previews/{preview_id}/pictures/{sha256}", attempts("GetPreviewPicture")),
    OriginCheck("GET", "/v1/origins:check", attempts("CheckOrigin")),
    Route("GET", "/v1/publishedQuizzes", attempts("ListPublishedQuizzes")),
    Route("GET", "/v1/quizzes/{quiz}/results:find", results("FindResult")),
    Route("GET", "/v1/quizzes/{quiz}/results", results("ListResults")),
    Route("GET", "/v1/quizzes", quizzes("ListQuizzes")),
    Route("DELETE", "/v1/quizzes/{quiz}", quizzes("DeleteQuiz")),
    Route("GET", "/v1/quizzes/{quiz}/versions", quizzes("GetQuiz")),
    Route("POST", "/v1/quizzes/{quiz}/versions", quizzes("CreateVersion")),
    Route("GET", "/v1/quizzes/{quiz}/versions/{number}", quizzes("GetVersion")),
    Route("POST", "/v1/quizzes/{quiz}:publish", quizzes("PublishQuiz", MINUTES)),
    Route("POST", "/v1/quizzes/{quiz}:rollBack", quizzes("RollBackQuiz")),
    Route("POST", "/v1/quizzes/{quiz}:unpublish", quizzes("UnpublishQuiz")),
    Route("GET", "/v1/quizzes/{quiz}/attempts", quizzes("ListAttempts")),
    Route("GET", "/v1/quizzes/{quiz}/attempts:find", quizzes("FindAttempt")),
    Export("GET", "/v1/quizzes/{quiz}/attempts:export", quizzes("ExportAttempts", HOUR)),
    AttemptStream("GET", "/v1/quizzes/{quiz}/attempts:stream", quizzes("StreamAttempts", HOUR)),
    Route("POST", "/v1/quizzes/{quiz}/attempts:erase", quizzes("EraseAttempt")),
    VersionFile("GET", "/v1/quizzes/{quiz}/versions/{number}:export", quizzes("ExportVersion", HOUR)),
    Route("POST", "/v1/quizzes/{quiz}/versions:import", quizzes("ImportVersion", MINUTES)),
    Route("GET", "/v1/quizzes/{quiz}/fieldwork", fieldwork("GetFieldwork")),
    Route("PATCH", "/v1/quizzes/{quiz}/fieldwork", fieldwork("UpdateFieldwork")),
    Route("GET", "/v1/quizzes/{quiz}/wording", fieldwork("GetWording")),
    Route("PATCH", "/v1/quizzes/{quiz}/wording", fieldwork("UpdateWording")),
    Route("POST", "/v1/quizzes/{quiz}:preview", fieldwork("StartPreview")),
    Route("GET", "/v1/quizzes/{quiz}/statistics", fieldwork("GetStatistics")),
    *file_routes("quiz"),
)
