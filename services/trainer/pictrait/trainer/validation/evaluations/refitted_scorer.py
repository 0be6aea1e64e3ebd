"""A stored scorer whose score lines are fitted again, to people who really took its form."""

from dataclasses import replace

import numpy as np

from pictrait.api.quiz.v1 import content_pb2, report_pb2, scorer_pb2
from pictrait.runtime.errors import PreconditionError
from pictrait.scoring.graded import GradedScorer
from pictrait.scoring.items import Floats
from pictrait.scoring.scorer import Scorer
from pictrait.scoring.stored import scorer_message, scorer_of
from pictrait.trainer.methods.preparation.requirements import MIN_PEOPLE
from pictrait.trainer.validation.algorithms.crossvalidation import assign_folds
from pictrait.trainer.validation.algorithms.reliability import model_attempts
from pictrait.trainer.validation.algorithms.score_lines import Measured, validate_line
from pictrait.trainer.validation.algorithms.statistics import holm_corrected

# The held-out export draws the same folds again, so that it gives the report's figures.
SEED = 0
_SIMULATED_PEOPLE = 200


def recalibrate(
    form: content_pb2.Form, trait_names: tuple[str, ...], raw: Floats, truth: Floats
) -> tuple[scorer_pb2.Scorer, report_pb2.FormReport]:
    """The form's scorer with new lines, intervals, norms and `validated`, and its accuracy on held-out people.

    raw, truth: (n_people, n_traits), from finished attempts; NaN where a true value is missing. A trait with fewer
    than MIN_PEOPLE varying values keeps its line, is no longer validated, and is left out of the report.
    """
    scorer = scorer_of(form)
    if scorer is None:
        raise PreconditionError("This version only collects answers, so there is nothing to recalibrate.")
    known = _known_at_the_end(scorer, scorer.order.length if scorer.order else len(form.questions))
    lines, validity = list(scorer.lines), []
    for trait, name in enumerate(trait_names):
        has = np.isfinite(truth[:, trait]) & np.isfinite(raw[:, trait])
        if has.sum() >= MIN_PEOPLE and np.ptp(truth[has, trait]) > 0:
            measured = Measured.complete(raw[has, trait], float(known[trait]))
            folds = assign_folds(np.ones(has.sum(), bool), SEED)
            result = validate_line(name, truth[has, trait], folds, measured)
            lines[trait] = result.line
            validity.append(result.validity)
    if not validity:
        raise PreconditionError(
            f"Recalibrating needs {MIN_PEOPLE} people whose true scores on one of the quiz's traits are known and "
            "vary. Collect more answers."
        )
    validity = holm_corrected(validity)
    passed = {trait.trait for trait in validity if trait.validated}
    validated = [name in passed for name in trait_names]
    # The groups' norms describe the old population.
    scorer = replace(scorer, lines=lines, validated=validated, norms_by="", group_norms={})
    traits = [report_pb2.TraitValidity(**vars(trait)) for trait in validity]
    return scorer_message(scorer), report_pb2.FormReport(form=form.id, traits=traits)


def _known_at_the_end(scorer: Scorer, length: int) -> Floats:
    """How much a finished attempt typically tells of each trait, (n_traits,)."""
    model = scorer.model
    if not isinstance(model, GradedScorer):
        finished = [(question, (0,)) for question in range(length)]
        return np.asarray(model.measure(scorer.responses([finished]))[1][0])
    # What a rating tells depends much on where it falls, so the model's own people take the form.
    rng = np.random.default_rng(0)
    asked = model_attempts(model, scorer.order, rng.standard_normal((_SIMULATED_PEOPLE, len(model.weights))), rng)
    return np.asarray(model.measure(asked)[1].mean(axis=0))
