"""Translations are keyed by their English, so these fail when the English changes and they do not."""

import json
import re
from importlib.resources import files

import pytest

from pictrait.api.quiz.v1.content_pb2 import Trait
from pictrait.quiz import notices
from pictrait.quiz.attempts.portraits import PORTRAITS
from pictrait.quiz.attempts.reading import NO_HEADLINE
from pictrait.quiz.attempts.trait_words import words_for
from pictrait.trainer.authoring import job as authoring
from pictrait.trainer.deck.content import fitted_deck
from tests.quiz.samples import BIG_FIVE

_COMPONENT = files("pictrait.gateway.pages") / "static" / "quiz"
_FOR_RESEARCHERS = ("IN_EXPORTS", "_WHY_CLOSED", "_NOTABLE_BIAS")


def component_words():
    code = "".join(file.read_text("utf-8") for file in _COMPONENT.rglob("*.js"))
    return set(re.findall(r'\bt\("([^"]+)"', code))


def server_phrases():
    texts = [NO_HEADLINE, *(text for portrait in PORTRAITS.values() for _, text in portrait.ListFields())]
    for name, value in vars(notices).items():
        if name.isupper() and name not in (*_FOR_RESEARCHERS, "AUTHORED"):
            texts += value.values() if isinstance(value, dict) else [value]
    texts += [authoring.TITLE, authoring.PAIR_PROMPT, *authoring.PROMPTS.values()]
    deck = fitted_deck()
    texts += [deck.title, deck.report.sample, deck.traits[0].scale]
    for name in BIG_FIVE:
        words = words_for(Trait(name=name))
        texts += [words.label, words.low_pole, words.high_pole]
        texts += [words.about(percentile, clear) for percentile in (10, 50, 90) for clear in (True, False)]
        texts += [words.about_lean(side, clear) for side in ("low", "", "high") for clear in (True, False)]
    return {phrase for text in texts for phrase in re.split(r"(?<=\.) |(?<=,) (?=where people)", text.strip())}


@pytest.mark.parametrize("language", ["es", "zh", "ar"])
def test_every_stock_phrase_is_translated_with_its_placeholders(language):
    words = json.loads((_COMPONENT / "words" / f"{language}.json").read_text("utf-8"))
    assert min(len(component_words()), len(server_phrases())) > 40
    assert (component_words() | server_phrases()) - set(words) == set()
    for english, translated in words.items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", translated)), english
