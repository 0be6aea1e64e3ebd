"""`rate` questions beside `like-any` ones on OASIS, at equal answering time."""

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.validity import analyze, load_classifier, oasis_study, photos
from pictrait.runtime.progress import no_progress
from pictrait.scoring.formats import LIKE_ANY, RATE
from pictrait.trainer.building import BuildSettings
from pictrait.trainer.collecting.algorithms.sizing import question_seconds
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.validation.algorithms.crossvalidation import OUTER, validate_form
from pictrait.trainer.validation.algorithms.examination import cross_validation_of

RATE_QUESTIONS = 25
SPLITS = 3


def held_out_r(study, question_format, questions):
    """For each trait, the mean over SPLITS splits into folds."""
    found = []
    for seed in range(SPLITS):
        settings = BuildSettings(questions=questions, format=question_format.name, seed=seed)
        with threadpool_limits(1):
            draft = draft_quiz(study, settings, no_progress)
            validation = cross_validation_of(draft)
            (trials,) = validation.run(OUTER, 1, no_progress)
        results = validate_form(
            study.trait_names, study.traits, validation.folds, trials, draft.forms[0].scorer.intercepts
        )
        found.append([result.validity.r for result in results])
    return np.mean(found, axis=0)


def main():
    study = oasis_study(analyze((path.read_bytes() for path in photos("oasis")), load_classifier()))
    rate_seconds, like_seconds = question_seconds(RATE, 1), question_seconds(LIKE_ANY, BuildSettings().options)
    print(f"Assumed: {rate_seconds:g} s for a rate question and {like_seconds:g} s for a like-any one")
    print(*study.trait_names, "mean")
    in_equal_time = round(RATE_QUESTIONS * rate_seconds / like_seconds)
    for question_format, questions in ((RATE, RATE_QUESTIONS), (LIKE_ANY, in_equal_time)):
        r = held_out_r(study, question_format, questions)
        print(f"{questions} {question_format.name}:", *(f"{one:.2f}" for one in r), f"{r.mean():.3f}", flush=True)


if __name__ == "__main__":
    main()
