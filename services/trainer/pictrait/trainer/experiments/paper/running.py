"""From a study to the figures of the paper's Table 1, Table 2 and Figure 5."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from pictrait.runtime.progress import Progress, no_progress
from pictrait.scoring.items import Floats
from pictrait.trainer.experiments.paper.accuracy import FOLDS, Accuracy, measure
from pictrait.trainer.experiments.paper.fold import (
    LEAF_SWEEP,
    METHODS,
    SINGLE_METHODS,
    TREE_SWEEP,
    Fold,
    run_fold,
)
from pictrait.trainer.experiments.paper.sample import Sample, take_sample
from pictrait.trainer.methods.preparation.requirements import MIN_PEOPLE
from pictrait.trainer.parallel import run_each
from pictrait.trainer.study import Study


@dataclass(frozen=True)
class ConceptResult:
    """rank: 1 for the method's best concept. p_corrected: Bonferroni's, over the trait's concepts and methods."""

    trait: str
    method: str
    concept: str
    rank: int
    accuracy: Accuracy
    p_corrected: float


@dataclass(frozen=True)
class MethodResult:
    trait: str
    method: str
    accuracy: Accuracy


@dataclass(frozen=True)
class SweepResult:
    """parameter: "M", the number of trees, or "J", the number of leaves."""

    trait: str
    parameter: str
    value: int
    accuracy: Accuracy


@dataclass(frozen=True)
class PaperResults:
    people: int
    concepts: int
    repeats: int
    seed: int
    simulated: bool
    traits: tuple[str, ...]
    notes: list[str]
    single_concepts: list[ConceptResult]
    methods: list[MethodResult]
    sweeps: list[SweepResult]


def run_experiments(
    study: Study, complete_people: bool = False, repeats: int = 10, seed: int = 0, progress: Progress = no_progress
) -> PaperResults:
    """complete_people: the paper's rule of keeping only the people who have every concept."""
    rng = np.random.default_rng(seed)
    progress(0, "Finding concepts")
    sample = take_sample(study, complete_people, rng)
    favorites, folds = sample.favorites(), []
    for _ in range(repeats):
        progress(0, "Finding concepts")
        picks, fold_of = sample.draw_picks(rng), rng.permutation(len(sample.traits)) % FOLDS
        folds += [Fold(picks, fold_of != fold, int(rng.integers(2**32))) for fold in range(FOLDS)]
    with threadpool_limits(1):
        sums = run_each(partial(run_fold, sample, favorites), folds, progress, "Cross-validating")

    def measured(part: str) -> Iterator[tuple[str, int, Accuracy]]:
        table = np.stack([getattr(fold, part) for fold in sums], axis=2)
        for trait, row in np.ndindex(table.shape[1], table.shape[0]):
            if accuracy := measure(table[row, trait]):
                yield sample.trait_names[trait], row, accuracy

    sweeps = [SweepResult(trait, "M", TREE_SWEEP[row], accuracy) for trait, row, accuracy in measured("trees")]
    sweeps += [SweepResult(trait, "J", LEAF_SWEEP[row], accuracy) for trait, row, accuracy in measured("leaves")]
    return PaperResults(
        people=len(sample.traits),
        concepts=len(sample.concepts),
        repeats=repeats,
        seed=seed,
        simulated=study.simulated,
        traits=sample.trait_names,
        notes=sample.notes,
        single_concepts=list(_ranked(sample, np.stack([fold.single for fold in sums], axis=3))),
        methods=[MethodResult(trait, METHODS[row], accuracy) for trait, row, accuracy in measured("methods")],
        sweeps=sweeps,
    )


def _ranked(sample: Sample, sums: Floats) -> Iterator[ConceptResult]:
    """Concepts have different people, so they are ranked by their ratio to the baseline and not by RMSE."""
    for trait, name in enumerate(sample.trait_names):
        for method, by_concept in zip(SINGLE_METHODS, sums[:, :, trait], strict=True):
            tested = [
                (concept.id, accuracy)
                for concept, accuracy in zip(sample.concepts, map(measure, by_concept), strict=True)
                if accuracy and accuracy.people >= MIN_PEOPLE
            ]
            for rank, (concept, accuracy) in enumerate(sorted(tested, key=lambda each: each[1].ratio), start=1):
                corrected = min(accuracy.p_value * len(tested) * len(SINGLE_METHODS), 1)
                yield ConceptResult(name, method, concept, rank, accuracy, corrected)
