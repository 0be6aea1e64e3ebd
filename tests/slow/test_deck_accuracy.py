"""The deck on held-out people, beside a fixed form that is scored by ridge regression."""

import pytest

from benchmarks import deck
from pictrait.trainer.deck.inventory import read_inventory


def test_the_deck_beats_a_fixed_form_and_its_intervals_and_correlations_hold(test_data):
    found = deck.whole_scales(read_inventory(test_data / "spi"))
    assert found.deck[1] >= max(0.93, found.ridge[1])
    assert found.deck[0] >= found.ridge[0]
    for group, (people, share) in found.coverage.items():
        assert people >= 300
        assert share == pytest.approx(0.9, abs=0.03), group
    assert found.correlation_gap < 0.1


def test_the_deck_predicts_items_that_it_does_not_hold(test_data):
    found = deck.odd_items(read_inventory(test_data / "spi"))
    assert found.deck[1] >= max(0.82, found.ridge[1] - 0.002)
