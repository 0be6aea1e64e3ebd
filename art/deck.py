"""The list of cards, which the scenes add themselves to."""

from collections.abc import Callable
from dataclasses import dataclass

from art.kit.backdrops import HEIGHT, WIDTH

Drawing = Callable[[], list[str]]


@dataclass(frozen=True)
class Card:
    item: str
    text: str
    alt: str
    draw: Drawing

    def svg(self) -> str:
        style = 'stroke-linecap="round" stroke-linejoin="round"'
        layers = "".join(self.draw())
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {style}>{layers}</svg>'


CARDS: list[Card] = []


def card(item: str, text: str, alt: str) -> Callable[[Drawing], Drawing]:
    """Make a card from a function that returns its scene's layers, back to front."""

    def add(draw: Drawing) -> Drawing:
        CARDS.append(Card(item, text, alt, draw))
        return draw

    return add
