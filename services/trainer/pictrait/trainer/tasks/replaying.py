"""Scores new people on a version, from their ratings of its pictures."""

import numpy as np

from pictrait.api.quiz.v1.content_pb2 import Form, QuizContent
from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.runtime.errors import InvalidInputError, PreconditionError
from pictrait.tables.declarations import parse_declarations
from pictrait.tables.table import listed, quoted
from pictrait.trainer.readers.preferences import RATING, read_ratings
from pictrait.trainer.study_tables import Preferences
from pictrait.trainer.tasks.attempts import get_version
from pictrait.trainer.tasks.workbench import Workbench
from pictrait.trainer.validation.replay import replay_form, scale_notes


def replay_quiz(bench: Workbench, request: pb.ReplayQuizRequest) -> pb.ReplayQuizResponse:
    with bench.connect("quiz") as quiz_service:
        content = get_version(quiz_service, request.quiz, request.version).content
    form = _scored_form(content, request.form)
    names = list(dict.fromkeys(option.image for question in form.questions for option in question.options))
    questions = [[names.index(option.image) for option in question.options] for question in form.questions]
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
    people = [
        pb.ReplayedPerson(
            person=person, scores=dict(zip(traits, row, strict=True)) if answered else {}, answered=answered
        )
        for person, row, answered in zip(rated.people_ids, scores.score.tolist(), counts.tolist(), strict=True)
    ]
    total = form.scorer.adaptive.length or len(questions)
    return pb.ReplayQuizResponse(
        people=people, total=total, traits=traits, evidence=content.report.evidence, notes=notes
    )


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
        raise PreconditionError("This version only collects answers, so there is nothing to score.")
    return form
