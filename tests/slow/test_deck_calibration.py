"""The deck's eight picture questions end in a validated quiz when taste goes with traits, and rarely when not.

Everyone here is simulated. They answer the cards by the deck's own model, and the build sees only their deck scores.
"""

from dataclasses import replace

import numpy as np
import pytest

from pictrait.scoring.forms import Responses
from pictrait.scoring.scorer import as_asked
from pictrait.scoring.stored import scorer_of
from pictrait.trainer.builds.algorithms.build import build_quiz
from pictrait.trainer.collecting.algorithms.coverage import cover
from pictrait.trainer.deck.content import fitted_deck
from pictrait.trainer.deck.job import PICTURE_QUESTIONS
from pictrait.trainer.methods.preparation.concepts import find_concepts
from pictrait.trainer.methods.preparation.settings import TASTE_QUESTIONS, BuildSettings
from pictrait.trainer.simulation import simulate
from tests.trainer.pools import choices_of, keeping, made_up_pool

PEOPLE, OPTIONS, TRAITS = 600, 5, 5
POOL = made_up_pool(subjects=8, each=20)


def take_the_deck(rng):
    """People's traits as all of the cards would show them, in standard units, and their scores on the cards asked."""
    scorer = scorer_of(fitted_deck().forms[0])
    model = scorer.model
    latent = rng.standard_normal((PEOPLE, model.loadings.shape[1]))
    appeal = (model.offsets + latent @ model.loadings.T).reshape(PEOPLE, len(model.option_starts) - 1, -1)
    answers = (appeal[:, :, 1:] > rng.logistic(size=(*appeal.shape[:2], 1))).sum(axis=2)
    chosen = (answers[:, :, None] == np.arange(appeal.shape[2])).reshape(PEOPLE, -1)
    every_card = Responses(np.ones_like(chosen), chosen)
    (asked,) = as_asked(model, scorer.order, every_card, [scorer.order.length])
    traits = scorer.score_responses(every_card).score
    return (traits - traits.mean(axis=0)) / traits.std(axis=0), scorer.score_responses(asked).score


def collected_study(signal, seed):
    rng = np.random.default_rng([seed, 7])
    traits, scores = take_the_deck(rng)
    simulation = simulate(POOL, PEOPLE, 0, seed)
    tastes = simulation.tastes.copy()
    tastes[:, :TRAITS] = signal * traits + np.sqrt(1 - signal**2) * tastes[:, :TRAITS]
    likes = replace(simulation, tastes=tastes).ratings() >= 5
    forms = cover(POOL, find_concepts(POOL, TASTE_QUESTIONS, OPTIONS), PICTURE_QUESTIONS, OPTIONS, 0)
    answers = [
        (person, question.pictures, [picture for picture in question.pictures if likes[person, picture]])
        for person in range(PEOPLE)
        for question in forms[person % len(forms)]
    ]
    return replace(keeping(simulation.study, slice(0)), traits=scores, choices=choices_of("like-any", answers))


def validated_traits(signal, seed, method="taste"):
    quiz = build_quiz(collected_study(signal, seed), BuildSettings(method=method, seed=seed))
    count = sum(trait.validated for trait in quiz.forms[0].validity)
    print(f"{method}, signal {signal}, seed {seed}: {count} validated")
    return count


@pytest.mark.parametrize("method", ["taste", "vgbdt"])
def test_a_signal_of_0_7_ends_in_a_validated_quiz(method):
    assert validated_traits(0.7, 0, method) > 0


def test_no_signal_ends_in_a_validated_quiz_for_at_most_3_seeds_of_20():
    assert sum(validated_traits(0, seed) > 0 for seed in range(20)) <= 3
