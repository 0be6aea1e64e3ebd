"""Over ten seeds: the default method beside its rivals, and the report's r from favorites beside fresh people's.

Only the five outer folds are run. They give the report's r, at a third of the cost of a whole build.
"""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.validity import analyze, blended_pool, load_classifier, oasis_study, photos, print_table
from pictrait.runtime.progress import no_progress
from pictrait.trainer.building import BuildSettings
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.simulation import TRAIT_NAMES, simulate
from pictrait.trainer.validation.algorithms.crossvalidation import OUTER, validate_form
from pictrait.trainer.validation.algorithms.examination import cross_validation_of
from tests.trainer.depicting import depicting
from tests.trainer.respondents import answers_to

SEEDS = range(10)
FRESH_PEOPLE, FRESH_SEED = 2000, 1000
DEFAULT, VGBDT = BuildSettings(), BuildSettings(method="vgbdt")


def reported_r(draft):
    study, trials = draft.catalog.study, cross_validation_of(draft)
    outer = trials.run(OUTER, len(draft.forms), no_progress)[0]
    results = validate_form(study.trait_names, study.traits, trials.folds, outer, draft.forms[0].scorer.intercepts)
    return np.array([result.validity.r for result in results])


def fresh_r(draft, fresh):
    form = draft.forms[0]
    answers = answers_to(form, draft.settings.format_for(draft.catalog.study), fresh)
    raw, _ = form.scorer.measure(answers)
    return np.corrcoef(raw.T, fresh.study.traits.T).diagonal(raw.shape[1])


@threadpool_limits.wrap(1)
def from_favorites(pool, people, curved, settings, seeds=SEEDS):
    """For each trait, the mean r of fresh simulated people, and the mean r in the report."""
    fresh = simulate(pool, FRESH_PEOPLE, 0.7, FRESH_SEED, curved)
    found = []
    for seed in seeds:
        draft = draft_quiz(simulate(pool, people, 0.7, seed, curved).study, replace(settings, seed=seed), no_progress)
        found.append([fresh_r(draft, fresh), reported_r(draft)])
    return np.mean(found, axis=0)


@threadpool_limits.wrap(1)
def held_out_r(study, settings, seeds=SEEDS):
    """For each trait, the mean over several splits into folds."""
    return np.mean([reported_r(draft_quiz(study, replace(settings, seed=seed), no_progress)) for seed in seeds], axis=0)


@threadpool_limits.wrap(1)
def on_depicting_pairs(seeds=SEEDS, wrong=0, **design):
    """For each way of scoring 20 pairs and each trait, the mean r of fresh simulated people."""
    fresh = depicting(FRESH_PEOPLE, FRESH_SEED, wrong=wrong, **design)
    samples = [depicting(200, seed, wrong=wrong, **design) for seed in seeds]

    def mean_r(studies, method):
        settings = BuildSettings(20, 2, method=method)
        return np.mean([fresh.r(draft_quiz(study, settings, no_progress).forms[0]) for study in studies], axis=0)

    return {
        "taste, with the key": mean_r([replace(one.study, key=one.key) for one in samples], "taste"),
        "taste, without it": mean_r([one.study for one in samples], "taste"),
        "vGBDT": mean_r([one.study for one in samples], "vgbdt"),
        "keyed sum": fresh.keyed_sum(),
    }


def print_favorites(title, pool, people):
    for curved in (False, True):
        rows = {}
        for name, settings in {"taste": DEFAULT, "vGBDT": VGBDT}.items():
            rows[f"{name}: fresh people"], rows[f"{name}: the report"] = from_favorites(pool, people, curved, settings)
        print_table(f"{people} simulated people, {title}, {curved=}", TRAIT_NAMES, rows)


def main():
    for design in ({}, {"correlation": 0.3}, {"strength": 0.3}, {"wrong": 3}):
        print_table(f"Depicting pairs, 200 simulated people, {design}", TRAIT_NAMES, on_depicting_pairs(**design))
    engine = load_classifier()
    oasis = oasis_study(analyze((path.read_bytes() for path in photos("oasis")), engine))
    quizzes = {"like-any": DEFAULT, "pick-one": BuildSettings(format="pick-one"), "vGBDT": VGBDT}
    print_table("OASIS", oasis.trait_names, {name: held_out_r(oasis, settings) for name, settings in quizzes.items()})
    flickr = analyze((path.read_bytes() for path in photos("flickr")), engine)
    print_favorites("1,000 Flickr photos", flickr, 300)
    print_favorites("30,000 blended pictures", blended_pool(flickr, 30_000), 300)


if __name__ == "__main__":
    main()
