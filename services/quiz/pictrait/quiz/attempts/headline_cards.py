"""Which of the cards that a respondent rated highly illustrate their headline."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, zip_longest

import numpy as np

from pictrait.api.quiz.v1.attempts_pb2 import Result, TraitResult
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
    high_ratings = {card: rating for card, (rating,) in answers if 2 * rating >= len(cards[card].options)}
    by_trait = [
        [cards[card].id for card in _speaking_for(result.traits[name], high_ratings, _effects(form))]
        for name in result.headline_traits
    ]
    in_turns = filter(None, chain.from_iterable(zip_longest(*by_trait)))
    result.headline_questions[:] = list(in_turns)[:_MOST_CARDS]


def _speaking_for(trait: TraitResult, ratings: Mapping[int, int], effects: Floats) -> list[int]:
    """The rated cards that move this trait toward the respondent's side more than they move any other trait."""
    support = effects[:, trait.position] * (1 if trait.side == "high" else -1)
    is_about_it = (support > 0) & (support == np.abs(effects).max(axis=1))
    cards = [card for card in ratings if is_about_it[card]]
    return sorted(cards, key=lambda card: (ratings[card], support[card], card), reverse=True)


@lru_cache(256)
def _effects(form: ServedForm) -> Floats:
    """The percentiles after a card's highest answer alone, minus those after its lowest. (n_cards, n_traits)."""
    scorer = form.scorer
    assert scorer is not None
    lengths = np.diff(scorer.model.option_starts).tolist()
    highest = scorer.score([[(card, (length - 1,))] for card, length in enumerate(lengths)])
    lowest = scorer.score([[(card, (0,))] for card in range(len(lengths))])
    return highest.percentile - lowest.percentile
