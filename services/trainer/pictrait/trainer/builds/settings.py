"""A build's settings, with the pictures and concepts that its request names found in the study."""

from collections.abc import Sequence
from dataclasses import replace

from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest
from pictrait.runtime.errors import InvalidInputError
from pictrait.trainer.builds.request import NONE, plain_settings
from pictrait.trainer.collecting.loaded_study import LoadedStudy
from pictrait.trainer.methods.preparation.settings import BuildSettings, PinConflictError
from pictrait.trainer.studies.pictures.concept_labels import plain_name
from pictrait.trainer.studies.pictures.finder import PictureFinder
from pictrait.trainer.studies.pictures.rate_questions import pictures_named


def study_settings(request: BuildQuizRequest, loaded: LoadedStudy, newest: QuizContent) -> BuildSettings:
    """newest: the quiz's newest version, whose questions a pin may name."""
    finder, pins = PictureFinder(loaded.stored.images), [pin for pin in request.pins if pin.question != NONE]
    questions = [one for form in newest.forms for one in form.questions]
    earlier = {one.id: pictures_named(one) for one in questions}
    for pin in pins:
        if pin.question and pin.question not in earlier:
            raise InvalidInputError(
                f'The quiz\'s newest version has no question "{pin.question[:80]}" to pin. Its report gives the ids.'
            )
    pinned = [finder.find(pin.pictures or earlier[pin.question], f"Pin {number}") for number, pin in enumerate(pins, 1)]
    # Typing out the pictures of a question that a build chose does not make it one's own.
    chosen = [set(earlier[one.id]) for one in questions if one.concept_id]
    learned = [
        place
        for place, (pin, pictures) in enumerate(zip(pins, pinned, strict=True))
        if (pin.question or {loaded.stored.images[picture].name for picture in pictures} in chosen)
        and tuple(sorted(pictures)) not in loaded.prompts
    ]
    try:
        return replace(
            plain_settings(request),
            excluded_pictures=[*loaded.excluded, *finder.find(request.exclude_pictures, "The pictures to exclude")],
            excluded_concepts=[one for wanted in request.exclude_concepts for one in _concept_ids(wanted, loaded)],
            pinned=pinned,
            learned_pins=learned,
        )
    except PinConflictError as conflict:
        question = pins[conflict.place].question or str(conflict.place + 1)
        raise InvalidInputError(conflict.naming(question, loaded.stored.images[conflict.picture].name)) from None


def _concept_ids(wanted: str, loaded: LoadedStudy) -> Sequence[str]:
    """Every concept of that name; WordNet has two cranes. Anything else is taken for an id."""
    names = loaded.analyzed.concept_names
    spellings = {concept: (name.casefold(), plain_name(name).casefold()) for concept, name in names.items()}
    return [concept for concept in names if wanted.casefold() in spellings[concept]] or [wanted]
