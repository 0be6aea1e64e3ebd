"""The deck as a version that the quiz service takes. It needs no model and no concepts service."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import cache
from hashlib import sha256

from google.protobuf.json_format import Parse

from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.imaging.render import Rendition, renditions
from pictrait.runtime.cores import usable_cores
from pictrait.trainer.deck.cards import ANSWERS, FITTED, FOLDER, PROMPT, read_cards

TITLE = "Your Big Five, in pictures"
SCALE = "SAPA Personality Inventory, 1 to 6"
PICTURE_CREDIT = "Drawn for Pictrait, Apache-2.0"


def deck_content() -> tuple[QuizContent, list[bytes]]:
    """The version, and the WebP files that its renditions name. Upload those before creating it."""
    content = fitted_deck()
    questions = content.forms[0].questions
    with ThreadPoolExecutor(usable_cores()) as threads:
        rendered = list(threads.map(_render, [question.picture.image for question in questions]))
    for question, sizes in zip(questions, rendered, strict=True):
        for size in sizes:
            question.picture.renditions.add(sha256=sha256(size.data).hexdigest(), width=size.width, height=size.height)
    return content, [size.data for sizes in rendered for size in sizes]


def fitted_deck() -> QuizContent:
    """The version with its words and its scorer, and without the pictures' renditions."""
    return with_words(Parse(FITTED.read_text(encoding="utf-8"), QuizContent()))


def with_words(fitted: QuizContent) -> QuizContent:
    """A copy that has the cards' statements and the answers to choose from."""
    content = deepcopy(fitted)
    content.title = TITLE
    for trait in content.traits:
        trait.scale = SCALE
    cards = {card.image: card for card in read_cards()}
    for question in content.forms[0].questions:
        card = cards[question.picture.image]
        question.prompt = PROMPT
        question.text = card.text
        question.picture.alt = card.alt
        question.picture.credit = PICTURE_CREDIT
        for number, answer in enumerate(ANSWERS, 1):
            question.options.add(id=f"{question.id}-{number}", text=answer)
    return content


@cache
def _render(image: str) -> list[Rendition]:
    return renditions((FOLDER / "pictures" / image).read_bytes(), image)
