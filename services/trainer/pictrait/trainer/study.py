"""A study as arrays: what every method of building a quiz learns from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.formats import picture_format_named
from pictrait.scoring.formats.base import PictureFormat

Asked = tuple[str, tuple[int, ...]]
"""The name of a question's format, and each option's picture of the pool. A `rate` question's options share one."""


@dataclass(frozen=True)
class Choices:
    """Each array is (n_answers,). question: a place in `asked`. marks: bit i is set if its picture i was chosen."""

    asked: list[Asked] = field(default_factory=list)
    person: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    question: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    marks: NDArray[np.uint16] = field(default_factory=lambda: np.empty(0, np.uint16))

    def followed_by(self, other: Self, first_person: int) -> Self:
        """The other's people are numbered from `first_person`."""
        return replace(
            self,
            asked=self.asked + other.asked,
            person=np.concatenate([self.person, other.person + first_person]),
            question=np.concatenate([self.question, other.question + len(self.asked)]),
            marks=np.concatenate([self.marks, other.marks]),
        )

    def in_format(self, question_format: PictureFormat) -> NDArray[np.bool_]:
        """(n_answers,), which have that format."""
        return np.array([picture_format_named(name) == question_format for name, _ in self.asked], bool)[self.question]

    def views(self, n_pictures: int) -> NDArray[np.int64]:
        """How often each picture was shown."""
        views = np.zeros(n_pictures, np.int64)
        for (_, shown), count in zip(self.asked, np.bincount(self.question, minlength=len(self.asked)), strict=True):
            views[list(shown)] += count
        return views


# Respondents see every option at one size, so a picture's own size can never explain their choice.
INVISIBLE_FEATURE = "image_size"
# With a number, it names a group whose pictures a researcher put together as one question.
COMPOSED_PREFIX = "composed-"

Embeddings = NDArray[np.float32 | np.int8]
"""Only their directions count. Take `clusters.directions` before any product, which would overflow in 8 bits."""


def in_eight_bits(embedding: NDArray[np.float32]) -> NDArray[np.int8]:
    """Nearly the same direction, in a quarter of the memory."""
    return np.asarray(np.rint(embedding * (127 / (np.abs(embedding).max() or 1))), np.int8)


@dataclass(frozen=True)
class Pool:
    """A study's pictures; identical files count as one.

    features: (n_pictures, n_features). embeddings: (n_pictures, d).
    concepts: each picture's concept ids, of all levels, the most confident first.
    families: a name shared by the deliberate restyles of one photo, else "".
    styles: (n_pictures,), the number of the style within its family; 0 is the unstyled picture.
    """

    features: NDArray[np.float32]
    feature_names: tuple[str, ...]
    embeddings: Embeddings
    concepts: list[tuple[str, ...]]
    families: list[str]
    styles: NDArray[np.integer]

    def __len__(self) -> int:
        return len(self.features)

    def visible_features(self) -> NDArray[np.float32]:
        """The features that a quiz may depend on, as a copy."""
        return np.ascontiguousarray(self.features[:, [name != INVISIBLE_FEATURE for name in self.feature_names]])

    def sources(self) -> NDArray[np.intp]:
        """For each picture, the least styled one of its family; itself if it is no restyle."""
        sources = np.arange(len(self))
        first: dict[str, int] = {}
        for picture in np.argsort(self.styles, kind="stable").tolist():
            if family := self.families[picture]:
                sources[picture] = first.setdefault(family, picture)
        return sources


Covariate = NDArray[np.float64] | Sequence[str]
"""A value for each person: an array of numbers with NaN where one is missing, or a list of categories with ""."""


@dataclass(frozen=True)
class Study:
    """People, their traits and their preferences among a pool's pictures.

    traits: (n_people, n_traits), NaN where a value is missing.
    person, image, rating: (n_preferences,), with no pair twice. Without ratings, each pair is a favorite.
    choices: answers to quiz questions, beside those preferences or in place of them.
    covariates: by name. One that shares a trait's name is not taken out of that trait.
    picture_groups: the researcher's own concepts, such as folders: each one's pictures, by its name.
    key: (n_pictures, n_traits), if an author said what the pictures depict: 1 for a trait's high end, -1 for its low.
    """

    pool: Pool
    trait_names: tuple[str, ...]
    traits: NDArray[np.float64]
    person: NDArray[np.int32]
    image: NDArray[np.int32]
    rating: NDArray[np.float32] | None
    simulated: bool
    choices: Choices = field(default_factory=Choices)
    covariates: Mapping[str, Covariate] = field(default_factory=dict)
    picture_groups: Mapping[str, Sequence[int]] = field(default_factory=dict)
    key: NDArray[np.float64] | None = None

    def with_preferences(self) -> NDArray[np.bool_]:
        """(n_people,), who has a favorite, a rating or an answer."""
        people = np.bincount(self.person, minlength=len(self.traits)) > 0
        people[self.choices.person] = True
        return people


def plain(trait_name: str) -> str:
    """A trait's name as it reads in a sentence."""
    return trait_name.replace("_", " ")
