"""How a study's people would answer a form that they never saw. No answer depends on a trait or a fitted model."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.formats import LIKE_ANY, PICK_ONE, RATE
from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.forms import Question
from pictrait.trainer.validation.algorithms.nearest_favorites import LIKE_FROM, NearestFavorites


class StandIns:
    """Answers replayed from ratings and quiz answers or, for people who have neither, inferred from favorites."""

    def __init__(self, catalog: Catalog, seed: int, question_format: PictureFormat = PICK_ONE) -> None:
        self._catalog = catalog
        self._seed = seed
        self._format = question_format
        people = catalog.study.with_preferences()
        graded, self._like_from = catalog.tables.graded(with_picks=question_format.is_comparison)
        self._inferred = people & (np.bincount(graded.person, minlength=len(people)) == 0)
        if question_format.has_one_picture:
            # Only a rating says where on the scale someone would answer.
            graded = catalog.tables.ratings
            self._inferred[:] = False
        self._ratings = Ratings(graded.person, graded.image, graded.value, len(people))
        self._favorites = None
        if self._inferred.any():
            self._favorites = NearestFavorites(catalog.tables.favored(), catalog.basis, len(people))

    @property
    def evidence(self) -> str:
        """The weakest that any person's answers have."""
        return "simulated" if self._catalog.study.simulated else "inferred" if self._inferred.any() else "replayed"

    def answer(self, questions: list[Question]) -> Responses:
        pictures = [question.pictures for question in questions]
        if self._format.has_one_picture:
            return self._ratings.rate(pictures, self._catalog.rating_cuts)
        starts = [0, *accumulate(map(len, pictures))]
        responses = self._ratings.answer(pictures, self._format, self._like_from, self._seed)
        if self._format.is_comparison and not self._catalog.tables.ratings:
            # Among pictures that someone passed over, nothing says which they would pick.
            likes = self._ratings.answer(pictures, LIKE_ANY, self._like_from).chosen
            liked = np.logical_or.reduceat(likes, starts[:-1], axis=1)
            responses = responses.only(np.repeat(liked, np.diff(starts), axis=1))
        if self._favorites:
            ratings = self._favorites.ratings(np.concatenate(pictures))[self._inferred]
            inferred = self._format.replay(ratings, starts, LIKE_FROM, np.random.default_rng(self._seed))
            responses.seen[self._inferred], responses.chosen[self._inferred] = inferred
        return responses


class Ratings:
    """person, image, rating: (n_ratings,), with no pair twice."""

    def __init__(
        self, person: NDArray[np.integer], image: NDArray[np.integer], rating: NDArray[np.floating], n_people: int
    ) -> None:
        order = np.argsort(image, kind="stable")
        self._person, self._image, self._rating, self._n_people = person[order], image[order], rating[order], n_people

    def answer(
        self, questions: Sequence[Sequence[int]], question_format: PictureFormat, like_from: float, seed: int = 0
    ) -> Responses:
        """The answers that the ratings imply. questions: each one's pictures. like_from: the least liked rating."""
        option_starts = (0, *accumulate(map(len, questions)))
        table = self._table(questions)
        return Responses(*question_format.replay(table, option_starts, like_from, np.random.default_rng(seed)))

    def rate(self, questions: Sequence[Sequence[int]], cuts: Sequence[float] | Floats) -> Responses:
        """The same for `rate` questions. cuts: the least rating for each answer but the lowest."""
        table = self._table(questions)
        positions = np.where(np.isfinite(table), np.float32(0), np.float32(-np.inf))
        for cut in cuts:
            positions += table >= cut
        n_answers = len(cuts) + 1
        option_starts = range(0, (len(questions) + 1) * n_answers, n_answers)
        return Responses(*RATE.replay(positions.repeat(n_answers, axis=1), option_starts, 0, np.random.default_rng(0)))

    def _table(self, questions: Sequence[Sequence[int]]) -> Floats:
        """(n_people, the questions' pictures), with minus infinity where there is no rating."""
        pictures = np.concatenate(questions).astype(self._image.dtype)
        table = np.full((self._n_people, len(pictures)), -np.inf)
        spans = zip(self._image.searchsorted(pictures), self._image.searchsorted(pictures, "right"), strict=True)
        for column, (start, end) in enumerate(spans):
            table[self._person[start:end], column] = self._rating[start:end]
        return table
