"""A trait, and a score on it, in plain words."""

import re
from dataclasses import dataclass, replace

from pictrait.api.quiz.v1.attempts_pb2 import Portrait
from pictrait.api.quiz.v1.content_pb2 import Trait
from pictrait.quiz.attempts.portraits import PORTRAITS

# Percentile points from the median, within which a score is too ordinary to be called high or low.
NEAR_MIDDLE = 15


@dataclass(frozen=True)
class TraitWords:
    label: str
    meaning: str
    low_pole: str = "Lower"
    high_pole: str = "Higher"
    when_low: str = ""
    when_high: str = ""

    def about(self, percentile: float, clear_of_middle: bool) -> str:
        """clear_of_middle: whether the whole interval lies on one side of the study's median."""
        if abs(percentile - 50) <= NEAR_MIDDLE:
            return f"{self.meaning} Your choices put you near the middle.".strip()
        side, habits = ("high", self.when_high) if percentile > 50 else ("low", self.when_low)
        place = f"put you on the {side} side" if clear_of_middle else f"lean to the {side} side"
        return f"{self.meaning} Your choices {place}{', where people ' + habits if habits else ''}.".strip()

    def about_lean(self, side: str, is_clear: bool) -> str:
        """For an untested quiz, so it says nothing of what such people are like. side: "low", "high" or neither."""
        lean = f"lean {'' if is_clear else 'slightly '}to the {side} side" if side else "are evenly split"
        return f"{self.meaning} Your choices {lean}.".strip()

    def summary(self, side: str) -> str:
        """side: "low" or "high". Its pole, such as "Curious"; or if it has no name, such as "High on grit"."""
        pole = self.high_pole if side == "high" else self.low_pole
        if pole not in (TraitWords.low_pole, TraitWords.high_pole):
            return pole[0].upper() + pole[1:]
        is_plain_word = len(self.label) > 2 and self.label[1:].islower()
        return f"{side.title()} on {self.label.lower() if is_plain_word else self.label}"

    def portrait(self, side: str) -> Portrait | None:
        return PORTRAITS.get((self.label.lower(), side))


_BIG_FIVE = {
    "openness": TraitWords(
        "Openness",
        "How much you seek out new ideas and experiences.",
        "Practical",
        "Curious",
        "tend to trust what is tried and familiar",
        "tend to enjoy art, ideas and variety",
    ),
    "conscientiousness": TraitWords(
        "Conscientiousness",
        "How much you plan ahead and see things through.",
        "Spontaneous",
        "Organized",
        "tend to improvise and keep their options open",
        "tend to like order and finish what they start",
    ),
    "extraversion": TraitWords(
        "Extraversion",
        "How much energy you draw from company.",
        "Reserved",
        "Outgoing",
        "tend to prefer quiet and a few close friends",
        "tend to be talkative and at ease in a crowd",
    ),
    "agreeableness": TraitWords(
        "Agreeableness",
        "How readily you trust others and put them first.",
        "Direct",
        "Warm",
        "tend to speak their mind and stand their ground",
        "tend to be kind and to look for common ground",
    ),
    "neuroticism": TraitWords(
        "Neuroticism",
        "How strongly you feel stress and worry.",
        "Steady",
        "Sensitive",
        "tend to stay calm under pressure",
        "tend to feel things keenly and notice risks early",
    ),
}
_OTHER_NAMES = {"extroversion": "extraversion", "openness to experience": "openness"}


def words_for(trait: Trait) -> TraitWords:
    spaced = re.sub(r"[\s_]+", " ", trait.name).strip()
    known = _BIG_FIVE.get(_OTHER_NAMES.get(spaced.lower(), spaced.lower()))
    given = {"meaning": trait.description, "low_pole": trait.low_pole, "high_pole": trait.high_pole}
    usual = known or TraitWords(spaced[:1].upper() + spaced[1:], "")
    return replace(usual, **{field: words.strip() for field, words in given.items() if words.strip()})
