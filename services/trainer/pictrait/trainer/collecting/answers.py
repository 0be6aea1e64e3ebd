"""A study's calibration attempts, as compact arrays that last as long as one job or call."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.api.quiz.v1.content_pb2 import Form, FormQuestion, QuizContent
from pictrait.api.trainer.v1.trainer_pb2 import Study
from pictrait.runtime.progress import Progress
from pictrait.scoring.formats import format_named
from pictrait.trainer.collecting.covariate_questions import covariate_values
from pictrait.trainer.collecting.deck_scores import DECK, trait_measure
from pictrait.trainer.collecting.store import CalibrationStore
from pictrait.trainer.studies.questionnaires.instrument import Instrument
from pictrait.trainer.studies.quiz_client import finished_attempts, is_careless, is_simulated, same_version
from pictrait.trainer.studies.storage.pictures import StudyImage
from pictrait.trainer.studies.tables import PersonId
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.study import COMPOSED_PREFIX, Asked, Choices


@dataclass(frozen=True)
class _Form:
    """Of its questions that count. places: among all that were asked. bits: by question id and option id."""

    places: range
    bits: dict[str, dict[str, int]]


class Sample:
    """The real people who finished one calibration, or the simulated ones."""

    def __init__(self, instrument: Instrument, asked: list[Asked], simulated: bool) -> None:
        self.instrument, self.simulated, self.people, self.careless = instrument, simulated, 0, 0
        self.covariates: list[dict[str, str]] = []
        self.ids: list[PersonId] = []
        self._asked, self._values = asked, bytearray()
        self._counts, self._questions, self._marks = array("i"), array("i"), array("H")

    def add(self, form: _Form, chosen: Mapping[str, Sequence[str]], responses: bytes, about: dict[str, str]) -> None:
        self.people += 1
        self._counts.append(len(form.places))
        self._questions.extend(form.places)
        self._marks.extend([sum(map(bits.__getitem__, chosen[question][:])) for question, bits in form.bits.items()])
        self._values += responses
        self.covariates.append(about)

    def choices(self) -> Choices:
        person = np.repeat(np.arange(self.people, dtype=np.int32), self._counts)
        return Choices(self._asked, person, np.array(self._questions, np.int32), np.array(self._marks, np.uint16))

    def responses(self) -> NDArray[np.uint8]:
        """(n_people, n_items)."""
        return np.frombuffer(self._values, np.uint8).reshape(self.people, len(self.instrument.items))


@dataclass(frozen=True)
class Collected:
    """simulated: whether the study's people are. If any is real, no simulated one is used, imported or collected.

    simulated_people: the usable attempts that were rehearsed or marked as simulated, whether they are used or not.
    composed: the prompt of each question that a researcher put together, by its pictures in rising order.
    """

    samples: list[Sample]
    careless: int
    simulated: bool
    simulated_people: int
    composed: dict[tuple[int, ...], str]
    notes: list[str]


def collect(
    bench: Workbench, study: Study, images: Sequence[StudyImage], keep_careless: bool, progress: Progress
) -> Collected:
    position_of = {image.sha256: position for position, image in enumerate(images)}
    samples: list[Sample] = []
    composed: dict[bool, dict[tuple[int, ...], str]] = {False: {}, True: {}}
    # Someone who counted twice could be learned from in one fold and held out in another.
    counted = {(study.simulated, person.casefold()) for person in bench.studies.people_ids(study.name)}
    notes, repeated = [], 0
    for stored in CalibrationStore(bench.database).calibrations(study.name):
        calibration = stored.summary
        with bench.connect("quiz") as quiz_service:
            version = same_version(quiz_service, calibration.quiz, calibration.version, calibration.create_time)
            if version is None:
                notes.append(f"The calibration {calibration.quiz} has been deleted, and its answers with it.")
                continue
            pictures = {name: position_of[one] for name, one in stored.pictures.items() if one in position_of}
            if gone := sorted(stored.pictures.keys() - pictures.keys()):
                notes.append(
                    f"Answers about pictures that have changed or left the study since {calibration.quiz} showed them "
                    f"were left out: {len(gone):,} pictures, such as {gone[0]}."
                )
            asked, layout = _layout(version.content, pictures)
            questionnaire = trait_measure(version.content)
            about = [question for question in version.content.forms[0].follow_up if question.covariate]
            pair = [Sample(questionnaire.instrument, asked, simulated) for simulated in (False, True)]
            for attempt in finished_attempts(quiz_service, version):
                progress(0, "Reading answers")
                sample = pair[calibration.simulated or is_simulated(attempt.participant_id)]
                if (sample.simulated, attempt.participant_id.casefold()) in counted:
                    repeated += 1
                    continue
                sample.careless += is_careless(attempt)
                if keep_careless or not is_careless(attempt):
                    if attempt.participant_id:
                        counted.add((sample.simulated, attempt.participant_id.casefold()))
                    chosen = {answer.question_id: answer.chosen for answer in attempt.answers}
                    responses, covariates = questionnaire.responses(chosen), covariate_values(about, chosen)
                    sample.add(layout[attempt.form], chosen, responses, covariates)
                    sample.ids.append(PersonId(attempt.participant_id, attempt.id))
        samples += pair
        for question in _picture_questions(version.content.forms[0]):
            if question.concept_id.startswith(COMPOSED_PREFIX) and all(
                option.image in pictures for option in question.options
            ):
                shown = tuple(sorted(pictures[option.image] for option in question.options))
                composed[calibration.simulated][shown] = question.prompt

    if any(sample.people and sample.instrument.name == DECK for sample in samples):
        notes.append(
            "Those who took the Big Five deck have its scores as their traits. These are estimates from a few cards, "
            "so accuracy here is agreement with the deck."
        )
    if repeated:
        notes.append(f"Later attempts under a participant id that already counts were left out: {repeated:,}.")
    counts = [
        sum(sample.people for sample in samples if sample.simulated == simulated)
        + study.people * (study.simulated == simulated)
        for simulated in (False, True)
    ]
    simulated = not counts[0] and (bool(counts[1]) or any(one.simulated and one.careless for one in samples))
    if all(counts):
        notes.append(f"{counts[1]:,} simulated people were left out, as the study has real ones.")
    simulated_people = sum(sample.people for sample in samples if sample.simulated)
    samples = [sample for sample in samples if sample.simulated == simulated]
    careless = sum(sample.careless for sample in samples)
    if careless:
        notes.append(careless_note(careless, keep_careless))
    # A question that was only rehearsed has no place in a quiz built on real people.
    prompts = composed[True] | composed[False] if simulated else composed[False]
    answered = [sample for sample in samples if sample.people]
    return Collected(answered, careless, simulated, simulated_people, prompts, notes)


def careless_note(count: int, kept: bool) -> str:
    return f"Finished attempts that were flagged as careless, and {'kept' if kept else 'left out'}: {count:,}."


def _picture_questions(form: Form) -> Sequence[FormQuestion]:
    """Those about the study's pictures. They follow a scored deck, and come before a questionnaire."""
    return form.follow_up if form.HasField("scorer") else form.questions


def _layout(content: QuizContent, pictures: Mapping[str, int]) -> tuple[list[Asked], dict[str, _Form]]:
    """pictures: the positions of those that the study still has, by name. It may have been replaced since."""
    asked: list[Asked] = []
    forms = {}
    for form in content.forms:
        first, bits = len(asked), {}
        for question in _picture_questions(form):
            # A `rate` question's options are all about its own picture.
            images = {option.id: option.image or question.picture.image for option in question.options}
            options = [option for option in question.options if images[option.id] in pictures]
            if len(options) == len(question.options) or (options and format_named(question.format).has_taps):
                bits[question.id] = dict.fromkeys((option.id for option in question.options), 0)
                bits[question.id] |= {option.id: 1 << bit for bit, option in enumerate(options)}
                asked.append((question.format, tuple(pictures[images[option.id]] for option in options)))
        forms[form.id] = _Form(range(first, len(asked)), bits)
    return asked, forms
