"""For each operation, the fields of a call that succeeds. Each goes to the path, query or body as the schema says."""


def valid_fields(stock):
    """By operation id. `token` is the credential, or makes one, if not the admin key. `file` is the raw body."""
    attempt, finished, spare = (
        {"attempt_id": each["id"], "token": each["token"]}
        for each in (stock.attempt, stock.finished_attempt, stock.spare_attempt)
    )
    question = stock.attempt["question"]
    preview_picture = stock.preview["question"]["options"][0]["image_url"].split("/")
    stored = {"Quiz": stock.version_file, "Trainer": stock.images[0], "Faces": stock.rated["images"][0]}
    picture = {"study": "study", "picture": stock.pictures[0]}
    design = {
        "options": 3,
        "minutes": 3,
        "questions": [{"pictures": stock.pictures[:2]}],
        "covariates": [{"name": "pet", "text": "Cat or dog?", "answers": ["Cat", "Dog"]}],
    }
    face = {"file": stock.face, "cropped": True, "model": "own"}
    return {
        **_each("ListPublishedQuizzes ListQuizzes ListStudies ListQuestionnaires ListJobsOnTrainer ListJobsOnFaces"),
        **_each("GetModel ListFaceModels ListFaceReports ListKeys CheckKey MintToken ListServices"),
        "StartSession": {},
        "EndSession": {"token": stock.new_session},
        **_each("GetPublishedQuiz GetQuiz ListAttempts ExportAttempts StreamAttempts", quiz="plain"),
        **_each("GetFieldwork GetWording StartPreview GetStatistics ListResults", quiz="plain"),
        **_each("GetVersion ExportVersion", quiz="plain", number=1),
        **_each("GetAttempt DownloadAttempt", **attempt),
        **_each("RollBackQuiz UnpublishQuiz DeleteQuiz", quiz="spare"),
        "StartAttempt": {"quiz": "plain", "consent": True},
        "Answer": {**attempt, "question_id": question["id"], "options": [question["options"][0]["id"]]},
        "RateFit": {**finished, "rating": 4},
        "DeleteAttempt": spare,
        "EraseAttempt": {"quiz": "plain", "attempt": stock.erased_attempt["id"]},
        "GetPreviewPicture": {"preview_id": preview_picture[-3], "sha256": preview_picture[-1]},
        "CheckOrigin": {"origin": "https://site.example", "quiz": "plain"},
        "CreateVersion": {"quiz": "copy", "content": stock.content},
        "ImportVersion": {"quiz": "copy", "file": stock.version_file},
        "PublishQuiz": {"quiz": "copy", "version": 1},
        "UpdateWording": {"quiz": "copy", "title": "Pictures"},
        **_each("FindAttempt FindResult", quiz="plain", attempt=stock.finished_attempt["id"]),
        "UpdateFieldwork": {"quiz": "copy", "fieldwork": {"quota": 9}},
        **{f"UploadFilesOn{host}": {"file": b"words"} for host in stored},
        **{f"FindMissingFilesOn{host}": {"sha256s": [file["sha256"]]} for host, file in stored.items()},
        **{f"DownloadFileOn{host}": {"sha256": file["sha256"]} for host, file in stored.items()},
        **_each("GetStudy ListConcepts ListPictures GetCalibrationProgress RunPaperExperiments", study="study"),
        **_each("PlanCalibration CreateCalibration", study="study", design=design),
        "UpdateStudy": {"study": "spare", "grouping": "folder"},
        "DeleteStudy": {"study": "spare"},
        "CreateStudy": {"study": "new"},
        "ImportStudy": {"study": "imported", "images": stock.images, "replace": True, **stock.tables},
        "ListColumns": {"people": stock.tables["people"]},
        "AddPhotos": {"study": "spare", "files": stock.images[:1]},
        "UpdatePicture": {**picture, "study": "spare", "alt": "A photo"},
        "ExcludePictures": {"study": "spare", "pictures": stock.pictures[-1:], "undo": True},
        "GetThumbnail": picture,
        "ListQuestions": {"study": "study"},
        "ComposeQuestion": {"study": "spare", "pictures": stock.pictures[4:6], "prompt": "Which is more like you?"},
        "DeleteQuestion": {"study": "study", "question": stock.spare_question["id"]},
        "BuildQuiz": {"study": "study", "quiz": "rebuilt", "questions": 2, "options": 3},
        "NewQuiz": {"quiz": "deck"},
        "SimulateStudy": {"images": stock.images, "people": 30, "signal": 0.5},
        "RestyleImages": {"images": stock.images[:1], "styles": 2},
        "PlanStudy": {"study": "study"},
        "ReplayQuiz": {"quiz": "built", "ratings": stock.tables["ratings"]},
        **_each("GetReportPage GetReportData GetPublicReportPage ListEvaluations", quiz="built"),
        **_each("ExportHeldOut SaveHeldOut", quiz="built"),
        "DeleteHeldOut": {"study": "spare"},
        "ExportStudy": {"study": "study"},
        "CreateEvaluation": {"quiz": "built", "ranges": stock.ranges},
        **_each("GetEvaluation AnalyzeEvaluation", evaluation="trial"),
        **_each("GetJob WaitForJob WatchJob CancelJob", id=stock.job["id"]),
        **_each("AnalyzeImage AnalyzeImages", file=stock.face),
        **_each("PredictPhoto PredictPhotos", **face),
        "PrepareBackbone": {},
        "ExplainPhoto": {**face, "attribute": "happy"},
        **_each("GetFaceModel DeleteFaceModel", model="own"),
        "RollBackFaceModel": {"model": "own", "version": 1},
        "CheckRatings": {"photos": stock.rated},
        "CreateRatingTask": {"quiz": "new-task", **stock.task},
        **_each("GetRaterAgreement ExportRatings", quiz="task"),
        "TrainFaceModel": {"model": "new", "photos": stock.rated, "steps": 1},
        "EvaluateFaceModel": {"model": "own", "photos": stock.rated},
        "RunFacePaper": {"photos": stock.rated, "epochs": 1},
        **_each("GetFaceReport DeleteFaceReport", report=stock.face_report),
        "CreateKey": {"label": "new", "role": "viewer"},
        "RevokeKey": {"id": stock.spare_key["id"]},
    }


def _each(names, **fields):
    return dict.fromkeys(names.split(), fields)
