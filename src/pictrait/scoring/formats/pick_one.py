"""Pick the one picture that you like best."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.items import Flags, Floats, ItemBank


class PickOne(PictureFormat):
    """A multinomial logit: a picture is picked with the probability p = softmax(appeal) within its question."""

    name = "pick-one"
    is_comparison = True
    seconds_per_picture = 0.8

    def chances(self, items: ItemBank, taste: Floats, seen: Flags) -> Floats:
        odds = np.exp(np.clip(items.appeal(taste), -300, 300)) * seen
        totals = items.sum_by_question(odds)[:, items.question_of]
        return np.asarray(odds / np.maximum(totals, 1e-300))

    def information(self, items: ItemBank, chances: Floats) -> Floats:
        """The covariance of the picked option's loadings, summed over the questions."""
        expected = items.loadings_by_question(chances)
        return items.weighted_squares(chances) - expected.transpose(0, 2, 1) @ expected

    def information_terms(self, items: ItemBank, chances: Floats) -> tuple[Floats, Floats]:
        expected = items.loadings_by_question(chances)
        return chances, items.loadings - expected[:, items.question_of]

    def picture_information(self, offsets: Floats, loadings: Floats, n_options: int) -> Floats:
        """Before its rivals are known, every picture is as likely to be picked as any other."""
        return np.full(offsets.shape, 1 / n_options)

    def question_information(self, offsets: Floats, loadings: Floats, tastes: Floats) -> Floats:
        """The mean over the tastes of diag(p) - p p'."""
        odds = np.exp(np.clip(offsets[:, :, None] + loadings @ tastes.T, -30, 30))
        chances = odds / odds.sum(axis=1, keepdims=True)
        products = chances @ chances.transpose(0, 2, 1) / len(tastes)
        return np.asarray(chances.mean(axis=2, keepdims=True) * np.eye(offsets.shape[1]) - products)

    def simulate(self, appeal: Floats, rng: np.random.Generator) -> Flags:
        # The largest of appeal plus Gumbel noise is a draw from the softmax.
        picked = (appeal + rng.gumbel(size=appeal.shape)).argmax(axis=1, keepdims=True)
        return np.asarray(picked == np.arange(appeal.shape[1]))

    def replay(
        self, ratings: Floats, option_starts: Sequence[int], like_from: float, rng: np.random.Generator
    ) -> tuple[Flags, Flags]:
        """People pick what they rated highest, with ties at random. A pick needs two rated pictures."""
        seen = np.isfinite(ratings)
        chosen = np.zeros_like(seen)
        for start, end in pairwise(option_starts):
            own = ratings[:, start:end]
            is_highest = own == own.max(axis=1, keepdims=True)
            best = np.where(is_highest, rng.random(own.shape), -1).argmax(axis=1)
            seen[:, start:end] &= seen[:, start:end].sum(axis=1, keepdims=True) >= 2
            chosen[np.arange(len(ratings)), start + best] = True
        return seen, chosen & seen

    def replayable_share(self, seen: float, n_options: int) -> float:
        return seen * (1 - (1 - seen) ** (n_options - 1))
