"""Makes a build ask the questions that an author wrote, in place of putting together its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pictrait.scoring.formats.base import PictureFormat
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.study import Choices, Study

Questions = Sequence[Sequence[int]]
"""Each one's pictures. No picture is in two."""


def confined_to(
    questions: Questions, question_format: PictureFormat, study: Study, settings: BuildSettings
) -> tuple[Study, BuildSettings]:
    """All of the questions are asked. If fewer are wanted, or adaptive order, the method chooses among them."""
    pinned = {picture for pin in settings.pinned for picture in pin}
    free = [question for question in questions if pinned.isdisjoint(question)]
    available = len(settings.pinned) + len(free)
    asks_all = not settings.adaptive and (settings.questions or available) >= available
    others = sorted(set(range(len(study.pool))).difference(*questions))
    # With every picture in a group and none in a concept, no other question can be formed.
    groups = {f"key-{number}": question for number, question in enumerate([*questions, others], 1)}
    study = replace(study, pool=replace(study.pool, concepts=[()] * len(study.pool)), picture_groups=groups)
    return study, replace(
        settings,
        format=question_format.name,
        options=settings.options if question_format.has_one_picture else min(map(len, questions)),
        questions=settings.questions or available,
        pinned=[*settings.pinned, *free] if asks_all else settings.pinned,
        excluded_pictures=sorted({*settings.excluded_pictures, *others} - pinned),
    )


def favorites_as_answers(questions: Questions, question_format: PictureFormat, study: Study) -> Study:
    """The study with its favorites as the picks or taps of these questions. It is unchanged if they cannot be that."""
    question_of, place_of = np.full((2, len(study.pool)), -1)
    for number, pictures in enumerate(questions):
        question_of[list(pictures)] = number
        place_of[list(pictures)] = np.arange(len(pictures))
    has_favorites = study.rating is None and len(study.image)
    if not has_favorites or question_format.has_one_picture or (question_of[study.image] < 0).any():
        return study
    marks = np.zeros((len(study.traits), len(questions)), np.int64)
    np.add.at(marks, (study.person, question_of[study.image]), 1 << place_of[study.image])
    if question_format.is_comparison and np.bitwise_count(marks).max() > 1:
        return study
    # Where someone tapped at all, a question with no tap was answered too.
    is_answered = (marks > 0) | (marks.any(axis=1, keepdims=True) & question_format.has_taps)
    person, question = np.array(np.nonzero(is_answered), np.int32)
    asked = [(question_format.name, tuple(pictures)) for pictures in questions]
    answers = Choices(asked, person, question, marks[is_answered].astype(np.uint16))
    return replace(study, person=study.person[:0], image=study.image[:0], choices=study.choices.followed_by(answers, 0))
