"""One scene for each statement, in files by theme. Importing a file adds its cards to the deck."""

from art.deck import CARDS
from art.scenes import (
    attention,
    company,
    compassion,
    convention,
    emotions,
    ideas,
    industry,
    intellect,
    order,
    reflection,
    standards,
    trust,
    worry,
)

__all__ = [
    "CARDS",
    "attention",
    "company",
    "compassion",
    "convention",
    "emotions",
    "ideas",
    "industry",
    "intellect",
    "order",
    "reflection",
    "standards",
    "trust",
    "worry",
]
