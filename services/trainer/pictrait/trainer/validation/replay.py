"""Replay: new people's scores on a stored version, from the answers that their ratings imply."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from pictrait.api.quiz.v1 import content_pb2
from pictrait.api.quiz.v1.content_pb2 import Form, QuizContent
from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.runtime.errors import InvalidInputError, PreconditionError
from pictrait.scoring.formats import picture_format_named
from pictrait.scoring.scorer import Scorer, Scores, as_asked
from pictrait.scoring.stored import scorer_of
from pictrait.tables.declarations import parse_declarations
from pictrait.tables.table import listed, quoted
from pictrait.trainer.methods.preparation.preferences import like_threshold
from pictrait.trainer.studies.pictures.rate_questions import pictures_named
from pictrait.trainer.studies.quiz_client import get_version
from pictrait.trainer.studies.readers.preferences import RATING, read_ratings
from pictrait.trainer.studies.tables import Preferences
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.validation.algorithms.overlap import RatingTable, copied_people
from pictrait.trainer.validation.algorithms.stand_ins import Ratings
from pictrait.trainer.validation.study_people import StudyPeople, people_behind

# On a slider, a new rating may lie a little past the study's most extreme one.
_SLACK = 0.05
_SEVERAL_PEOPLE = 3
# This many people are expected to come this near to both ends of a scale.
_MANY_PEOPLE, _NEAR_END = 10, 0.1
_NOTHING_TO_SCORE = "This version only collects answers, so there is nothing to score."


def replay_quiz(bench: Workbench, request: pb.ReplayQuizRequest) -> pb.ReplayQuizResponse:
    with bench.connect("quiz") as quiz_service:
        version = get_version(quiz_service, request.quiz, request.version)
        known = people_behind(bench, quiz_service, version)
    content = version.content
    form = _scored_form(content, request.form)
    names = list(dict.fromkeys(name for question in form.questions for name in pictures_named(question)))
    questions = [[names.index(name) for name in pictures_named(question)] for question in form.questions]
    in_quiz = len(names)
    # Knowing the study's other pictures keeps their ratings from being matched loosely to the quiz's.
    names += sorted({image.name for image in bench.pictures.all(content.report.study)}.difference(names))
    table, limit = bench.table(request.ratings), bench.settings.max_table_bytes
    declared = parse_declarations(request.missing, request.ranges)
    declared.refuse_other_names([RATING])
    rated = read_ratings(
        table,
        request.ratings.name,
        None,
        names,
        id_column=request.id_column,
        declared=declared,
        max_bytes=limit,
        allow_other_images=True,
    )
    assert rated.rating is not None
    notes = rated.notes + _picture_notes(request.ratings.name, rated, names, in_quiz)
    scores, counts = replay_form(form, questions, rated.person, rated.image, rated.rating, len(rated.people_ids))
    if not counts.any():
        raise InvalidInputError(
            f"{request.ratings.name}: nobody's ratings answer any question. The quiz's pictures have names such as "
            f'"{names[0]}".'
        )
    traits = [trait.name for trait in content.traits]
    notes += scale_notes(form, rated.person, rated.rating)
    if unproven := [name for name, trait in zip(traits, form.scorer.traits, strict=True) if not trait.validated]:
        notes.append(
            f"These traits are not validated, so their scores may be no better than a guess: {listed(unproven)}."
        )
    in_study = _in_study(bench, content.report.study, known, rated, names)
    notes += [*_overlap_notes(list(compress(rated.people_ids, in_study))), *known.doubts()]
    people = [
        pb.ReplayedPerson(
            person=person,
            scores=dict(zip(traits, row, strict=True)) if answered else {},
            answered=answered,
            in_study=is_in,
        )
        for person, row, answered, is_in in zip(
            rated.people_ids, scores.score.tolist(), counts.tolist(), in_study, strict=True
        )
    ]
    total = form.scorer.adaptive.length or len(questions)
    return pb.ReplayQuizResponse(
        people=people, total=total, traits=traits, evidence=content.report.evidence, notes=notes
    )


def _in_study(bench: Workbench, study: str, known: StudyPeople, rated: Preferences, names: list[str]) -> list[bool]:
    """For each person, whether the study has their id or their ratings. names: what `rated.image` counts."""
    found = np.array([person in known for person in rated.people_ids])
    stored = bench.studies.load(study) if known.ids and study and not known.is_lost else None
    if stored and stored.preferences.rating is not None and rated.rating is not None:
        own = stored.preferences
        position_of = {name: position for position, name in enumerate(names)}
        positions = np.array([position_of.get(image.name, -1) for image in stored.images])
        earlier = RatingTable(own.person, positions[own.image], stored.preferences.rating, len(own.people_ids))
        found |= copied_people(RatingTable(rated.person, rated.image, rated.rating, len(found)), earlier)
    return [bool(one) for one in found]


def _overlap_notes(people: list[str]) -> list[str]:
    if not people:
        return []
    return [
        f"People with the id, or exactly the ratings, of someone in the quiz's study: {len(people):,}, such as "
        f"{quoted(people[0])}. If the quiz learned from them, their scores look better than they are and are no test "
        "of it. They are marked `in_study`."
    ]


def _picture_notes(table: str, rated: Preferences, names: list[str], in_quiz: int) -> list[str]:
    """names: the `in_quiz` pictures of the form, then the study's others."""
    counts = np.bincount(rated.image, minlength=len(names))
    unrated = [names[image] for image in np.flatnonzero(counts[:in_quiz] == 0)]
    unknown = [rated.other_images[image] for image in np.flatnonzero(counts[len(names) :])]
    notes = []
    if unrated:
        notes.append(f"Nobody rated {len(unrated)} of the quiz's {in_quiz} pictures, such as {quoted(unrated[0])}.")
    if unknown:
        notes.append(f"Ratings under these names fit no picture of the quiz or its study: {listed(unknown, 3)}.")
    if unrated and unknown:
        raise InvalidInputError(f"{table}: {' '.join(notes)} Fix the names, or remove the ratings of other pictures.")
    return notes


def _scored_form(content: QuizContent, form_id: str) -> Form:
    forms = {form.id: form for form in content.forms}
    form = forms.get(form_id or content.forms[0].id)
    if form is None:
        raise InvalidInputError(f'The quiz has no form "{form_id[:80]}". Choose {" or ".join(forms)}.')
    if not form.HasField("scorer"):
        raise PreconditionError(_NOTHING_TO_SCORE)
    return form


def replay_form(
    form: content_pb2.Form,
    pictures: Sequence[Sequence[int]],
    person: NDArray[np.integer],
    image: NDArray[np.integer],
    rating: NDArray[np.floating],
    n_people: int,
) -> tuple[Scores, NDArray[np.intp]]:
    """People's scores on a stored form of any kind, and how many questions their ratings answered.

    pictures: each question's options, numbered as in `image`. person, image, rating: (n_ratings,), no pair twice.
    """
    scorer = scorer_of(form)
    if scorer is None:
        raise PreconditionError(_NOTHING_TO_SCORE)
    question_format = picture_format_named(form.questions[0].format)
    if not question_format.is_comparison:
        _check_scale(scorer, person, rating)
    like_from = like_threshold(rating) if scorer.like_from is None else scorer.like_from
    ratings = Ratings(person, image, rating, n_people)
    if not question_format.has_one_picture:
        answers = ratings.answer(pictures, question_format, like_from)
    elif scorer.rating_cuts:
        answers = ratings.rate(pictures, scorer.rating_cuts)
    else:
        raise PreconditionError("This version does not say which ratings stand for its answers. Build it from a study.")
    (responses,) = as_asked(scorer.model, scorer.order, answers, [len(pictures)])
    answered = np.logical_or.reduceat(responses.seen, scorer.model.option_starts[:-1], axis=1).sum(axis=1)
    return scorer.score_responses(responses), answered


def _check_scale(scorer: Scorer, person: NDArray[np.integer], rating: NDArray[np.floating]) -> None:
    """The cut for a like is a point on the study's rating scale, and means nothing on another."""
    if scorer.like_from is None or not scorer.rating_range or not len(rating):
        return
    (low, high), least, greatest = scorer.rating_range, rating.min(), rating.max()
    outside = max(low - least, greatest - high) > _SLACK * (high - low)
    one_sided = not least < scorer.like_from <= greatest and len(np.unique(person)) >= _SEVERAL_PEOPLE
    if outside or one_sided:
        raise InvalidInputError(
            f"These ratings run from {least:g} to {greatest:g}, but those of the quiz's study ran from {low:g} to "
            f"{high:g}, with {scorer.like_from:g} or more as a like. Convert them to that scale."
        )


def scale_notes(form: content_pb2.Form, person: NDArray[np.integer], rating: NDArray[np.floating]) -> list[str]:
    """For ratings that may be on a shorter scale than the study's. Picking one picture is the same on any scale."""
    if not form.scorer.rating_range or picture_format_named(form.questions[0].format).is_comparison:
        return []
    (low, high), least, greatest = form.scorer.rating_range, rating.min(), rating.max()
    if max(least - low, high - greatest) < _NEAR_END * (high - low) or len(np.unique(person)) < _MANY_PEOPLE:
        return []
    return [
        f"These ratings run from {least:g} to {greatest:g}, but those of the quiz's study ran from {low:g} to {high:g}."
        " If they are on another scale, the scores are wrong: convert them."
    ]
