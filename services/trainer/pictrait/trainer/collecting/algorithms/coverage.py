"""Forms that together show every picture about equally often, each time beside different others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.errors import TooLargeError
from pictrait.trainer.methods.preparation.concepts import Concept
from pictrait.trainer.methods.preparation.shown_pictures import SAME_COSINE
from pictrait.trainer.study import Pool

# A picture that comes up in several forms links the people who get those forms.
_ROUNDS, _LEAST_ROUNDS = 4, 2
_MIN_FORMS, _MAX_FORMS = 12, 200
# Of options in all forms, which bounds the size of the version.
_MAX_SLOTS = 40_000


@dataclass(frozen=True)
class PlannedQuestion:
    """pictures: indices into the pool."""

    concept: str
    pictures: list[int]
    prompt: str = ""


def cover(
    pool: Pool, concepts: Sequence[Concept], questions: int, options: int, seed: int
) -> list[list[PlannedQuestion]]:
    """Forms of up to `questions` questions. Each question stays within a concept, and no form repeats a picture."""
    dealer = _Dealer(pool, concepts, options, seed)
    questions = min(questions, len(dealer.pictures) // options)
    if not questions:
        return [[]]
    slots = questions * options
    most = min(_MAX_FORMS, _MAX_SLOTS // slots)
    if len(dealer.pictures) > (limit := most * slots // _LEAST_ROUNDS):
        raise TooLargeError(
            f"A calibration of this length can cover {limit:,} pictures, and the study has {len(dealer.pictures):,}. "
            "Exclude pictures, or make a study of fewer."
        )
    count = min(max(_MIN_FORMS, math.ceil(_ROUNDS * len(dealer.pictures) / slots)), most)
    return [dealer.form(questions) for _ in range(count)]


class _Dealer:
    """Always builds the next question around the picture that has been shown least."""

    def __init__(self, pool: Pool, concepts: Sequence[Concept], options: int, seed: int) -> None:
        self._embeddings, self._sources, self._options = pool.embeddings, pool.sources(), options
        self._rng = np.random.default_rng(seed)
        self._views = np.zeros(len(pool))
        # The narrowest concept first: it wins a tie, and leaves the broad ones for the pictures that are left over.
        self._concepts_of: dict[int, list[Concept]] = {}
        for concept in sorted(concepts, key=lambda concept: (concept.is_cluster, len(concept.pictures))):
            for picture in concept.pictures.tolist():
                self._concepts_of.setdefault(picture, []).append(concept)
        self.pictures = np.array(sorted(self._concepts_of), np.intp)

    def form(self, length: int) -> list[PlannedQuestion]:
        turn = self._views + self._rng.random(len(self._views))
        questions: list[PlannedQuestion] = []
        for picture in self.pictures[turn[self.pictures].argsort()].tolist():
            if len(questions) == length:
                break
            if np.isfinite(turn[picture]) and (question := self._around(picture, turn)):
                questions.append(question)
                turn[question.pictures] = np.inf
                self._views[question.pictures] += 1
        return [questions[index] for index in self._rng.permutation(len(questions))]

    def _around(self, picture: int, turn: NDArray[np.float64]) -> PlannedQuestion | None:
        """turn: (n_pictures,), lowest for the picture that is most due, and infinite for those already in the form."""
        best, least = None, np.inf
        for concept in self._concepts_of[picture]:
            chosen = [picture]
            for other in concept.pictures[turn[concept.pictures].argsort()]:
                if len(chosen) == self._options or not np.isfinite(turn[other]):
                    break
                if other != picture and not any(self._same(other, one) for one in chosen):
                    chosen.append(int(other))
            if len(chosen) == self._options and (views := self._views[chosen].sum()) < least:
                best, least = PlannedQuestion(concept.id, chosen), views
                if views == self._views[picture] * self._options:
                    break
        return best

    def _same(self, one: int, other: int) -> bool:
        """Whether they are copies of one photo. Deliberate restyles are not."""
        if self._sources[one] == self._sources[other]:
            return False
        a = self._embeddings[one].astype(np.float32, copy=False)
        b = self._embeddings[other].astype(np.float32, copy=False)
        return bool(a @ b > SAME_COSINE * math.sqrt((a @ a) * (b @ b)))
