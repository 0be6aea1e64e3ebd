"""Which of the cards that a respondent rated highly illustrate their headline."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, zip_longest

import numpy as np

from pictrait.api.quiz.v1.attempts_pb2 import Result
from pictrait.quiz.quizzes.served import ServedForm
from pictrait.scoring.formats import RATE
from pictrait.scoring.forms import Answer
from pictrait.scoring.items import Floats

_MOST_CARDS = 3


def add_headline_cards(result: Result, form: ServedForm, answers: Sequence[Answer]) -> None:
    """The headline's traits take turns. Each offers the cards that speak for its side, the highest rated first."""
    cards = form.rules.questions[: form.rules.follow_up.start]
    if any(card.format != RATE.name for card in cards):
        return
    effects = _effects(form)
    ratings = {card: rating for card, (rating,) in answers if 2 * rating >= len(cards[card].options)}
    by_trait = []
    for name in result.headline_traits:
        trait = result.traits[name]
        support = effects[:, trait.position] * (1 if trait.side == "high" else -1)
        is_about_it = (support > 0) & (support == np.abs(effects).max(axis=1))
        ranked = sorted((rating, support[card], card) for card, rating in ratings.items() if is_about_it[card])
        by_trait.append([cards[card].id for _, _, card in reversed(ranked)])
    in_turns = filter(None, chain.from_iterable(zip_longest(*by_trait)))
    result.headline_questions[:] = list(in_turns)[:_MOST_CARDS]


@lru_cache(256)
def _effects(form: ServedForm) -> Floats:
    """The percentiles after a card's highest answer alone, minus those after its lowest. (n_cards, n_traits)."""
    scorer = form.scorer
    assert scorer is not None
    lengths = np.diff(scorer.model.option_starts)
    highest = scorer.score([[(card, (length - 1,))] for card, length in enumerate(lengths)])
    lowest = scorer.score([[(card, (0,))] for card in range(len(lengths))])
    return highest.percentile - lowest.percentile
