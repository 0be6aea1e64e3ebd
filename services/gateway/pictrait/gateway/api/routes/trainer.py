"""Studies, their pictures and calibrations, and the builds, reports and evaluations of quizzes."""

from pictrait.api.trainer.v1 import calibration_pb2, evaluation_pb2, pictures_pb2, reports_pb2, trainer_pb2
from pictrait.gateway.api.downloads import ReportData, ReportPage, Thumbnail
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.rpcs import MINUTES, api_of, file_routes

trainer = api_of("trainer", trainer_pb2.DESCRIPTOR)
pictures = api_of("trainer", pictures_pb2.DESCRIPTOR)
calibration = api_of("trainer", calibration_pb2.DESCRIPTOR)
reports = api_of("trainer", reports_pb2.DESCRIPTOR)
evaluation = api_of("trainer", evaluation_pb2.DESCRIPTOR)

ROUTES = (
    Route("GET", "/v1/studies", trainer("ListStudies")),
    Route("POST", "/v1/studies", trainer("CreateStudy")),
    Route("GET", "/v1/studies/{study}", trainer("GetStudy")),
    Route("PATCH", "/v1/studies/{study}", trainer("UpdateStudy")),
    Route("DELETE", "/v1/studies/{study}", trainer("DeleteStudy")),
    Route("POST", "/v1/studies/{study}:import", trainer("ImportStudy")),
    Route("POST", "/v1/tables:listColumns", trainer("ListColumns", MINUTES)),
    Route("POST", "/v1/studies/{study}:addPhotos", pictures("AddPhotos")),
    Route("GET", "/v1/studies/{study}/concepts", pictures("ListConcepts", MINUTES)),
    Route("GET", "/v1/studies/{study}/pictures", pictures("ListPictures")),
    Route("POST", "/v1/studies/{study}/pictures:exclude", pictures("ExcludePictures")),
    Route("PATCH", "/v1/studies/{study}/pictures/{picture}", pictures("UpdatePicture")),
    Thumbnail("GET", "/v1/studies/{study}/pictures/{picture}/thumbnail", pictures("GetThumbnail")),
    Route("GET", "/v1/studies/{study}/questions", pictures("ListQuestions")),
    Route("POST", "/v1/studies/{study}/questions", pictures("ComposeQuestion")),
    Route("DELETE", "/v1/studies/{study}/questions/{question}", pictures("DeleteQuestion")),
    Route("GET", "/v1/questionnaires", calibration("ListQuestionnaires")),
    Route("POST", "/v1/studies/{study}:planCalibration", calibration("PlanCalibration", MINUTES)),
    Route("POST", "/v1/studies/{study}/calibrations", calibration("CreateCalibration")),
    Route("GET", "/v1/studies/{study}/progress", calibration("GetCalibrationProgress", MINUTES)),
    Route("POST", "/v1/studies/{study}:buildQuiz", trainer("BuildQuiz")),
    Route("POST", "/v1/quizzes/{quiz}:new", trainer("NewQuiz")),
    Route("POST", "/v1/studies:simulate", trainer("SimulateStudy")),
    Route("POST", "/v1/images:restyle", trainer("RestyleImages", MINUTES)),
    Route("POST", "/v1/quizzes/{quiz}:replay", trainer("ReplayQuiz", MINUTES)),
    ReportPage("GET", "/v1/quizzes/{quiz}/report.html", reports("GetReportPage", MINUTES)),
    ReportData("GET", "/v1/quizzes/{quiz}/report.json", reports("GetReportData", MINUTES)),
    ReportPage("GET", "/v1/publishedQuizzes/{quiz}/report.html", reports("GetPublicReportPage")),
    Route("GET", "/v1/quizzes/{quiz}/evaluations", evaluation("ListEvaluations")),
    Route("POST", "/v1/quizzes/{quiz}/evaluations", evaluation("CreateEvaluation")),
    Route("GET", "/v1/evaluations/{evaluation}", evaluation("GetEvaluation")),
    Route("POST", "/v1/evaluations/{evaluation}:analyze", evaluation("AnalyzeEvaluation")),
    *file_routes("trainer"),
)
