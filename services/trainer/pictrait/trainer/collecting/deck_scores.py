"""A scored deck of cards, standing in for a calibration's questionnaire."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.scoring.scorer import Scorer
from pictrait.scoring.stored import scorer_of
from pictrait.trainer.collecting.questionnaire_questions import AskedQuestionnaire
from pictrait.trainer.studies.questionnaires.instrument import LOWEST, Instrument, Item

DECK = "big-five-deck"
_NOT_ASKED = LOWEST - 1


@dataclass(frozen=True)
class DeckInstrument(Instrument):
    """Its items are cards, and each person answers only some. Decks whose stored scorers are equal share scales."""

    traits: tuple[str, ...]
    stored_scorer: bytes
    scorer: Scorer = field(compare=False)

    @property
    def scales(self) -> list[str]:
        return list(self.traits)

    def score(self, responses: NDArray[np.number]) -> NDArray[np.float64]:
        """The scores that the respondents were shown: (n_people, n_traits)."""
        attempts = [
            [(card, (value - LOWEST,)) for card, value in enumerate(row) if value != _NOT_ASKED]
            for row in responses.tolist()
        ]
        return self.scorer.score(attempts).score

    def alpha(self, responses: NDArray[np.number], scale: str) -> None:
        """Not defined, since people answer different cards."""


class AskedDeck:
    """The cards that every form of a version begins with."""

    def __init__(self, content: QuizContent) -> None:
        form = content.forms[0]
        scorer = scorer_of(form)
        assert scorer is not None
        self._values = {
            card.id: {option.id: value for value, option in enumerate(card.options, LOWEST)} for card in form.questions
        }
        self.instrument = DeckInstrument(
            name=DECK,
            instruction=form.questions[0].prompt,
            answers=tuple(option.text for option in form.questions[0].options),
            items=tuple(Item(card.text, card.trait, reversed=False) for card in form.questions),
            traits=tuple(trait.name for trait in content.traits),
            stored_scorer=form.scorer.SerializeToString(deterministic=True),
            scorer=scorer,
        )

    def responses(self, chosen: Mapping[str, Sequence[str]]) -> bytes:
        """A value for each card. chosen: a finished attempt's option ids, by question id."""
        return bytes(values[chosen[card][0]] if card in chosen else _NOT_ASKED for card, values in self._values.items())


def trait_measure(calibration: QuizContent) -> AskedQuestionnaire | AskedDeck:
    """What gives a calibration's people their traits."""
    if calibration.questionnaires:
        return AskedQuestionnaire(calibration, calibration.questionnaires[0])
    return AskedDeck(calibration)
