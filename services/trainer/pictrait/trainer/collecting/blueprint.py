"""The questions and forms that a calibration of a study would ask."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from pictrait.api.quiz.v1.content_pb2 import FormQuestion
from pictrait.api.trainer.v1 import calibration_pb2 as pb
from pictrait.runtime.errors import InvalidInputError, PreconditionError
from pictrait.scoring.formats import LIKE_ANY, picture_format_named
from pictrait.scoring.formats.base import PictureFormat
from pictrait.trainer.collecting.algorithms import sizing
from pictrait.trainer.collecting.algorithms.coverage import PlannedQuestion, cover
from pictrait.trainer.collecting.covariate_questions import covariate_questions
from pictrait.trainer.collecting.loaded_study import folders, load_pool
from pictrait.trainer.methods.preparation.concepts import find_concepts
from pictrait.trainer.methods.preparation.settings import TASTE_QUESTIONS, BuildSettings
from pictrait.trainer.studies.pictures.composed_questions import check_question
from pictrait.trainer.studies.pictures.finder import PictureFinder
from pictrait.trainer.studies.pictures.keyed_questions import KeyedQuestions
from pictrait.trainer.studies.pictures.rate_questions import RateWords, check_rate_wording
from pictrait.trainer.studies.questionnaires.choice import chosen_instrument
from pictrait.trainer.studies.questionnaires.instrument import Instrument
from pictrait.trainer.studies.storage.analyses import AnalyzedPool
from pictrait.trainer.studies.storage.studies import StoredStudy
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.study import COMPOSED_PREFIX

_MAX_MINUTES = 60


@dataclass(frozen=True)
class Blueprint:
    """forms: each one's picture questions, without the repeat. covariates: asked last. keyed: if they are a key's."""

    stored: StoredStudy
    analyzed: AnalyzedPool
    instrument: Instrument
    format: PictureFormat
    options: int
    forms: list[list[PlannedQuestion]]
    covariates: list[FormQuestion]
    rate_words: RateWords
    keyed: KeyedQuestions | None = None

    @property
    def shares(self) -> dict[int, float]:
        """For each picture that is shown, the share of respondents who see it."""
        counts = Counter(picture for form in self.forms for question in form for picture in question.pictures)
        return {picture: count / len(self.forms) for picture, count in counts.items()}

    def people_needed(self, traits: int) -> int:
        shares = list(self.shares.values())
        answered = self.format.replayable_share(float(np.mean(shares)), self.options)
        return max(sizing.people_to_validate(traits, answered), math.ceil(sizing.WANTED_VIEWS / min(shares)))


def draw_up(bench: Workbench, study: str, design: pb.CalibrationDesign, length: int | None = None) -> Blueprint:
    """length: how many picture questions a form has, in place of as many as the design's minutes allow.

    Without a length, a study that has a key is asked its key's questions.
    """
    stored = bench.studies.load(study)
    if stored.summary.HasField("key") and length is None:
        return _keyed_blueprint(bench, stored, design)
    options = design.options if design.HasField("options") else BuildSettings().options
    question_format = picture_format_named(design.format) if design.format else LIKE_ANY
    # A calibration's questions obey the same limits as those that are built from it.
    options = BuildSettings(options=options, format=question_format.name).pictures_per_question
    check_rate_wording(design.rate, question_format.name)
    minutes = design.minutes if design.HasField("minutes") else sizing.DEFAULT_MINUTES
    if not 1 <= minutes <= _MAX_MINUTES:
        raise InvalidInputError(f"A calibration cannot take {minutes:g} minutes. Ask for 1 to {_MAX_MINUTES}.")
    instrument, analyzed = chosen_instrument(bench, design.questionnaire), load_pool(bench, stored)
    composed = _composed(bench, design, stored)
    if composed and question_format.has_one_picture:
        raise PreconditionError(
            "A composed question has several pictures, and a rate question has one. Remove the composed questions, or "
            "choose another format."
        )
    rate_words = RateWords().updated(bench, design.rate, stored.images)
    covariates = covariate_questions(design.covariates, stored.summary.covariates)
    items = len(instrument.items) + len(covariates)

    if length is not None and len(composed) >= length:
        raise PreconditionError(
            f'The study "{study}" has {len(composed)} composed questions, which leave no room for its other pictures '
            f"among {length} questions. Remove some."
        )
    room = length or sizing.picture_questions(minutes, items, question_format, options)
    if room < max(len(composed), 1):
        raise InvalidInputError(
            f"The consent text, {items} text items and {len(composed)} composed questions leave no "
            f"time for other pictures. Allow more minutes than {minutes:g}, or ask less."
        )
    taken = [position for position, image in enumerate(stored.images) if image.excluded]
    taken += [picture for question in composed for picture in question.pictures]
    groups = folders(stored)
    concepts = find_concepts(analyzed.pool, TASTE_QUESTIONS, options, groups, taken)
    rng = np.random.default_rng(design.seed)
    forms = [composed + form for form in cover(analyzed.pool, concepts, room - len(composed), options, design.seed)]
    forms = [[form[index] for index in rng.permutation(len(form))] for form in forms if form]
    if not forms:
        raise PreconditionError(
            f'A question needs {options} related pictures that look different, and the study "{study}" has no such '
            "group. Add photos, ask for fewer options, or compose questions by hand."
        )
    return Blueprint(stored, analyzed, instrument, question_format, options, forms, covariates, rate_words)


def _keyed_blueprint(bench: Workbench, stored: StoredStudy, design: pb.CalibrationDesign) -> Blueprint:
    keyed = KeyedQuestions(stored.summary.key, stored.images)
    is_reshaped = design.HasField("options") or design.HasField("minutes") or design.questions or design.rate.ByteSize()
    if is_reshaped or design.format not in ("", keyed.format.name):
        raise InvalidInputError(
            f'The study "{stored.summary.name}" has a key, so its calibration asks the key\'s {keyed.format.name} '
            "questions as they were written. Leave out the format, minutes, options, questions and their wording."
        )
    form = [
        PlannedQuestion(f"{COMPOSED_PREFIX}{number}", list(question.pictures), question.prompt)
        for number, question in enumerate(keyed.questions, 1)
    ]
    return Blueprint(
        stored,
        load_pool(bench, stored),
        chosen_instrument(bench, design.questionnaire),
        keyed.format,
        max(len(question.pictures) for question in form),
        [form],
        covariate_questions(design.covariates, stored.summary.covariates),
        RateWords(list(keyed.key.answers)),
        keyed,
    )


def _composed(bench: Workbench, design: pb.CalibrationDesign, stored: StoredStudy) -> list[PlannedQuestion]:
    """The study's questions, then the request's. One that is in both is asked once, in the request's words."""
    held = [
        pb.ComposedQuestion(pictures=[picture.id for picture in question.pictures], prompt=question.prompt)
        for question in bench.pictures.questions(stored.summary.name)
    ]
    finder = PictureFinder(stored.images)
    questions: dict[frozenset[int], PlannedQuestion] = {}
    for number, question in enumerate([*held, *design.questions], 1):
        place = f"Composed question {number}"
        pictures = finder.find(question.pictures, place)
        check_question(place, pictures, question.prompt, stored.images)
        same = questions.pop(frozenset(pictures), None)
        for shared in set(pictures) & set().union(*questions):
            raise InvalidInputError(f"{place}: {stored.images[shared].name} is already in a question. Choose another.")
        prompt = question.prompt or (same.prompt if same else "")
        questions[frozenset(pictures)] = PlannedQuestion(f"{COMPOSED_PREFIX}{number}", pictures, prompt)
    return list(questions.values())
