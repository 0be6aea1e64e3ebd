"""The quiz's newest version, and what a build keeps from it unless told not to: pinned questions and norms by group."""

from collections.abc import Sequence
from dataclasses import replace

from pictrait.api.quiz.v1.content_pb2 import Form, FormQuestion, QuizContent
from pictrait.api.trainer.v1.pictures_pb2 import StudyQuestion
from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import AlreadyExistsError, NotFoundError
from pictrait.runtime.limits import MAX_QUESTIONS
from pictrait.scoring.formats import RATE
from pictrait.scoring.keyed import AUTHORED
from pictrait.trainer.builds.request import NONE
from pictrait.trainer.collecting.loaded_study import LoadedStudy
from pictrait.trainer.methods.preparation.concepts import GROUP_PREFIX
from pictrait.trainer.methods.preparation.settings import VGBDT, BuildSettings
from pictrait.trainer.studies.pictures.rate_questions import RateWords, pictures_named
from pictrait.trainer.studies.quiz_client import get_version, same_version


def newest_content(quiz_service: Connection, quiz: str) -> QuizContent:
    """Empty if there is no such quiz."""
    try:
        return get_version(quiz_service, quiz).content
    except NotFoundError:
        return QuizContent()


def check_build_target(quiz: str, earlier: QuizContent) -> None:
    if earlier.questionnaires and earlier.report.evidence != AUTHORED:
        kind = "an evaluation" if earlier.forms[0].HasField("scorer") else "a calibration"
        raise AlreadyExistsError(f'"{quiz}" is {kind}, and people may have its link. Give the quiz another name.')


def earlier_rate_words(quiz_service: Connection, earlier: QuizContent, loaded: LoadedStudy) -> RateWords:
    """Those of the study's newest `rate` calibration, under those of the quiz's newest version from this study."""
    study, calibrated = loaded.stored.summary, RateWords()
    for one in study.calibrations:
        is_rate = one.design.format == RATE.name
        if is_rate and (version := same_version(quiz_service, one.quiz, one.version, one.create_time)):
            calibrated = RateWords.of_version(version.content)
    kept = RateWords.of_version(earlier)
    if earlier.report.study != study.name or not kept.answers:
        return calibrated
    return replace(kept, captions={**calibrated.captions, **kept.captions})


def mark_pins(
    content: QuizContent, pins: Sequence[frozenset[str]], earlier: QuizContent, composed: Sequence[StudyQuestion]
) -> None:
    """pins: the names of each one's pictures.

    A question that was kept keeps its concept and its prompt. One that the study holds takes the study's prompt.
    """
    prompts = {frozenset(picture.name for picture in one.pictures): one.prompt for one in composed}
    before = {_pictures(one): one for form in earlier.forms for one in form.questions}
    for question in content.forms[0].questions:
        question.pinned = _pictures(question) in pins
        if question.pinned and (kept := before.get(_pictures(question))):
            question.concept_id, question.concept = kept.concept_id, kept.concept
            question.prompt = question.prompt or kept.prompt
        question.prompt = prompts.get(_pictures(question)) or question.prompt


def _pictures(question: FormQuestion) -> frozenset[str]:
    return frozenset(pictures_named(question))


def inherit(
    settings: BuildSettings, request: BuildQuizRequest, loaded: LoadedStudy, earlier: QuizContent
) -> tuple[BuildSettings, list[str]]:
    """With notes on what was kept, and on what could not be. The request's own settings always win."""
    notes, covariates = [], loaded.study.covariates
    if settings.norms_by == NONE and NONE not in covariates:
        settings = replace(settings, norms_by=None)
    if not earlier.forms:
        return settings, []
    if earlier.calibrated_study == request.study:
        return settings, [
            "The version before this one is the deck that collects this study's people. Publishing this one puts the "
            "pictures alone at its link, and ends the collecting. To keep both, build under another name."
        ]
    if earlier.report.study != request.study:
        source = f'another study, "{earlier.report.study}"' if earlier.report.study else "the Big Five deck"
        return settings, [
            f"The version before this one came from {source}. Publishing this one changes what the quiz's link shows. "
            "To keep both, build under another name."
        ]
    if not request.norms_by and (norms_by := earlier.forms[0].scorer.norms_by):
        if norms_by in covariates:
            settings = replace(settings, norms_by=norms_by)
            notes.append(f'Norms are by {norms_by}, as in the version before. To drop them, ask for norms by "{NONE}".')
        else:
            notes.append(f"The version before had norms by {norms_by}, but the study no longer has that covariate.")
    if all(pin.question != NONE for pin in request.pins):
        settings, on_pins = _with_pins(settings, loaded, earlier.forms[0])
        notes += on_pins
    return settings, notes


def _with_pins(settings: BuildSettings, loaded: LoadedStudy, before: Form) -> tuple[BuildSettings, list[str]]:
    position_of = {image.name: position for position, image in enumerate(loaded.stored.images)}
    kept, notes = [], []
    for question in (one for one in before.questions if one.pinned):
        pictures = [position_of.get(name, -1) for name in pictures_named(question)]
        if set(pictures) in map(set, settings.pinned):
            continue
        if obstacle := _obstacle(pictures, settings, loaded):
            notes.append(f"The version before pinned {question.id}, and this one does not: {obstacle}.")
            continue
        learned = question.concept_id and tuple(sorted(pictures)) not in loaded.prompts
        places = [*settings.learned_pins, len(settings.pinned)] if learned else settings.learned_pins
        settings = replace(settings, pinned=[*settings.pinned, pictures], learned_pins=places)
        kept.append(question.id)
    if kept:
        notes.append(f'Still pinned from the version before: its {", ".join(kept)}. To drop those, pin "{NONE}".')
    return settings, notes


def _obstacle(pictures: list[int], settings: BuildSettings, loaded: LoadedStudy) -> str | None:
    concepts = set(settings.excluded_concepts)
    if settings.method == VGBDT:
        return f"the method {VGBDT} takes no pins"
    if settings.is_rate != (len(pictures) == 1):
        return "it does not fit this format"
    if -1 in pictures:
        return "one of its pictures has left the study"
    if any(picture in settings.excluded_pictures or concepts & _concepts_of(picture, loaded) for picture in pictures):
        return "one of its pictures is excluded"
    if any(picture in pin for pin in settings.pinned for picture in pictures):
        return "a new pin shows one of its pictures"
    if len(settings.pinned) >= (settings.questions or MAX_QUESTIONS):
        return "the quiz has no room for it"
    return None


def _concepts_of(picture: int, loaded: LoadedStudy) -> set[str]:
    folder = loaded.stored.images[picture].folder
    return {*loaded.study.pool.concepts[picture], folder, GROUP_PREFIX + folder}
