"""What every design of one study shares. None of it is learned across people, so folds can share it too."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.stats import rankdata

from pictrait.trainer.methods.preparation.answer_scale import rating_cuts
from pictrait.trainer.methods.preparation.basis import picture_basis
from pictrait.trainer.methods.preparation.concepts import CLUSTER_PREFIX, GROUP_PREFIX, find_concepts, least_support
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.study import Study

MOST_CONCEPTS = 100


class Catalog:
    """A study's concepts, for a quiz of `questions` questions with `options` pictures each.

    composed: the pictures of each question that was put together for a calibration.
    preferences: (n_pictures, n_people), sparse: the rating's rank among all values, from 1; else 1 if favored.
    favored: (n_concepts, n_people), who has a preference within each concept.
    looks: (n_pictures, n_features), ranks from 0 to 1, so that no feature's units or outliers rule a distance.
    rating_cuts: for `rate` questions, the least rating for each answer but the lowest. Empty for other formats.
    """

    def __init__(self, study: Study, questions: int, options: int, settings: BuildSettings | None = None) -> None:
        self.study, self.options, self.sources = study, options, study.pool.sources()
        self._excluded = (settings.excluded_pictures, settings.excluded_concepts) if settings else ((), ())
        self.tables = PreferenceTables(study)
        self.rating_cuts = np.empty(0)
        if settings and settings.is_rate:
            self.rating_cuts = rating_cuts(self.tables.ratings.value, settings.answers)
        self.preferences = _preference_levels(self.tables, (len(study.pool), len(study.traits)))
        self.looks = study.pool.visible_features()
        for feature in self.looks.T:
            feature[:] = rankdata(feature) / len(feature)
        self._find_concepts(questions)

    @cached_property
    def basis(self) -> NDArray[np.float32]:
        """(n_pictures, d), the main components of what the pictures look like and show."""
        return picture_basis(self.looks, self.study.pool.embeddings)

    def with_shape(self, questions: int, options: int) -> Self:
        """For a quiz of another length or with other questions, which has other clusters."""
        other = copy(self)
        if (questions, options) != (self.questions, self.options):
            other.options = options
            other._find_concepts(questions)
        return other

    def _find_concepts(self, questions: int) -> None:
        found = find_concepts(self.study.pool, questions, self.options, self.study.picture_groups, *self._excluded)
        self.questions, self.concepts = questions, [one for one in found if len(one.pictures) >= self.options]
        self.composed: list[list[int]] = [concept.pictures.tolist() for concept in found if concept.is_composed]
        self.favored = np.zeros((len(self.concepts), len(self.study.traits)), bool)
        for favored, concept in zip(self.favored, self.concepts, strict=True):
            favored[self.preferences[concept.pictures].indices] = True

    def supported(self, people: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Candidates for a method that needs no co-favoring: clusters too, and the best supported of the rest."""
        support = np.count_nonzero(self.favored & people, axis=1)
        enough = np.flatnonzero(support >= least_support(int(people.sum())))
        named = np.array([self.concepts[index].id.startswith((CLUSTER_PREFIX, GROUP_PREFIX)) for index in enough], bool)
        rest = enough[~named][np.argsort(-support[enough[~named]], kind="stable")]
        return np.union1d(enough[named], rest[: max(MOST_CONCEPTS, 2 * self.questions)])


def _preference_levels(tables: PreferenceTables, shape: tuple[int, int]) -> csr_array:
    table = tables.graded(with_picks=True)[0] if tables.ratings else tables.favored()
    levels = 1 + np.unique(table.value).searchsorted(table.value).astype(np.int32)
    return csr_array((levels, (table.image, table.person)), shape=shape)
