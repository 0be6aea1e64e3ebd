"""A build with validation on many simulated people's ratings of few pictures, against its floor.

The floor is scikit-learn's factor analysis and a ridge regression on its factors, fitted on the same people as each of
the build's designs and then applied to those left out. It chooses no questions, and writes no report.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from sklearn.decomposition import FactorAnalysis
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from benchmarks.measure import duration, race
from pictrait.runtime.cores import usable_cores
from pictrait.trainer.building import BuildSettings, build_quiz
from pictrait.trainer.methods.taste.factors import DIMENSIONS
from pictrait.trainer.simulation import simulate
from pictrait.trainer.validation.algorithms.crossvalidation import NESTED, OUTER, assign_folds
from tests.trainer.pools import made_up_pool, with_ratings

PEOPLE, SUBJECTS, PICTURES_A_SUBJECT, SIGNAL = 17_000, 6, 8, 0.7


def rated_study():
    return with_ratings(simulate(made_up_pool(SUBJECTS, PICTURES_A_SUBJECT), PEOPLE, SIGNAL))


def floor(study, left_out):
    """Each trait's held-out r. left_out: sets of folds, the single ones first. Like a build, it uses every core."""
    ratings = study.rating.reshape(PEOPLE, -1).astype(np.float64)
    folds = assign_folds(study.with_preferences(), BuildSettings().seed)

    def predictions(out):
        trained = ~np.isin(folds, list(out))
        model = make_pipeline(FactorAnalysis(DIMENSIONS), RidgeCV())
        return model.fit(ratings[trained], study.traits[trained]).predict(ratings)

    with threadpool_limits(1), ThreadPoolExecutor(usable_cores()) as pool:
        # The last fit is on everyone, as the delivered quiz is.
        by_design = np.stack(list(pool.map(predictions, [*left_out, ()])))
    held_out = by_design[folds, np.arange(PEOPLE)]
    return [np.corrcoef(*pair)[0, 1] for pair in zip(held_out.T, study.traits.T, strict=True)]


def build(study, settings):
    return [trait.r for trait in build_quiz(study, settings).forms[0].validity]


def main():
    study = rated_study()
    contenders = {
        "Floor, in the build's nested folds": partial(floor, study, NESTED),
        "Floor, in the five outer folds alone": partial(floor, study, OUTER),
        "Build, by default (like-any)": partial(build, study, BuildSettings()),
        "Build, --format rate": partial(build, study, BuildSettings(format="rate")),
    }
    r = {}

    def run(name):
        r[name] = np.mean(contenders[name]())

    seconds = race({name: partial(run, name) for name in contenders}, rounds=3)
    print(f"| {PEOPLE:,} simulated people | Takes | Over the floor | Held-out r |\n| --- | --- | --- | --- |")
    floor_seconds = seconds["Floor, in the build's nested folds"]
    for name, taken in seconds.items():
        print(f"| {name} | {duration(taken)} | {taken / floor_seconds:.1f}x | {r[name]:.3f} |")


if __name__ == "__main__":
    main()
