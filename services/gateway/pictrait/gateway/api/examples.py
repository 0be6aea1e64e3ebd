"""What /docs fills in. A call that is filled in whole succeeds as it stands on the server of `pictrait demo`.

Two things are left for the reader to supply: what only an earlier call returns, which a body shows in <angle brackets>,
and the name of anything that a call would delete, withdraw or replace.
"""

from typing import Any

from pictrait.gateway.api.route import Route

_NAMES: dict[str, Any] = {"quiz": "demo", "study": "demo", "number": 1}
_OTHER_QUIZZES = {
    **dict.fromkeys(("GetPublishedQuiz", "StartAttempt", "FindResult", "ListResults"), "big-five"),
    "NewQuiz": "my-big-five",
    "CreateRatingTask": "my-faces",
}
_NOT_FILLED_IN = {
    *("DeleteQuiz", "RollBackQuiz", "UnpublishQuiz", "EraseAttempt", "DeleteStudy", "UpdateStudy", "ImportStudy"),
    *("CreateVersion", "ImportVersion", "GetRaterAgreement", "ExportRatings", "SaveHeldOut", "DeleteHeldOut"),
}
_QUERIES: dict[str, dict[str, Any]] = {
    "CheckOrigin": {"origin": "https://example.org", "quiz": "demo"},
    "ListResults": {"finished_since": "2025-01-01T00:00:00Z"},
    "FindResult": {"attempt": "<id of an attempt>"},
    "FindAttempt": {"attempt": "<id of an attempt>"},
}

_SHA256 = "<sha256 from the upload>"
_PHOTOS = [{"name": "cat.jpg", "sha256": _SHA256}]
_PEOPLE = {"name": "people.csv", "sha256": _SHA256}
_RATINGS = {"name": "ratings.csv", "sha256": _SHA256}
_FACES = [{"name": "face.jpg", "sha256": _SHA256}]
_RATED_FACES = {"images": _FACES, "ratings": _RATINGS}
_BODIES: dict[str, dict[str, Any]] = {
    "StartAttempt": {"consent": True},
    "Answer": {"options": ["<id of an option>"]},
    "RateFit": {"rating": 6},
    "CreateVersion": {"content": {"title": "<the rest of the content, as GetVersion returns it>"}},
    "ImportVersion": {"file": {"name": "quiz.pictrait", "sha256": _SHA256}},
    "PublishQuiz": {"validate_only": True},
    "EraseAttempt": {"attempt": "<id of an attempt>"},
    "UpdateFieldwork": {"fieldwork": {"closed_message": "This quiz is closed. Thank you for your interest."}},
    "UpdateWording": {"title": "Which pictures do you like?"},
    "FindMissingFiles": {"sha256s": ["0" * 64]},
    "CreateStudy": {"study": "my-study"},
    "UpdateStudy": {"grouping": "folder"},
    "ImportStudy": {"images": _PHOTOS, "people": _PEOPLE, "ratings": _RATINGS},
    "ListColumns": {"people": _PEOPLE},
    "AddPhotos": {"files": _PHOTOS},
    "UpdatePicture": {"alt": "A cat asleep on a sofa"},
    "ExcludePictures": {"pictures": ["<id of a picture>"]},
    "ComposeQuestion": {"pictures": ["<id of a picture>", "<id of another>"], "prompt": "Which is more like you?"},
    "PlanCalibration": {"people": 400},
    "CreateCalibration": {"simulated": True},
    "BuildQuiz": {"quiz": "my-quiz", "questions": 5},
    "SimulateStudy": {"images": _PHOTOS, "people": 300, "signal": 0.5},
    "RestyleImages": {"styles": 2},
    "ReplayQuiz": {"ratings": _RATINGS},
    "CreateEvaluation": {
        "simulated": True,
        "ranges": [
            {"name": trait, "lowest": 1, "highest": 5}
            for trait in ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
        ],
    },
    "RunPaperExperiments": {"repeats": 1},
    "PlanStudy": {"study": "demo", "effects": [0.3]},
    "CreateRatingTask": {"images": _FACES, "attributes": ["friendly"], "pictured_people_consented": False},
    "CheckRatings": {"photos": _RATED_FACES},
    "TrainFaceModel": {"photos": _RATED_FACES},
    "EvaluateFaceModel": {"photos": _RATED_FACES},
    "RunFacePaper": {"photos": _RATED_FACES},
    "CreateKey": {"label": "my-app", "role": "viewer"},
    "MintToken": {"lifetime_seconds": 900},
}


def parameter_examples(route: Route) -> dict[str, Any]:
    """By name, for those in the path and the query."""
    if route.name in _NOT_FILLED_IN:
        return {}
    names = _NAMES | {"quiz": _OTHER_QUIZZES.get(route.name, _NAMES["quiz"])}
    in_path = {name: value for name, value in names.items() if name in route.path_fields}
    return in_path | _QUERIES.get(route.name, {})


def body_example(route: Route) -> dict[str, Any]:
    """Without one, Swagger UI would make up a value for every field."""
    return _BODIES.get(route.name, {})
