"""The groups of pictures that a question could be about."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.errors import InvalidInputError
from pictrait.trainer.methods.preparation.clusters import embedding_clusters
from pictrait.trainer.methods.preparation.settings import MAX_OPTIONS
from pictrait.trainer.study import COMPOSED_PREFIX, Pool

CLUSTER_PREFIX, GROUP_PREFIX = "cluster-", "group:"
MIN_SUPPORT_SHARE = 0.1
MIN_SUPPORT_PEOPLE = 10


@dataclass(frozen=True)
class Concept:
    """A researcher's group, a WordNet concept or an embedding cluster. pictures: ascending indices into the pool."""

    id: str
    pictures: NDArray[np.intp]

    @property
    def is_cluster(self) -> bool:
        return self.id.startswith(CLUSTER_PREFIX)

    @property
    def is_composed(self) -> bool:
        """Whether its pictures are one question that the researcher put together for a calibration."""
        return _is_composed(self.id, len(self.pictures))


def find_concepts(
    pool: Pool,
    questions: int,
    options: int,
    groups: Mapping[str, Sequence[int]] | None = None,
    excluded_pictures: Sequence[int] = (),
    excluded_concepts: Sequence[str] = (),
) -> list[Concept]:
    """Every group, concept and cluster with the pictures for a question. No person has a say in it.

    A composed question may have fewer, as long as none of them is excluded.
    """
    sources = pool.sources()
    members: dict[str, list[int]] = defaultdict(list)
    members.update({GROUP_PREFIX + name: sorted(set(pictures)) for name, pictures in (groups or {}).items()})
    for picture, source in enumerate(sources.tolist()):
        for concept in dict.fromkeys(pool.concepts[source]):
            members[concept].append(picture)
    grouped = {picture for concept, own in members.items() if _is_group(concept, own) for picture in own}
    # Groups that hold the whole pool, as folders do, say which pictures may share a question. Clusters would mix them.
    if len(grouped) < len(pool):
        # Three questions' worth of pictures to a cluster leaves few of them over.
        clusters = embedding_clusters(pool.embeddings, sources, min(questions, len(pool) // (3 * options)))
        for number, cluster in enumerate(np.unique(clusters), start=1):
            members[f"{CLUSTER_PREFIX}{number}"] = np.flatnonzero(clusters == cluster).tolist()
    excluded = set(excluded_pictures)
    for concept in excluded_concepts:
        if concept not in members and GROUP_PREFIX + concept not in members:
            raise InvalidInputError(f'The study has no concept "{concept[:80]}" to exclude. Give its id or its group.')
        excluded.update(members.get(concept) or members[GROUP_PREFIX + concept])
    # A concept and its hypernym often hold the same pictures; the first name stands for them all.
    names: dict[tuple[int, ...], str] = {}
    for concept, pictures in members.items():
        kept = tuple(picture for picture in pictures if picture not in excluded)
        if len(kept) >= (len(pictures) if _is_composed(concept, len(pictures)) else options):
            names.setdefault(kept, concept)
    return [Concept(concept, np.array(pictures)) for pictures, concept in names.items()]


def _is_group(concept: str, pictures: Sequence[int]) -> bool:
    return concept.startswith(GROUP_PREFIX) and not _is_composed(concept, len(pictures))


def _is_composed(concept: str, pictures: int) -> bool:
    # A folder's name may start in the same way.
    return bool(re.fullmatch(rf"{GROUP_PREFIX}{COMPOSED_PREFIX}\d+", concept)) and 2 <= pictures <= MAX_OPTIONS


def least_support(n_people: int) -> int:
    """How many people must have a preference within a concept for it to be a candidate."""
    return max(MIN_SUPPORT_PEOPLE, round(MIN_SUPPORT_SHARE * n_people))
