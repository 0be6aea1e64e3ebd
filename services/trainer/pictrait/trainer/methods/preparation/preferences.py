"""A study's favorites, ratings and quiz answers as flat tables."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.formats import LIKE_ANY, PICK_ONE, RATE
from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.items import Floats
from pictrait.trainer.study import Choices, Study


@dataclass(frozen=True)
class PreferenceRows:
    """A row for each picture that a person judged. question: shared by the rows of one quiz answer."""

    person: NDArray[np.int32]
    image: NDArray[np.int32]
    value: NDArray[np.float32]
    question: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.person)

    def rows(self, kept: NDArray[np.bool_] | NDArray[np.intp] | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[kept] for field in fields(self)))

    def among(self, people: NDArray[np.bool_]) -> Self:
        """The rows of these people, who are numbered anew from 0."""
        kept = self.rows(people.take(self.person))
        return replace(kept, person=(np.cumsum(people, dtype=np.int32) - 1).take(kept.person))


class PreferenceTables:
    """favorites, ratings, likes and picks: PreferenceRows, any of them empty. A like or a pick has the value 1 or 0.

    Answers to `rate` questions are among the ratings.
    like_from: the least rating that counts as a like. It describes the rating scale, and no trait has a say in it.
    """

    def __init__(self, study: Study) -> None:
        person, image = study.person.astype(np.int32, copy=False), study.image.astype(np.int32, copy=False)
        values = np.ones(len(person), np.float32) if study.rating is None else study.rating
        imported = PreferenceRows(person, image, values, np.broadcast_to(np.int32(0), len(person)))
        nothing = imported.rows(slice(0))
        self.favorites, self.ratings = (imported, nothing) if study.rating is None else (nothing, imported)
        self._n_pictures = len(study.pool)
        self._n_people = len(study.traits)
        if study.choices.in_format(RATE).any():
            self.ratings = self._first_of([self.ratings, _as_ratings(study.choices, self.ratings.value)])
        self.likes, self.picks = _answers(study.choices, LIKE_ANY), _answers(study.choices, PICK_ONE)
        self.like_from = like_threshold(self.ratings.value) if len(self.ratings) else None

    @cached_property
    def rated_sets(self) -> Floats:
        """(n_people,), a hash of the pictures that each rated. It is unique for anyone with other preferences."""
        # Whole numbers add up exactly, in whatever order.
        codes = np.random.default_rng(0).integers(2**42, size=self._n_pictures).astype(np.float64)
        hashes = np.bincount(self.ratings.person, codes[self.ratings.image], self._n_people).astype(np.float64)
        for other in (self.favorites, self.likes, self.picks):
            hashes[other.person] = -1 - other.person
        return hashes

    def graded(self, with_picks: bool) -> tuple[PreferenceRows, float]:
        """Ratings and answers on one scale, each pair once, and the least value on it that is a like."""
        like_from = 0.5 if self.like_from is None else self.like_from
        answers = [self.likes, self.picks] if with_picks else [self.likes]
        if not any(answers):
            return self.ratings, like_from
        step = float(self.ratings.value.std(dtype=np.float64)) if len(self.ratings) else 0.0
        regraded = [
            replace(one, value=np.asarray(like_from + (step or 1) * (one.value - 0.5), np.float32)) for one in answers
        ]
        return self._first_of([self.ratings, *regraded]), like_from

    def answers(self, rating_cuts: Floats) -> PreferenceRows:
        """The ratings, with the position of the `rate` answer that each stands for as its value."""
        return replace(self.ratings, value=np.digitize(self.ratings.value, rating_cuts).astype(np.float32))

    def favored(self) -> PreferenceRows:
        """Favorites and chosen pictures, each pair once."""
        chosen = [one.rows(one.value > 0) for one in (self.likes, self.picks)]
        return self._first_of([self.favorites, *chosen])

    def _first_of(self, tables: list[PreferenceRows]) -> PreferenceRows:
        joined = PreferenceRows(
            *(np.concatenate([getattr(one, field.name) for one in tables]) for field in fields(PreferenceRows))
        )
        pairs = joined.person * np.int64(self._n_pictures) + joined.image
        order = pairs.argsort(kind="stable")
        pairs.sort()
        first = np.ones(len(joined), bool)
        first[order[1:][pairs[1:] == pairs[:-1]]] = False
        return joined if first.all() else joined.rows(first)


def _answers(choices: Choices, question_format: PictureFormat) -> PreferenceRows:
    width = max((len(shown) for _, shown in choices.asked), default=0)
    padded = np.full((len(choices.asked), width), -1, np.int32)
    for row, (_, shown) in zip(padded, choices.asked, strict=True):
        row[: len(shown)] = shown
    kept = choices.in_format(question_format)
    images, chosen = padded[choices.question[kept]], choices.marks[kept, None] >> np.arange(width, dtype=np.uint16) & 1
    real = images >= 0
    question = np.repeat(np.arange(len(images), dtype=np.int32), real.sum(axis=1))
    return PreferenceRows(choices.person[kept][question], images[real], chosen[real].astype(np.float32), question)


def _as_ratings(choices: Choices, imported: NDArray[np.float32]) -> PreferenceRows:
    """`rate` answers, spread evenly over the range of the imported ratings. Without any they count from 1."""
    options = _answers(choices, RATE)
    n_answers = np.bincount(options.question)
    is_chosen = options.value > 0
    positions = np.flatnonzero(is_chosen) - (np.cumsum(n_answers) - n_answers)
    low, high = (imported.min(), imported.max()) if len(imported) else (1, n_answers.max())
    ratings = low + (high - low) * positions / (n_answers - 1)
    return replace(options.rows(is_chosen), value=ratings.astype(np.float32))


def like_threshold(ratings: NDArray[np.floating]) -> float:
    """The least rating that counts as a like: the cut that comes nearest to halving all ratings."""
    values, counts = np.unique(ratings, return_counts=True)
    below = np.cumsum(counts)[:-1] / len(ratings)
    if not len(below):
        return float(values[0]) if len(values) else 0.0
    cut = int(np.abs(below - 0.5).argmin())
    return (float(values[cut]) + float(values[cut + 1])) / 2
