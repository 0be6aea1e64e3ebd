"""A form's rules and scorer as a quiz version stores them."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from pictrait.api.quiz.v1 import content_pb2
from pictrait.api.quiz.v1 import scorer_pb2 as pb
from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.adaptive import AdaptiveForm, AdaptiveOrder
from pictrait.scoring.additive import AdditiveScorer
from pictrait.scoring.formats import PICTURE_FORMATS, format_named, picture_format_named
from pictrait.scoring.forms import FixedForm, Question
from pictrait.scoring.graded import GradedScorer
from pictrait.scoring.keyed import KeyedSum
from pictrait.scoring.score_line import ScoreLine
from pictrait.scoring.scorer import Model, Scorer
from pictrait.scoring.taste import MAX_TASTE_DIMENSIONS, TasteScorer


def rules_of(form: content_pb2.Form) -> FixedForm:
    """Fixed or adaptive rules for a form's `questions`. They know nothing of its follow-up questions."""
    questions = [Question(one.id, one.format, tuple(option.id for option in one.options)) for one in form.questions]
    scorer = scorer_of(form)
    if scorer and scorer.order and isinstance(scorer.model, TasteScorer):
        return AdaptiveForm(questions, scorer.model, scorer.order)
    return FixedForm(questions)


def scorer_of(form: content_pb2.Form) -> Scorer | None:
    """None for a form that only collects answers. Raises InvalidInputError if the scorer does not fit the form."""
    if not form.HasField("scorer"):
        return None
    stored = form.scorer
    if fault := _fault(form):
        raise InvalidInputError(f"Form {form.id}'s scorer: {fault}.")
    order = AdaptiveOrder(stored.adaptive.length, stored.adaptive.precision, stored.adaptive.pinned)
    return Scorer(
        _model(form),
        [_score_line(trait.calibration) for trait in stored.traits],
        [trait.validated for trait in stored.traits],
        order if stored.HasField("adaptive") else None,
        stored.like_from if stored.HasField("like_from") else None,
        stored.norms_by,
        {
            groups[0].group: [np.array(group.norms) for group in groups]
            for groups in zip(*(trait.group_norms for trait in stored.traits), strict=True)
        },
        tuple(stored.rating_range),
        tuple(stored.rating_cuts),
    )


def key_of(form: content_pb2.Form, traits: Sequence[str]) -> KeyedSum | None:
    """None unless the form's pictures have traits. Raises InvalidInputError if the key does not fit the version."""
    questions = [(format_named(question.format), _pictures_by_option(question)) for question in form.questions]
    keyed = [picture for _, pictures in questions for picture in pictures if picture.trait]
    if not keyed:
        return None
    if form.HasField("scorer") or any(one.trait not in traits or abs(one.direction) != 1 for one in keyed):
        raise InvalidInputError(
            f"Form {form.id}'s key needs traits that the version has, directions of 1 or -1, and no scorer beside it."
        )
    return KeyedSum.of(
        [
            (question_format, np.array([[one.direction * (one.trait == name) for name in traits] for one in pictures]))
            for question_format, pictures in questions
        ]
    )


def _pictures_by_option(question: content_pb2.FormQuestion) -> list[content_pb2.FormOption]:
    return [question.picture if question.HasField("picture") else option for option in question.options]


def scorer_message(scorer: Scorer) -> pb.Scorer:
    model = scorer.model
    message = pb.Scorer(
        like_from=scorer.like_from,
        norms_by=scorer.norms_by,
        rating_range=scorer.rating_range,
        rating_cuts=scorer.rating_cuts,
    )
    for trait, line in enumerate(scorer.lines):
        message.traits.add(
            intercept=model.intercepts[trait],
            weights=model.weights[:, trait],
            calibration=pb.Calibration(**vars(line)),
            answer_weights=model.answer_weights[:, trait] if isinstance(model, GradedScorer) else (),
            validated=scorer.validated[trait],
            group_norms=[pb.GroupNorms(group=name, norms=norms[trait]) for name, norms in scorer.group_norms.items()],
        )
    if isinstance(model, TasteScorer):
        loadings = model.items.question_loadings if model.format.has_one_picture else model.loadings
        message.taste.CopyFrom(pb.TasteModel(offsets=model.offsets, loadings=loadings.ravel()))
    if scorer.order:
        message.adaptive.CopyFrom(pb.AdaptiveOrder(**vars(scorer.order)))
    return message


def _model(form: content_pb2.Form) -> Model:
    stored, starts = form.scorer, (0, *accumulate(len(question.options) for question in form.questions))
    intercepts = np.array([trait.intercept for trait in stored.traits])
    weights = np.array([trait.weights for trait in stored.traits]).T
    if not stored.HasField("taste"):
        return AdditiveScorer(intercepts, weights, starts)
    question_format = picture_format_named(form.questions[0].format)
    loadings = np.reshape(stored.taste.loadings, (_count_pictures(form), -1))
    offsets = np.array(stored.taste.offsets)
    if not question_format.has_one_picture:
        return TasteScorer(intercepts, weights, starts, offsets, loadings, question_format)
    answer_weights = np.array([trait.answer_weights or [0.0] * len(form.questions) for trait in stored.traits]).T
    loadings = loadings.repeat(np.diff(starts), axis=0)
    return GradedScorer(intercepts, weights, starts, offsets, loadings, question_format, answer_weights)


def _count_pictures(form: content_pb2.Form) -> int:
    """In a taste model each picture has loadings."""
    return sum(1 if format_named(one.format).has_one_picture else len(one.options) for one in form.questions)


def _score_line(line: pb.Calibration) -> ScoreLine:
    bounds = line.error_low, line.error_high
    return ScoreLine(line.intercept, line.slope, *bounds, np.array(line.norms), line.sd, line.explained)


def _fault(form: content_pb2.Form) -> str | None:
    stored, options = form.scorer, sum(len(question.options) for question in form.questions)
    if not stored.traits or not form.questions or not all(question.options for question in form.questions):
        return "it needs a trait, and questions with options"
    if fault := _taste_fault(form, options):
        return fault
    expected, unit = options, "options"
    if stored.HasField("taste"):
        expected, unit = len(stored.taste.loadings) // _count_pictures(form), "dimensions of taste"
    if len(stored.rating_range) not in (0, 2):
        return "a range of ratings needs two ends"
    if stored.rating_cuts and any(len(one.options) != len(stored.rating_cuts) + 1 for one in form.questions):
        return "cuts of the ratings must be one fewer than each question's answers"
    if (np.diff(stored.rating_cuts) <= 0).any():
        return "cuts of the ratings must rise"
    numbers = [stored.like_from, *stored.rating_range, *stored.rating_cuts]
    numbers += [*stored.taste.offsets, *stored.taste.loadings]
    for number, trait in enumerate(stored.traits, 1):
        line = trait.calibration
        if len(trait.weights) != expected:
            return f"trait {number} has {len(trait.weights)} weights for {expected} {unit}"
        if len(trait.answer_weights) not in (0, len(form.questions)):
            return f"trait {number} has {len(trait.answer_weights)} answer weights for {len(form.questions)} questions"
        if [one.group for one in trait.group_norms] != [one.group for one in stored.traits[0].group_norms]:
            return "every trait needs norms for the same groups"
        numbers += [trait.intercept, *trait.weights, line.intercept, line.slope, line.error_low, line.error_high]
        numbers += [line.sd, line.explained, *trait.answer_weights]
        for norms in (line.norms, *(group.norms for group in trait.group_norms)):
            numbers += norms
            if len(norms) < 2 or (np.diff(norms) < 0).any():
                return f"trait {number} needs two or more norms, in rising order"
    return None if np.isfinite(numbers).all() else "it holds a number that is not finite"


def _taste_fault(form: content_pb2.Form, options: int) -> str | None:
    stored, order = form.scorer, form.scorer.adaptive
    if not stored.HasField("taste"):
        return "adaptive order needs a taste model" if stored.HasField("adaptive") else None
    names = [one.name for one in PICTURE_FORMATS]
    if not any(all(question.format == name for question in form.questions) for name in names):
        return f"a taste model needs every question to be {', or every one '.join(names)}"
    dimensions, over = divmod(len(stored.taste.loadings), _count_pictures(form))
    if len(stored.taste.offsets) != options or over or not 1 <= dimensions <= MAX_TASTE_DIMENSIONS:
        return f"each of the {options} options needs an offset and the same 1 to {MAX_TASTE_DIMENSIONS} loadings"
    if format_named(form.questions[0].format).has_ordered_options:
        ends = np.cumsum([len(question.options) for question in form.questions])
        for question, offsets in zip(form.questions, np.split(np.array(stored.taste.offsets), ends), strict=False):
            if (np.diff(offsets[1:]) >= 0).any():
                return f'the offsets of question "{question.id}" must fall from its second answer on'
    fits = 0 <= order.pinned <= order.length and 1 <= order.length <= len(form.questions) and 0 <= order.precision < 1
    if stored.HasField("adaptive") and not fits:
        return f"adaptive order needs a length of 1 to {len(form.questions)}, no more pinned, and a precision below 1"
    return None
