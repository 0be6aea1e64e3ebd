"""Favorites that are in fact the answers to questions, as a table from another survey tool gives them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pictrait.scoring.formats import PICK_ONE
from pictrait.scoring.formats.base import PictureFormat
from pictrait.trainer.methods.preparation.settings import MAX_OPTIONS
from pictrait.trainer.study import Choices, Study

Questions = Sequence[Sequence[int]]
"""Each one's pictures. No picture is in two."""

_LEAST_SHARE_ANSWERED = 0.5


def favorites_as_picks(study: Study) -> Study:
    """The study with its favorites as picks, if each group of pictures was a question. Otherwise it is unchanged.

    The signs: each favorite is in one group of a question's size, nobody has two in a group, and most have one.
    """
    groups = [pictures for pictures in study.picture_groups.values() if 2 <= len(pictures) <= MAX_OPTIONS]
    if not groups or len(set().union(*groups)) < sum(map(len, groups)):
        return study
    if len(study.image) < _LEAST_SHARE_ANSWERED * len(np.unique(study.person)) * len(groups):
        return study
    return favorites_as_answers(groups, PICK_ONE, study)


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
