"""How well the Big Five deck measures held-out people, and how long its next card takes."""

import time
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import RidgeCV
from threadpoolctl import threadpool_limits

from benchmarks.measure import public_data
from pictrait.runtime.progress import no_progress
from pictrait.scoring.stored import rules_of
from pictrait.trainer.deck.cards import ANSWERS, LENGTH, read_cards
from pictrait.trainer.deck.content import fitted_deck
from pictrait.trainer.deck.fit import SETTINGS
from pictrait.trainer.deck.inventory import read_inventory
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.validation.algorithms.crossvalidation import FOLDS, NESTED, OUTER, pooled, validate_form
from pictrait.trainer.validation.algorithms.examination import cross_validation_of

SHORT = 10
AGE_BANDS = ((0, 17), (18, 20), (21, 25), (26, 35), (36, 120))


@dataclass(frozen=True)
class Accuracy:
    """Each r is a mean over the traits. `deck` and `ridge` have one for SHORT cards and one for LENGTH.

    coverage: by group, its size and the share of its 90% intervals that hold the scale's score.
    correlation_gap: the most that a correlation between two scores differs from that between their scales.
    """

    deck: list[float]
    ridge: list[float]
    coverage: dict[str, tuple[int, float]]
    correlation_gap: float


def whole_scales(inventory):
    return accuracy(inventory.study([card.item for card in read_cards()]), NESTED)


def odd_items(inventory):
    """Against each scale's first, third and further odd items, which are taken out of the deck."""
    scales = {trait: scale[::2] for trait, scale in inventory.scales.items()}
    kept_out = {item for scale in scales.values() for item, _ in scale}
    items = [card.item for card in read_cards() if card.item not in kept_out]
    return accuracy(replace(inventory, scales=scales).study(items), OUTER)


def accuracy(study, left_out):
    with threadpool_limits(1):
        validation = cross_validation_of(draft_quiz(study, SETTINGS, no_progress))
        (trials,) = validation.run(left_out, 1, no_progress, [SHORT])
    folds, traits = validation.folds, study.traits
    short = pooled(trials, folds, lambda trial: trial.shorter[0])
    whole = pooled(trials, folds, lambda trial: trial.measured.deviation)
    results = validate_form(study.trait_names, traits, folds, trials, np.zeros(traits.shape[1]))
    is_covered = np.column_stack([result.is_covered for result in results])
    scores = np.column_stack([result.estimated for result in results])
    answers = study.rating.reshape(len(traits), -1).astype(float)
    return Accuracy(
        [mean_r(short, traits), mean_r(whole, traits)],
        [mean_r(fixed_ridge(answers, traits, folds, length), traits) for length in (SHORT, LENGTH)],
        {name: (int(members.sum()), is_covered[members].mean()) for name, members in groups(study).items()},
        np.abs(np.corrcoef(scores.T) - np.corrcoef(traits.T)).max(),
    )


def groups(study):
    age, sex = study.covariates["age"], np.array(study.covariates["sex"])
    bands = {f"age {low} to {high}": (low <= age) & (age <= high) for low, high in AGE_BANDS}
    return {"everyone": age > 0, "female": sex == "female", "male": sex == "male", **bands}


def fixed_ridge(answers, traits, folds, length):
    """The baseline: in each fold, a fixed form chosen by forward selection and scored by ridge regression."""
    scores = np.empty(traits.shape)
    for fold in range(FOLDS):
        trained = folds != fold
        targets = (traits[trained] - traits[trained].mean(axis=0)) / traits[trained].std(axis=0)
        residuals = answers[trained] - answers[trained].mean(axis=0)
        form = []
        for _ in range(length):
            gains = ((residuals.T @ targets) ** 2).sum(axis=1) / ((residuals**2).sum(axis=0) + 1e-9)
            gains[form] = -1
            form.append(gains.argmax())
            taken = residuals[:, form[-1]]
            residuals = residuals - np.outer(taken, taken @ residuals / (taken @ taken))
        ridge = RidgeCV(np.geomspace(0.1, 1000, 9)).fit(answers[trained][:, form], traits[trained])
        scores[~trained] = ridge.predict(answers[~trained][:, form])
    return scores


def mean_r(scores, traits):
    return np.mean([np.corrcoef(score, trait)[0, 1] for score, trait in zip(scores.T, traits.T, strict=True)])


def next_card():
    """In CPU time, with random answers."""
    rules, rng = rules_of(fitted_deck().forms[0]), np.random.default_rng(0)
    one, every = [], []
    for _ in range(20):
        answers = []
        while len(answers) < rules.length:
            start = time.thread_time()
            (position,) = rules.remaining(answers)
            chosen = time.thread_time()
            rules.next_questions([[*answers, (position, (answer,))] for answer in range(len(ANSWERS))])
            one.append(chosen - start)
            every.append(time.thread_time() - chosen)
            answers.append((position, (int(rng.integers(len(ANSWERS))),)))
    for name, seconds in (("The next card", one), ("The next card for all six answers", every)):
        median, worst = np.quantile(seconds, [0.5, 0.99]) * 1e3
        print(f"{name}: median {median:.2f} ms, 99th percentile {worst:.2f} ms")


def main():
    next_card()
    inventory = read_inventory(public_data() / "spi")
    whole, odd = whole_scales(inventory), odd_items(inventory)
    for name, found, row in (("whole scales", whole, 1), ("whole scales", whole, 0), ("odd items", odd, 1)):
        print(f"{(SHORT, LENGTH)[row]} cards, {name}: r = {found.deck[row]:.3f}; fixed ridge {found.ridge[row]:.3f}")
    for group, (people, share) in whole.coverage.items():
        print(f"Inside their 90% interval, {group} ({people} people): {share:.1%}")
    print(f"Correlations among the scores differ from the scales' by at most {whole.correlation_gap:.3f}")


if __name__ == "__main__":
    main()
