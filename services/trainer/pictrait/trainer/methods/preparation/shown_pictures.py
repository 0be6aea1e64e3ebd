"""Which pictures a question shows, given all those that the quiz already shows."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.clusters import directions
from pictrait.trainer.methods.preparation.settings import MAX_OPTIONS

# Resizing, compressing or trimming a photo moves its embedding as far as another photo of its subject can lie.
# So short of SAME_COSINE, a copy must also have nearly the same features: a mean gap in rank below SAME_LOOKS.
SAME_COSINE, RELATED_COSINE, SAME_LOOKS = 0.95, 0.7, 0.11
QUESTIONS_PER_SUBJECT = 2


class ShownPictures:
    """Hands out each picture once, and never one that looks like another that it has handed out."""

    def __init__(self, catalog: Catalog, n_forms: int, questions: int) -> None:
        self._catalog = catalog
        self.n_forms = n_forms
        self.free = np.ones(len(catalog.sources), bool)
        self._shown: list[int] = []
        capacity = (questions + 1) * MAX_OPTIONS * n_forms
        embeddings = catalog.study.pool.embeddings
        self._directions = np.empty((min(capacity, len(embeddings)), embeddings.shape[1]), np.float32)
        self._asked = np.zeros(len(catalog.concepts), int)

    def open_concepts(self, candidates: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
        """The candidates with pictures left for a question, in groups: those whose subject is worn come later."""
        concepts, needed = self._catalog.concepts, self._catalog.options * self.n_forms
        roomy = candidates[[np.count_nonzero(self.free[concepts[index].pictures]) >= needed for index in candidates]]
        wear = np.maximum(self._asked[roomy], QUESTIONS_PER_SUBJECT - 1)
        for level in np.unique(wear):
            yield roomy[wear == level]

    def take(self, concept: int, pictures: NDArray[np.intp]) -> bool:
        """Take all of these pictures or, if one looks like another that is shown, set that one aside for good."""
        for taken, picture in enumerate(pictures.tolist()):
            if not self.take_if_distinct(picture):
                self.give_back(taken)
                self.free[picture] = False
                return False
        self.count_question(concept, pictures)
        return True

    def give_back(self, count: int) -> None:
        """Free the last `count` pictures that were taken."""
        for _ in range(count):
            self.free[self._shown.pop()] = True

    def reserve(self, pictures: Sequence[int]) -> None:
        """Take a researcher's own choice, however alike its pictures look."""
        for picture in pictures:
            self._show(picture, self._direction(picture))

    def take_if_distinct(self, picture: int) -> bool:
        """Take a picture unless it looks like one that is shown."""
        direction = self._direction(picture)
        cosines = self._directions[: len(self._shown)] @ direction
        related = np.flatnonzero(cosines > RELATED_COSINE)
        if any(self._look_alike(picture, self._shown[index], cosines[index]) for index in related):
            return False
        self._show(picture, direction)
        return True

    def _direction(self, picture: int) -> NDArray[np.float32]:
        return directions(self._catalog.study.pool.embeddings[picture, None]).ravel()

    def _show(self, picture: int, direction: NDArray[np.float32]) -> None:
        self._directions[len(self._shown)] = direction
        self._shown.append(picture)
        self.free[picture] = False

    def _look_alike(self, picture: int, other: int, cosine: float) -> bool:
        sources, looks = self._catalog.sources, self._catalog.looks
        if sources[picture] == sources[other]:
            return False
        return bool(cosine > SAME_COSINE or np.abs(looks[picture] - looks[other]).mean() < SAME_LOOKS)

    def count_question(self, concept: int, pictures: NDArray[np.intp]) -> None:
        """A question counts against its concept, and against any other that would show more restyles of its photos."""
        sources = self._catalog.sources
        siblings = np.isin(sources, sources[pictures])
        siblings[pictures] = False
        worn = np.zeros(len(self._asked), bool)
        if siblings.any():
            worn[:] = [siblings[other.pictures].any() for other in self._catalog.concepts]
        worn[concept] = True
        self._asked += worn
