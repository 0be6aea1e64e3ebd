"""The numbers that the deck ships with."""

import numpy as np

from pictrait.scoring.stored import rules_of, scorer_of
from pictrait.trainer.deck.cards import FOLDER, read_cards
from pictrait.trainer.deck.content import fitted_deck
from pictrait.trainer.deck.inventory import read_inventory


def test_every_card_is_fitted_and_has_its_picture():
    images = sorted(card.image for card in read_cards())
    assert sorted(question.picture.image for question in fitted_deck().forms[0].questions) == images
    assert sorted(path.name for path in (FOLDER / "pictures").iterdir()) == images


def test_the_shipped_report_has_each_traits_reliability_and_each_cards_statistics():
    report = fitted_deck().report
    assert [0.7 < row.marginal < 1 for row in report.reliability] == [True] * 5
    assert {len(card.statistics.functioning) for card in report.questions.items} == {2}


def test_the_shipped_deck_follows_the_scales_of_people_who_take_it_card_by_card(test_data):
    """These people were fitted on, so this checks the shipped file, and not the accuracy."""
    inventory, form = read_inventory(test_data / "spi"), fitted_deck().forms[0]
    item_of = {card.image: card.item for card in read_cards()}
    given = np.column_stack([inventory.answers[item_of[question.picture.image]] for question in form.questions])
    rules, attempts = rules_of(form), [[] for _ in range(200)]
    for _ in range(20):
        for person, card in enumerate(rules.next_questions(attempts)):
            attempts[person].append((card, (int(given[person, card]) - 1,)))
    assert not rules.remaining(attempts[0])
    scores, truth = scorer_of(form).score(attempts), inventory.study(list(item_of.values())).traits[:200]
    assert np.sqrt(np.mean((scores.score - truth) ** 2, axis=0)).max() < 0.42
    assert 0.86 < np.mean((scores.low <= truth) & (truth <= scores.high)) < 0.94
