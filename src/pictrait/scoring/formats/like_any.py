"""Tap every picture that you like."""

from collections.abc import Sequence

import numpy as np

from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.items import Flags, Floats, ItemBank, logistic, logistic_flattening


class LikeAny(PictureFormat):
    """Each picture is tapped independently, with the probability p = logistic(appeal)."""

    name = "like-any"
    has_taps = True
    column_meaning = "1 if this picture was liked, and 0 if it was shown and not liked."
    seconds_per_picture = 1.2

    def check_answer(self, question_id: str, n_chosen: int) -> None:
        """Any number of taps is an answer, even none."""

    def column_endings(self, n_options: int) -> list[str]:
        return [f"_{number}" for number in range(1, n_options + 1)]

    def chances(self, items: ItemBank, taste: Floats, seen: Flags) -> Floats:
        return logistic(items.appeal(taste)) * seen

    def information(self, items: ItemBank, chances: Floats) -> Floats:
        return items.weighted_squares(chances * (1 - chances))

    def information_terms(self, items: ItemBank, chances: Floats) -> tuple[Floats, Floats]:
        return chances * (1 - chances), items.loadings[None]

    def posterior_mean(self, items: ItemBank, mode: Floats, covariance: Floats, seen: Flags) -> Floats:
        """After few taps the posterior is skewed. Its third derivative gives the next term of Laplace's expansion:

        mean = mode + covariance * sum over options of p (1 - p) (p - 1/2) Var(appeal) loadings.
        """
        chances = self.chances(items, mode, seen)
        skew = chances * (1 - chances) * (chances - 0.5) * items.appeal_variances(covariance)
        return mode + (covariance @ (skew @ items.loadings)[:, :, None])[:, :, 0]

    def picture_information(self, offsets: Floats, loadings: Floats, n_options: int) -> Floats:
        """The mean slope of the logistic over all tastes, which is small for a picture that nearly all or none like."""
        flattening = logistic_flattening((loadings**2).sum(axis=-1))
        liked = logistic(offsets * flattening)
        return np.asarray(flattening * liked * (1 - liked))

    def simulate(self, appeal: Floats, rng: np.random.Generator) -> Flags:
        return appeal + rng.logistic(size=appeal.shape) > 0

    def replay(
        self, ratings: Floats, option_starts: Sequence[int], like_from: float, rng: np.random.Generator
    ) -> tuple[Flags, Flags]:
        """People see the pictures that they rated, and tap those that they liked."""
        return np.isfinite(ratings), ratings >= like_from
