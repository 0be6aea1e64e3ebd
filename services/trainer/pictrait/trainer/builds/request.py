"""A request for a build, as the settings that the algorithms take."""

from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.names import checked_name
from pictrait.trainer.methods.preparation.settings import TASTE, BuildSettings
from pictrait.trainer.studies.pictures.rate_questions import check_rate_wording
from pictrait.trainer.studies.workbench import Workbench

NONE = "none"
"""As a pin or as the covariate for norms: keep none from the version before."""


def check_build(bench: Workbench, request: BuildQuizRequest) -> None:
    study = bench.studies.summary(request.study)
    checked_name(request.quiz or request.study, "quiz")
    plain_settings(request)
    check_rate_wording(request.rate, request.format)
    covariates = dict.fromkeys([*study.covariates, *(name for one in study.calibrations for name in one.covariates)])
    if request.norms_by and request.norms_by not in (*covariates, NONE):
        has = ", ".join(covariates) or "none; name them when you import or calibrate it"
        raise InvalidInputError(f'"{request.norms_by[:80]}" is not a covariate of the study, which has {has}.')
    for number, pin in enumerate(request.pins, 1):
        if bool(pin.question) == bool(pin.pictures):
            raise InvalidInputError(f"Pin {number} needs either a question's id or pictures, and not both.")


def plain_settings(request: BuildQuizRequest) -> BuildSettings:
    """Without the exclusions and pins, which need the study."""
    return BuildSettings(
        questions=request.questions if request.HasField("questions") else None,
        options=request.options if request.HasField("options") else BuildSettings().options,
        seed=request.seed,
        method=request.method or TASTE,
        format=request.format or None,
        adaptive=request.adaptive,
        precision=request.stop_at if request.HasField("stop_at") else None,
        norms_by=request.norms_by or None,
    )
