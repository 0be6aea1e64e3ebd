"""How a study's people would answer a form that they never saw. No answer depends on a trait or a weight."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from pictrait.scoring.forms import LIKE_ANY, PICK_ONE, Responses
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.forms import Question
from pictrait.trainer.methods.taste.factors import Factors
from pictrait.trainer.methods.vgbdt.shares import best_of_each


class StandIns:
    """Answers replayed from ratings and quiz answers or, for people who have neither, inferred from favorites.

    factors: of everyone who has preferences, to infer with. Without them inference follows the paper.
    """

    def __init__(self, catalog: Catalog, seed: int, answer_format: str = PICK_ONE, factors: Factors | None = None):
        self._catalog, self._seed, self._like_any, self._factors = catalog, seed, answer_format == LIKE_ANY, factors
        people = catalog.study.with_preferences()
        graded, self._like_from = catalog.tables.graded(with_picks=not self._like_any)
        self._ratings = Ratings(graded.person, graded.image, graded.value, len(people))
        self._inferred = people & (np.bincount(graded.person, minlength=len(people)) == 0)
        if factors:
            doubt = np.random.default_rng([seed, 1]).standard_normal((*factors.tastes.shape, 1))
            self._tastes = np.zeros((len(people), factors.tastes.shape[1]))
            self._tastes[people] = factors.tastes + (np.linalg.cholesky(factors.covariances) @ doubt)[:, :, 0]

    @property
    def evidence(self) -> str:
        """The weakest that any person's answers have."""
        return "simulated" if self._catalog.study.simulated else "inferred" if self._inferred.any() else "replayed"

    def answer(self, questions: list[Question]) -> Responses:
        pictures = [question.pictures for question in questions]
        starts = [0, *accumulate(map(len, pictures))]
        responses = self._ratings.answer(pictures, self._like_from if self._like_any else None, self._seed)
        if not self._like_any and not self._catalog.tables.ratings:
            # Among pictures that someone passed over, nothing says which they would pick.
            liked = np.logical_or.reduceat(self._ratings.answer(pictures, self._like_from).chosen, starts[:-1], axis=1)
            responses = responses.only(np.repeat(liked, np.diff(starts), axis=1))
        if self._inferred.any():
            rng, inferred = np.random.default_rng(self._seed), Responses(*np.zeros((2, *responses.seen.shape), bool))
            for question, start in zip(questions, starts, strict=False):
                options = slice(start, start + len(question.pictures))
                if self._factors:
                    inferred.seen[:, options] = True
                    inferred.chosen[:, options] = self._draw(question, self._factors, rng)
                else:
                    people, picked = self._infer(question, rng)
                    inferred.seen[people, options] = inferred.chosen[people, start + picked] = True
            responses.seen[self._inferred] = inferred.seen[self._inferred]
            responses.chosen[self._inferred] = inferred.chosen[self._inferred]
        return responses

    def _draw(self, question: Question, factors: Factors, rng: np.random.Generator) -> NDArray[np.bool_]:
        """As people with the tastes that their favorites show would answer, chance included."""
        appeal = factors.offsets[question.pictures] + self._tastes @ factors.loadings[question.pictures].T
        if self._like_any:
            return np.asarray(appeal + rng.logistic(size=appeal.shape) > 0)
        picked = (appeal + rng.gumbel(size=appeal.shape)).argmax(axis=1, keepdims=True)
        return np.asarray(picked == np.arange(appeal.shape[1]))

    def _infer(self, question: Question, rng: np.random.Generator) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Who answers, and with which option: a favorite if one is shown, else the nearest to one favorite of theirs.

        One favorite, drawn afresh for each question, is as noisy as one choice. Their average, or the leaf that a
        favorite falls in, would credit the quiz with what the pictures on show cannot tell.
        """
        pictures, looks = self._catalog.concepts[question.concept].pictures, self._catalog.looks
        favorites = self._catalog.preferences[pictures].tocoo()
        priority = rng.random(favorites.nnz) + np.isin(pictures, question.pictures)[favorites.row]
        people, drawn = best_of_each(favorites, priority)
        rows, row_of = np.unique(drawn, return_inverse=True)
        distances = cdist(looks[pictures[rows]], looks[question.pictures], "sqeuclidean")
        return people, distances.argmin(axis=1)[row_of]


class Ratings:
    """person, image, rating: (n_ratings,), with no pair twice."""

    def __init__(
        self, person: NDArray[np.integer], image: NDArray[np.integer], rating: NDArray[np.floating], n_people: int
    ) -> None:
        order = np.argsort(image, kind="stable")
        self._person, self._image, self._rating, self._n_people = person[order], image[order], rating[order], n_people

    def answer(self, questions: Sequence[Sequence[int]], like_from: float | None, seed: int = 0) -> Responses:
        """With `like_from`, people tap what they rated at least that. Without, they pick their highest, ties at random.

        They see only the pictures that they rated. One picture alone is nothing to pick from, so it is not seen.
        """
        pictures = np.concatenate(questions).astype(self._image.dtype)
        table = np.full((self._n_people, len(pictures)), -np.inf)
        spans = zip(self._image.searchsorted(pictures), self._image.searchsorted(pictures, "right"), strict=True)
        for column, (start, end) in enumerate(spans):
            table[self._person[start:end], column] = self._rating[start:end]
        seen = np.isfinite(table)
        if like_from is not None:
            return Responses(seen, table >= like_from)
        rng, chosen = np.random.default_rng(seed), np.zeros_like(seen)
        for start, end in pairwise((0, *accumulate(map(len, questions)))):
            ratings = table[:, start:end]
            best = np.where(ratings == ratings.max(axis=1, keepdims=True), rng.random(ratings.shape), -1).argmax(axis=1)
            seen[:, start:end] &= seen[:, start:end].sum(axis=1, keepdims=True) >= 2
            chosen[np.arange(len(table)), start + best] = True
        return Responses(seen, chosen & seen)
