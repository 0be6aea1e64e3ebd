"""The concepts that the same people favor, which are the views that vGBDT chooses among (section 4.1)."""

import numpy as np
from numpy.typing import NDArray

from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.concepts import GROUP_PREFIX, Concept, least_support

# The paper's 36 concepts are co-favored by 104 of its 300 people.
CO_FAVORING_SHARE = 1 / 3
MAX_CANDIDATES_PER_QUESTION = 4


def candidates_in(catalog: Catalog, people: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Indices of the catalog's concepts that these people favor together."""
    return choose_candidates(catalog.concepts, catalog.favored[:, people], catalog.questions, catalog.options)


def choose_candidates(
    concepts: list[Concept], favored: NDArray[np.bool_], questions: int, options: int
) -> NDArray[np.int64]:
    """Indices of the concepts to design with. favored: (n_concepts, n_people), who has a preference in each."""
    supported = favored.sum(axis=1) >= least_support(favored.shape[1])
    is_cluster = np.array([concept.is_cluster for concept in concepts], bool)
    is_group = np.array([concept.id.startswith(GROUP_PREFIX) for concept in concepts], bool)
    chosen = _co_favored(favored, np.flatnonzero(supported & ~is_cluster & ~is_group), questions)
    chosen += np.flatnonzero(supported & is_group).tolist()
    if len(chosen) < questions or not _hold(3 * questions * options, [concepts[index] for index in chosen]):
        chosen += np.flatnonzero(supported & is_cluster).tolist()
    return np.array(sorted(chosen), np.int64)


def _hold(pictures: int, concepts: list[Concept]) -> bool:
    """Whether they have that many different pictures between them."""
    return len({picture for concept in concepts for picture in concept.pictures[:pictures].tolist()}) >= pictures


def _co_favored(favored: NDArray[np.bool_], supported: NDArray[np.intp], questions: int) -> list[int]:
    """A large set of concepts that the same people favor, topped up by support if the study is too sparse for one."""
    waiting: list[int] = supported[np.argsort(-favored[supported].sum(axis=1), kind="stable")].tolist()
    chosen: list[int] = []
    packed = np.packbits(favored, axis=1)
    together = np.full(packed.shape[1], 255, np.uint8)
    while waiting and len(chosen) < MAX_CANDIDATES_PER_QUESTION * questions:
        kept = np.bitwise_count(packed[waiting] & together).sum(axis=1)
        if kept.max() < CO_FAVORING_SHARE * favored.shape[1]:
            break
        chosen.append(waiting.pop(int(kept.argmax())))
        together &= packed[chosen[-1]]
    return chosen + waiting[: max(0, 2 * questions - len(chosen))]
