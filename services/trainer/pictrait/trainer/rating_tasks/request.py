"""Checks a request for a rating task."""

from collections import Counter

from pictrait.api.trainer.v1.rating_tasks_pb2 import CreateRatingTaskRequest
from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.runtime.limits import MAX_QUESTIONS
from pictrait.runtime.names import checked_name
from pictrait.scoring.formats.rate import MAX_ANSWERS
from pictrait.tables.sensitive import sensitive_topic
from pictrait.tables.table import header_key, quoted
from pictrait.trainer.rating_tasks.algorithms.shares import MAX_JUDGMENTS

DEFAULT_POINTS = 7
DEFAULT_FACES_PER_RATER = 100
MIN_FACES = 10
_MAX_ATTRIBUTES = 20
_MAX_ATTRIBUTE_LENGTH = 60


def check_request(request: CreateRatingTaskRequest) -> None:
    checked_name(request.quiz, "rating task")
    if not request.pictured_people_consented:
        raise InvalidInputError(
            "Raters will see these people's faces. Once everyone pictured has agreed to that, "
            "set `pictured_people_consented`."
        )
    _check_range("points", request.points or DEFAULT_POINTS, 2, MAX_ANSWERS)
    _check_range("faces_per_rater", request.faces_per_rater or DEFAULT_FACES_PER_RATER, MIN_FACES, MAX_QUESTIONS)
    _check_range("The number of attributes", len(request.attributes), 1, _MAX_ATTRIBUTES)
    for attribute in request.attributes:
        _check_attribute(attribute)
    _refuse_repeats("attributes", [header_key(attribute) for attribute in request.attributes])
    _refuse_repeats("photos", [image.name for image in request.images])
    if len(request.images) < MIN_FACES:
        raise InvalidInputError(f"There are {len(request.images)} photos. Give at least {MIN_FACES}.")
    if len(request.images) * len(request.attributes) > MAX_JUDGMENTS:
        raise TooLargeError(
            f"{len(request.images):,} faces times {len(request.attributes)} attributes is over {MAX_JUDGMENTS:,}. "
            "Make several tasks, with some of the attributes in each."
        )


def _check_attribute(attribute: str) -> None:
    if not (attribute[:1].isalpha() and attribute.isprintable() and len(attribute) <= _MAX_ATTRIBUTE_LENGTH):
        raise InvalidInputError(
            f"{quoted(attribute)} cannot be an attribute. Give an adjective, such as trustworthy, "
            f"of up to {_MAX_ATTRIBUTE_LENGTH} characters."
        )
    if topic := sensitive_topic(attribute):
        raise InvalidInputError(f"{quoted(attribute)}: Pictrait does not judge {topic} from a face. Leave it out.")


def _check_range(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise InvalidInputError(f"{what} is {value:,}, and must be from {least} to {most}.")


def _refuse_repeats(kind: str, names: list[str]) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InvalidInputError(f"{count} {kind} are named {quoted(name)}. Give each a name of its own.")
