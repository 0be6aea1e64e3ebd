"""The deck's cards, and the words that go with all of them."""

import csv
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
FITTED = FOLDER / "fitted.json"
LENGTH = 20
PROMPT = "How accurately does this describe you?"
ANSWERS = (
    "Very inaccurate",
    "Moderately inaccurate",
    "Slightly inaccurate",
    "Slightly accurate",
    "Moderately accurate",
    "Very accurate",
)


@dataclass(frozen=True)
class Card:
    """image: its file in `pictures/`. item: the statement's id in the SAPA Personality Inventory."""

    image: str
    item: str
    text: str
    alt: str


def read_cards() -> list[Card]:
    with (FOLDER / "cards.csv").open(encoding="utf-8", newline="") as file:
        return [Card(row["image"], row["item"], row["text"], row["alt"]) for row in csv.DictReader(file)]
