"""What a request for an experiment may ask, checked before it becomes a job."""

from pictrait.api.trainer.v1 import experiments_pb2 as pb
from pictrait.runtime.errors import InvalidInputError
from pictrait.trainer.studies.pictures.analysis import check_photos

_REPEATS = 10
_EFFECTS = (0.15, 0.2, 0.3)
_LEAST_EFFECT, _GREATEST_EFFECT, _MAX_EFFECTS = 0.1, 0.6, 10


def repeats_of(request: pb.RunPaperExperimentsRequest) -> int:
    repeats = request.repeats if request.HasField("repeats") else _REPEATS
    if not 1 <= repeats <= _REPEATS:
        raise InvalidInputError(f"The folds cannot be repeated {repeats} times. Ask for 1 to {_REPEATS}.")
    return repeats


def effects_of(request: pb.PlanStudyRequest) -> list[float]:
    if len(request.effects) > _MAX_EFFECTS:
        raise InvalidInputError(f"A plan cannot cover {len(request.effects)} effects. Give at most {_MAX_EFFECTS}.")
    for effect in request.effects:
        if not _LEAST_EFFECT <= effect <= _GREATEST_EFFECT:
            raise InvalidInputError(
                f"Cannot plan for an r of {effect:g}. Give a correlation from {_LEAST_EFFECT} to {_GREATEST_EFFECT}."
            )
    return sorted(set(request.effects or _EFFECTS))


def check_source(request: pb.PlanStudyRequest) -> None:
    if bool(request.study) == bool(request.images):
        raise InvalidInputError("A plan needs one set of photos. Give either images or a study.")
    if request.images:
        check_photos(request.images)
