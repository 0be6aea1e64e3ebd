"""From photos and assumed effects to the people and questions that a study needs.

1. Quizzes of each length are built from people whose traits are exactly their tastes. That gives the most that the
   length can reach. Noise is then added to the traits, to bring the longest quiz down to the assumed effect.
2. Studies of many sizes are simulated, in rounds that close in on the wanted power. Power is one trait's chance of
   being validated when all traits have the effect.
3. One curve through those studies (`power.py`) serves every effect and length, and sizes too large to simulate.

A study needs several times the textbook size. Validation tests the gain in squared error, whose statistic is half that
of r, so it takes about four times the people. Holm's correction and learning the quiz take the rest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, cycle, product

import numpy as np
from threadpoolctl import threadpool_limits

from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.progress import Progress, no_progress, part_of
from pictrait.scoring.items import Floats
from pictrait.trainer.experiments.planning.power import POWER, Estimate, PowerCurve, people_to_detect
from pictrait.trainer.experiments.planning.trials import FORMAT_OF, OPTIONS, TRAITS, Population, Trial
from pictrait.trainer.parallel import run_each
from pictrait.trainer.study import Pool

LENGTHS, SIZES = (5, 10, 25), (200, 500, 1000, 2000)
REFERENCE_PEOPLE = 1000
ROUNDS = 5
# A round tries these multiples of the information that so far seems to be needed.
_SPREAD, _FIRST_GUESS = (0.6, 0.85, 1.05, 1.3), 40.0
_FEWEST_SIMULATED, _MOST_SIMULATED = 60, 1500
# A shorter quiz is enough if it keeps this share of the longest one's r.
ENOUGH = 0.9
NOTICE = (
    "Simulated: the people are invented, and the effect is your assumption. The intervals cover the simulation's own "
    "error, not the difference between invented and real people."
)


@dataclass(frozen=True)
class Need:
    """For one assumed effect and length of quiz.

    r: what that length reaches from a very large study; reached_r: what it reaches from one of `people`.
    people: for POWER, or None if no simulated study came near it. power: by number of people.
    """

    effect: float
    questions: int
    r: float
    reached_r: float | None
    people: Estimate | None
    textbook_people: int
    power: dict[int, Estimate]


@dataclass(frozen=True)
class CollectionPlan:
    """greatest_effect: the r if traits were nothing but taste. `needs` leaves out any effect above it."""

    collection: str
    format: str
    enough_questions: int
    greatest_effect: float
    studies: int
    needs: list[Need]


@dataclass(frozen=True)
class Plan:
    evidence: str
    notice: str
    photos: int
    traits: int
    power: float
    effects: list[float]
    collections: list[CollectionPlan]


def make_plan(
    pool: Pool, effects: Sequence[float], seed: int = 0, progress: Progress = no_progress, rounds: int = ROUNDS
) -> Plan:
    """effects: each is the r, on new respondents, of the longest quiz when it is built from a very large study."""
    if len(pool) < (least := LENGTHS[0] * OPTIONS):
        raise PreconditionError(f"A plan needs at least {least} different photos, and got {len(pool)}. Add photos.")
    seeds = count(seed << 16)
    population, plans = Population(pool, next(seeds)), []
    with threadpool_limits(1):
        for number, collection in enumerate(FORMAT_OF):
            part = part_of(progress, number / len(FORMAT_OF), (number + 1) / len(FORMAT_OF))
            reach = _best_reach(population, collection, seeds, part_of(part, 0, 0.25))
            search = _Search(population, collection, reach, effects, seeds)
            for done in range(rounds if search.effects else 0):
                search.run_round(part_of(part_of(part, 0.25, 1), done / rounds, (done + 1) / rounds))
            plans.append(search.plan())
    return Plan("simulated", NOTICE, len(pool), TRAITS, POWER, list(effects), plans)


def _best_reach(population: Population, collection: str, seeds: Iterator[int], progress: Progress) -> dict[int, Floats]:
    """By the lengths that the photos can fill. Traits without noise stand in for a study too large to simulate."""
    seed = next(seeds)
    trials = [Trial(collection, REFERENCE_PEOPLE, length, np.ones(TRAITS), seed) for length in LENGTHS]
    return dict(
        run_each(population.reach, trials, progress, f"Measuring what a {FORMAT_OF[collection].name} quiz can reach")
    )


class _Search:
    """Simulates studies in rounds, each around the size that the earlier ones point to."""

    def __init__(
        self,
        population: Population,
        collection: str,
        reach: dict[int, Floats],
        effects: Sequence[float],
        seeds: Iterator[int],
    ) -> None:
        self._population, self._collection, self._seeds = population, collection, seeds
        self._full = reach[max(reach)]
        self._greatest = float(self._full.min())
        self.effects = [effect for effect in effects if effect <= self._greatest]
        self._kept = {length: float(np.mean(reach[length] / self._full)) for length in sorted(reach)}
        self._cases = cycle(product(reversed(self._kept), self.effects))
        self._information: list[float] = []
        self._validated: list[int] = []
        self._learned: list[float] = []

    def run_round(self, progress: Progress) -> None:
        center = self._curve().needed().value if self._information else _FIRST_GUESS
        trials = [self._trial(multiple * center) for multiple in _SPREAD]
        outcomes = run_each(self._population.run, trials, progress, f"Simulating studies of {self._collection}")
        for trial, outcome in zip(trials, outcomes, strict=True):
            r = float(np.mean(trial.links * self._full)) * self._kept[trial.questions]
            self._information.append(trial.people * r**2)
            self._validated.append(outcome.validated)
            self._learned.append(float(np.mean(trial.links * outcome.reach)) / r)

    def plan(self) -> CollectionPlan:
        enough = min(length for length, kept in self._kept.items() if kept >= ENOUGH)
        curve = self._curve()
        needs = [self._need(curve, *case) for case in product(self.effects, self._kept)]
        studies = len(self._information)
        return CollectionPlan(
            self._collection, FORMAT_OF[self._collection].name, enough, self._greatest, studies, needs
        )

    def _trial(self, information: float) -> Trial:
        """A study that would be too large or too small gets its information from another effect."""
        length, effect = next(self._cases)
        people = round(np.clip(information / (effect * self._kept[length]) ** 2, _FEWEST_SIMULATED, _MOST_SIMULATED))
        effect = min(np.sqrt(information / people) / self._kept[length], self._greatest)
        return Trial(self._collection, people, length, effect / self._full, next(self._seeds))

    def _curve(self) -> PowerCurve:
        return PowerCurve(self._information, self._validated, TRAITS)

    def _need(self, curve: PowerCurve, effect: float, length: int) -> Need:
        r, needed = effect * self._kept[length], curve.needed()
        power = {size: curve.power(size * r**2) for size in SIZES}
        if needed.low > max(self._information):
            return Need(effect, length, r, None, None, people_to_detect(r), power)
        nearest = np.argsort(np.abs(np.log(np.array(self._information) / needed.value)))[: 2 * len(_SPREAD)]
        people = Estimate(*(10 * int(np.ceil(each / r**2 / 10)) for each in (needed.value, needed.low, needed.high)))
        return Need(
            effect, length, r, r * float(np.mean(np.array(self._learned)[nearest])), people, people_to_detect(r), power
        )
