import csv
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from art.__main__ import DECK, render
from art.scenes import CARDS


def shipped_rows():
    with (DECK / "cards.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_shipped_cards_are_those_of_the_scenes():
    shipped = [(row["item"], row["text"], row["alt"]) for row in shipped_rows()]
    assert shipped == [(card.item, card.text, card.alt) for card in CARDS]


def test_every_card_has_its_own_picture_and_alt_text():
    rows = shipped_rows()
    assert sorted(row["image"] for row in rows) == sorted(path.name for path in (DECK / "pictures").iterdir())
    assert len({row["alt"] for row in rows if row["alt"]}) == len(rows) == 64
    for row in rows:
        with Image.open(DECK / "pictures" / row["image"]) as picture:
            assert (picture.format, picture.size) == ("WEBP", (960, 720))


def test_no_scene_has_text():
    for card in CARDS:
        assert not "".join(ElementTree.fromstring(card.svg()).itertext()), card.item


def test_a_scene_renders_as_its_shipped_picture():
    card = CARDS[0]
    with Image.open(DECK / "pictures" / f"{card.item}.webp") as picture:
        difference = np.asarray(picture, dtype=float) - np.asarray(render(card))
    assert np.abs(difference).mean() < 3  # Of 255: WebP is lossy.
