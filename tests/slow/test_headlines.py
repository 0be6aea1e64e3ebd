from benchmarks import headlines
from pictrait.trainer.deck.inventory import read_inventory


def test_most_held_out_people_get_a_headline_that_their_full_scales_bear_out(test_data):
    found = headlines.measure(read_inventory(test_data / "spi"))
    assert found.named >= 0.85
    assert found.all_agree >= 0.95
    assert found.by_chance < 0.3
