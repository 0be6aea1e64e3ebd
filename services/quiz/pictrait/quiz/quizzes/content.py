"""Checks a version's content before it is stored, since a stored version can never be mended."""

from collections import Counter
from collections.abc import Iterable

from pictrait.api.quiz.v1 import content_pb2 as pb
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_QUESTIONS
from pictrait.runtime.names import checked_name
from pictrait.scoring.formats import RATE, TEXT, format_named
from pictrait.scoring.formats.rate import MAX_ANSWERS
from pictrait.scoring.keyed import AUTHORED
from pictrait.scoring.scales import check_norms
from pictrait.scoring.stored import key_of, scorer_of

EVIDENCE = ("observed", "unverified", "replayed", "inferred", "simulated")
_PIXEL_CHUNKS = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP")
MAX_OPTIONS = 24
MAX_FORMS = 2000
MAX_PICTURE_BYTES = 20_000_000


def check_content(content: pb.QuizContent) -> None:
    if not 0 < len(content.forms) <= MAX_FORMS:
        raise InvalidInputError(f"A version needs at least one form, and at most {MAX_FORMS:,}.")
    _check_ids("form", (form.id for form in content.forms))
    _check_distinct("trait", (trait.name for trait in content.traits))
    for form in content.forms:
        _check_form(form)
        if form.HasField("scorer"):
            _check_scorer(form, content)
        _check_key(form, content)
    text_items = {each.id for form in content.forms for each in questions_of(form) if each.format == TEXT.name}
    for questionnaire in content.questionnaires:
        for missing in {item.question_id for item in questionnaire.items} - text_items:
            raise InvalidInputError(f'Questionnaire "{questionnaire.name}": no form has a text item "{missing[:80]}".')
        _check_shown_scales(questionnaire, content)


def questions_of(form: pb.Form) -> list[pb.FormQuestion]:
    return [*form.questions, *form.follow_up]


def pictures_of(question: pb.FormQuestion) -> list[pb.FormOption]:
    """The question's own picture, or else those of its options. A text item has none."""
    return [one for one in (question.picture, *question.options) if one.renditions]


def picture_hashes(content: pb.QuizContent) -> set[str]:
    return {
        rendition.sha256
        for form in content.forms
        for question in questions_of(form)
        for picture in pictures_of(question)
        for rendition in picture.renditions
    }


def _check_form(form: pb.Form) -> None:
    questions = questions_of(form)
    if not form.questions or len(questions) > MAX_QUESTIONS:
        raise InvalidInputError(
            f"Form {form.id} has {len(form.questions)} questions and {len(form.follow_up)} to follow. Give at least "
            f"one, and at most {MAX_QUESTIONS} in all."
        )
    _check_ids("question", (question.id for question in questions))
    earlier: dict[str, tuple[str, list[str]]] = {}
    for question in questions:
        _check_question(question)
        shape = question.format, [one.image or one.text for one in (question.picture, *question.options)]
        if question.repeats and earlier.get(question.repeats) != shape:
            raise InvalidInputError(
                f'Question "{question.id}" must repeat an earlier question of form {form.id}, with the same format '
                "and the same options in the same order."
            )
        earlier[question.id] = shape


def _check_shown_scales(questionnaire: pb.Questionnaire, content: pb.QuizContent) -> None:
    for norms in questionnaire.shown_scales:
        check_norms(norms.scale, norms.mean, norms.sd, norms.reliability)
        items = {item.question_id for item in questionnaire.items if item.scale == norms.scale}
        for form in content.forms:
            if not items or items - {each.id for each in questions_of(form) if each.format == TEXT.name}:
                raise InvalidInputError(
                    f'Form {form.id} must ask every item of "{norms.scale[:80]}" to show its score.'
                )


def _check_ids(kind: str, ids: Iterable[str]) -> None:
    _check_distinct(kind, (checked_name(one, kind) for one in ids))


def _check_distinct(kind: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InvalidInputError(f'The {kind} "{name}" appears {count} times. Each needs a name of its own.')


def _check_question(question: pb.FormQuestion) -> None:
    place = f'Question "{question.id}"'
    try:
        question_format = format_named(question.format)
    except InvalidInputError as error:
        raise InvalidInputError(f"{place}: {error}") from None
    if not 2 <= len(question.options) <= MAX_OPTIONS:
        raise InvalidInputError(f"{place} has {len(question.options)} options; give 2 to {MAX_OPTIONS}.")
    _check_ids("option", (option.id for option in question.options))
    if question_format.has_one_picture != question.HasField("picture"):
        raise InvalidInputError(f"{place}: a {RATE.name} question has a picture of its own, and no other format does.")
    if question_format == RATE:
        if len(question.options) > MAX_ANSWERS:
            raise InvalidInputError(f"{place} has {len(question.options)} answers; give 2 to {MAX_ANSWERS}.")
        if not question.picture.renditions or not all(one.text and not one.renditions for one in question.options):
            raise InvalidInputError(f"{place} needs its picture's renditions, and answers with a text and no picture.")
    elif question_format == TEXT:
        if not (question.text and all(option.text for option in question.options)):
            raise InvalidInputError(f"{place} is a text item, so it and each of its options need a text.")
    elif not all(option.renditions for option in question.options):
        raise InvalidInputError(f"{place} has an option without a picture.")


def _check_scorer(form: pb.Form, content: pb.QuizContent) -> None:
    if content.report.evidence not in EVIDENCE:
        raise InvalidInputError(f"A version with a scorer must name its evidence: {', '.join(EVIDENCE)}.")
    if len(form.scorer.traits) != len(content.traits):
        raise InvalidInputError(f"Form {form.id}'s scorer needs one entry for each of the version's traits.")
    scorer_of(form)


def _check_key(form: pb.Form, content: pb.QuizContent) -> None:
    """So that leans are never shown without the notice that they are untested."""
    has_key = key_of(form, [trait.name for trait in content.traits]) is not None
    if has_key != (content.report.evidence == AUTHORED):
        raise InvalidInputError(
            f'Form {form.id}: pictures have a trait and a direction if the evidence is "{AUTHORED}", and only then.'
        )


def check_picture(name: str, data: bytes) -> None:
    """Whatever is published must be WebP, with no metadata that could tell of its author or place."""
    if data[:4] != b"RIFF" or data[8:12] != b"WEBP":
        raise InvalidInputError(f"{name} is not a WebP picture.")
    start = 12
    while start < len(data):
        if data[start : start + 4] not in _PIXEL_CHUNKS:
            raise InvalidInputError(f"{name} holds metadata, such as EXIF or XMP. Save it without.")
        size = int.from_bytes(data[start + 4 : start + 8], "little")
        start += 8 + size + size % 2
