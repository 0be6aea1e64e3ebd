"""A text questionnaire, and the scores that its answers give."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.scales import ScaleKey, cronbach_alpha

LOWEST = 1


@dataclass(frozen=True)
class Item:
    text: str
    scale: str
    reversed: bool


@dataclass(frozen=True)
class Instrument:
    """answers: the labels that every item shares, which count from LOWEST upwards."""

    name: str
    instruction: str
    answers: tuple[str, ...]
    items: tuple[Item, ...]

    @property
    def highest(self) -> int:
        return LOWEST + len(self.answers) - 1

    @property
    def scales(self) -> list[str]:
        return list(dict.fromkeys(item.scale for item in self.items))

    def keyed(self, responses: NDArray[np.number], scale: str) -> NDArray[np.float64]:
        """One scale's columns of `responses`, (n_people, n_items), with its reversed items turned round."""
        key, columns = self._key(scale)
        return key.keyed(responses[:, columns])

    def score(self, responses: NDArray[np.number]) -> NDArray[np.float64]:
        """The mean of each scale's items: (n_people, n_scales)."""
        return np.column_stack([key.score(responses[:, columns]) for key, columns in map(self._key, self.scales)])

    def alpha(self, responses: NDArray[np.number], scale: str) -> float | None:
        """The scale's reliability among these people. None where it is not defined."""
        return cronbach_alpha(self.keyed(responses, scale))

    def _key(self, scale: str) -> tuple[ScaleKey, list[int]]:
        columns = [index for index, item in enumerate(self.items) if item.scale == scale]
        key = ScaleKey([self.items[index].reversed for index in columns], LOWEST, [self.highest] * len(columns))
        return key, columns
