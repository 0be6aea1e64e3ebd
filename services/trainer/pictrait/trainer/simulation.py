"""Simulated people whose taste in real pictures is linked to their traits by a known amount.

A picture's appeal to a person is the sum of four parts: five visual qualities, each weighted by a taste that
correlates with one trait; a liking for some subjects and looks that has nothing to do with any trait; the picture's
popularity; and chance, drawn anew each time that they look.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from scipy.stats import rankdata

from pictrait.runtime.errors import InvalidInputError, PreconditionError, TooLargeError
from pictrait.scoring.items import Floats
from pictrait.trainer.study import Pool, Study


@dataclass(frozen=True)
class Leaning:
    """What people high in a trait like: a weighted sum of features."""

    words: str
    features: dict[str, float]


_WARM = ("brown", "orange", "pink", "red", "yellow")
LEANINGS = {
    "openness": Leaning("a sharp center against soft surroundings", {"depth_of_field_v": 1}),
    "conscientiousness": Leaning("strong contrast", {"brightness_sd": 1}),
    "extraversion": Leaning("saturated colors", {"saturation": 1}),
    "agreeableness": Leaning("warm colors", {f"share_{color}": 1 for color in _WARM} | {"share_blue": -1}),
    "neuroticism": Leaning("dark pictures", {"brightness": -1}),
}
TRAIT_NAMES = tuple(LEANINGS)
PLANTED_LINK = "; ".join(f"{trait} leans to {leaning.words}" for trait, leaning in LEANINGS.items())

# Variances of the parts of appeal, where each trait's quality has 1.
UNRELATED_TASTE, POPULARITY, CHANCE = 2.0, 1.0, 2.0
UNRELATED_DIMENSIONS = 8
FAVORITE_SHARE, MOST_TYPICAL_FAVORITES = 0.1, 200
MAX_PEOPLE = 100_000
_CELLS_AT_ONCE = 2_000_000
_ALL = slice(None)


@dataclass(frozen=True)
class Simulation:
    """study: the people's traits, from 1 to 5, and their favorites.

    tastes: (n_people, k) and qualities: (n_pictures, k), whose product is appeal before chance. The first five
    columns go with the traits.
    """

    study: Study
    tastes: Floats
    qualities: Floats
    seed: int

    def ratings(self, pictures: NDArray[np.intp] | slice = _ALL) -> NDArray[np.int8]:
        """Everyone's rating of these pictures, from 1 to 7, at a later look: (n_people, n_pictures)."""
        spread = np.sqrt(len(LEANINGS) + UNRELATED_TASTE + POPULARITY + CHANCE)
        looks = _appeal(self.tastes, self.qualities[pictures], np.random.default_rng([self.seed, 2]))
        return np.concatenate([np.clip(np.rint(4 + 1.4 * look / spread), 1, 7).astype(np.int8) for look in looks])


def simulate(pool: Pool, people: int, signal: float, seed: int = 0, curved: bool = False) -> Simulation:
    """signal: the correlation of each trait with its taste. Another seed draws other people of the same population.

    curved: the tastes that go with traits are not linear in the features, nor even monotonic.
    """
    _check(pool, people, signal, seed)
    rng = np.random.default_rng([seed, 1])
    traits, whims = rng.standard_normal((2, people, len(LEANINGS)))
    linked = signal * traits + np.sqrt(1 - signal**2) * whims
    tastes = np.column_stack([linked, rng.standard_normal((people, UNRELATED_DIMENSIONS)), np.ones(people)])
    qualities = _qualities(pool)
    if curved:
        qualities[:, : len(LEANINGS)] = _curved(qualities[:, : len(LEANINGS)])

    typical = min(FAVORITE_SHARE * len(pool), MOST_TYPICAL_FAVORITES)
    counts = np.clip(np.rint(typical * rng.uniform(0.5, 1.5, people)), 1, len(pool)).astype(int)
    rows = (row for look in _appeal(tastes, qualities, rng) for row in look)
    favorites = [np.sort(np.argpartition(-row, count - 1)[:count]) for row, count in zip(rows, counts, strict=True)]
    person, image = np.repeat(np.arange(people, dtype=np.int32), counts), np.concatenate(favorites).astype(np.int32)
    scores = np.clip(3 + 0.7 * traits, 1, 5).round(2)
    return Simulation(Study(pool, TRAIT_NAMES, scores, person, image, None, simulated=True), tastes, qualities, seed)


def _check(pool: Pool, people: int, signal: float, seed: int) -> None:
    if not 0 <= signal <= 1:
        raise InvalidInputError(f"The signal is a correlation, so it cannot be {signal:g}. Use 0 to 1.")
    if people < 1:
        raise InvalidInputError(f"Cannot simulate {people} people. Ask for at least 1.")
    if people > MAX_PEOPLE:
        raise TooLargeError(f"Cannot simulate {people:,} people. Ask for at most {MAX_PEOPLE:,}.")
    if seed < 0:
        raise InvalidInputError(f"The seed cannot be {seed}. Use 0 or more.")
    if len(pool) < 2:
        raise PreconditionError(f"People need at least 2 pictures to choose from, and got {len(pool)}. Add pictures.")


def _qualities(pool: Pool) -> Floats:
    """What there is to like in each picture. It depends on the pool alone."""
    rng = np.random.default_rng(0)
    columns = dict(zip(pool.feature_names, pool.features.T, strict=True))
    sums = [sum(weight * columns[name] for name, weight in leaning.features.items()) for leaning in LEANINGS.values()]
    linked = _normal_scores(np.column_stack(sums))
    # A restyle is judged against the other restyles of its photo: dark for that scene, not dark among all scenes.
    sources = pool.sources()
    for source in np.flatnonzero(np.bincount(sources) > 1):
        linked[sources == source] = _normal_scores(linked[sources == source])
    half = UNRELATED_DIMENSIONS // 2
    axes = rng.standard_normal((pool.embeddings.shape[1], half), np.float32)
    # A piece at a time, since a product copies 8-bit embeddings as floats.
    pieces = np.array_split(pool.embeddings, 1 + pool.embeddings.size // _CELLS_AT_ONCE)
    subjects = np.concatenate([piece @ axes for piece in pieces])
    looks = _normal_scores(pool.visible_features())
    unrelated = _normal_scores(np.column_stack([subjects, looks @ rng.standard_normal((looks.shape[1], half))]))
    popularity = np.sqrt(POPULARITY) * rng.standard_normal(len(pool))
    return np.column_stack([linked, np.sqrt(UNRELATED_TASTE / UNRELATED_DIMENSIONS) * unrelated, popularity])


def _curved(linked: Floats) -> Floats:
    """A peak at a middling amount, a step, a wave, a product of two qualities and the lesser of two."""
    a, b, c, d, e = linked.T
    shapes = np.column_stack([-np.abs(a - 0.5), b > 0.5, np.sin(1.5 * c), d * (1 + e), np.minimum(e, a)])
    return np.asarray((shapes - shapes.mean(axis=0)) / np.maximum(shapes.std(axis=0), 1e-9))


def _normal_scores(columns: NDArray[np.floating]) -> Floats:
    return np.asarray(ndtri((rankdata(columns, axis=0) - 0.5) / len(columns)), np.float64)


def _appeal(tastes: Floats, qualities: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    """One look at every picture, a few people at a time."""
    step = max(1, _CELLS_AT_ONCE // len(qualities))
    for start in range(0, len(tastes), step):
        appeal = tastes[start : start + step] @ qualities.T
        yield appeal + np.sqrt(CHANCE) * rng.standard_normal(appeal.shape)
