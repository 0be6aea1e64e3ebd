"""The people, concepts and favorites of a study that the experiments use. No trait's value has a say in them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pictrait.runtime.errors import PreconditionError
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.concepts import Concept
from pictrait.trainer.methods.preparation.requirements import MIN_PEOPLE, trait_lack
from pictrait.trainer.methods.vgbdt.candidates import CO_FAVORING_SHARE, MAX_CANDIDATES_PER_QUESTION, choose_candidates
from pictrait.trainer.methods.vgbdt.shares import best_of_each
from pictrait.trainer.study import Study

# The paper's numbers: its M and J, and its concepts for Table 1 and for vGBDT.
TREES, LEAVES, MAX_CONCEPTS, MAX_VIEWS = 5, 5, 235, 36
MAX_PEOPLE = 2000


@dataclass(frozen=True)
class Sample:
    """traits: (n_people, n_traits). levels: (n_pictures, n_people), higher for a picture that is liked better.

    has: (n_concepts, n_people), who has a preference within each concept.
    """

    features: NDArray[np.float32]
    trait_names: tuple[str, ...]
    traits: NDArray[np.float64]
    levels: csr_array
    concepts: list[Concept]
    has: NDArray[np.bool_]
    notes: list[str]

    def draw_picks(self, rng: np.random.Generator) -> NDArray[np.intp]:
        """Each person's best-liked picture of each concept, ties at random, or -1: (n_concepts, n_people)."""
        picks = np.full(self.has.shape, -1)
        for pick, concept in zip(picks, self.concepts, strict=True):
            liked = self.levels[concept.pictures].tocoo()
            people, rows = best_of_each(liked, liked.data + rng.random(liked.nnz))
            pick[people] = concept.pictures[rows]
        return picks

    def favorites(self) -> csr_array:
        """(n_pictures, n_people): equal shares of the pictures that a person likes no less than their average."""
        liked = self.levels.tocoo()
        kept = liked.data >= (np.bincount(liked.col, liked.data) / np.bincount(liked.col))[liked.col]
        person = liked.col[kept]
        shares = (1 / np.bincount(person)[person]).astype(np.float32)
        return csr_array((shares, (liked.row[kept], person)), shape=liked.shape)


def co_favored(concepts: list[Concept], has: NDArray[np.bool_]) -> NDArray[np.int64]:
    """vGBDT's concepts: those that the most people have together."""
    return choose_candidates(concepts, has, MAX_VIEWS // MAX_CANDIDATES_PER_QUESTION, LEAVES)


def take_sample(study: Study, complete_people: bool, rng: np.random.Generator) -> Sample:
    catalog, notes = Catalog(study, MAX_VIEWS, LEAVES), []
    has_preferences = np.bincount(catalog.preferences.indices, minlength=len(study.traits)) > 0
    people = np.flatnonzero(has_preferences & ~np.isnan(study.traits).all(axis=1))
    if len(people) < len(study.traits):
        notes.append(f"{len(study.traits) - len(people):,} people have no preferences or no trait, and were left out.")
    _require(len(people), "people have both preferences and a trait", "Add people.")
    if len(people) > MAX_PEOPLE:
        notes.append(f"The experiments use a random {MAX_PEOPLE:,} of the {len(people):,} people.")
        people = np.sort(rng.choice(people, MAX_PEOPLE, replace=False))
    levels = catalog.preferences[:, people]
    concepts, has = _supported(catalog.concepts, catalog.favored[:, people])
    if any(concept.is_cluster for concept in concepts):
        notes.append("The photos have too few shared concepts, so clusters of similar photos count as concepts too.")
    if complete_people:
        views = co_favored(concepts, has)
        kept = has[views].all(axis=0)
        _require(int(kept.sum()), f"people have all {len(views)} concepts", "Run it without the paper's rule.")
        notes.append(f"By the paper's rule, only the {kept.sum():,} people who have all {len(views)} concepts count.")
        concepts, has, people, levels = [concepts[v] for v in views], has[views][:, kept], people[kept], levels[:, kept]

    usable = [not lack for lack in map(trait_lack, study.trait_names, study.traits[people].T)]
    names = tuple(name for name, is_usable in zip(study.trait_names, usable, strict=True) if is_usable)
    lack = f"a value for at least {MIN_PEOPLE} people, not all the same"
    if not names:
        raise PreconditionError(f"The experiments need a trait with {lack}, and there is none. Fill in more values.")
    if unused := [name for name in study.trait_names if name not in names]:
        notes.append(f"Left out, since a trait needs {lack}: {', '.join(unused)}.")
    return Sample(study.pool.visible_features(), names, study.traits[people][:, usable], levels, concepts, has, notes)


def _supported(concepts: list[Concept], has: NDArray[np.bool_]) -> tuple[list[Concept], NDArray[np.bool_]]:
    """The concepts that a third of the people have, topped up to MAX_VIEWS with the next most common."""
    support = has.sum(axis=1)
    _require(int(support.max(initial=0)), "people have preferences within one concept", "Add preferences or photos.")
    order = sorted(np.flatnonzero(support >= MIN_PEOPLE), key=lambda at: (-support[at], -len(concepts[at].pictures)))
    named = [at for at in order if not concepts[at].is_cluster]
    order = named if len(named) >= TREES else order
    common = np.count_nonzero(support[order] >= CO_FAVORING_SHARE * has.shape[1])
    order = order[: np.clip(common, MAX_VIEWS, MAX_CONCEPTS)]
    return [concepts[at] for at in order], has[order]


def _require(count: int, what: str, way_out: str) -> None:
    if count < MIN_PEOPLE:
        raise PreconditionError(f"Only {count} {what}, and the experiments need at least {MIN_PEOPLE}. {way_out}")
