"""What a study must have before a quiz can be built from it, and what to tell its owner when it does not."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.errors import InvalidInputError, PreconditionError
from pictrait.trainer.methods.preparation.concepts import MIN_SUPPORT_PEOPLE, least_support
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.study import Study

MIN_PEOPLE = 30


def check_study(study: Study, people: NDArray[np.bool_], options: int) -> None:
    """Name everything that the study lacks. people: who has at least one preference."""
    lacks = []
    if len(study.pool) < options:
        lacks.append(f"It has {len(study.pool)} pictures, and one question needs {options}. Add pictures.")
    if not study.trait_names:
        lacks.append("It has no trait. Add a numeric column to its table of people.")
    if len(people) < MIN_PEOPLE:
        lacks.append(f"It has {len(people)} people, and validation needs at least {MIN_PEOPLE}. Add people.")
    elif people.sum() < MIN_PEOPLE:
        lacks.append(
            f"Only {people.sum()} of its {len(people)} people have any preferences, and validation needs at least "
            f"{MIN_PEOPLE}. Add favorites or ratings for the others."
        )
    elif unusable := list(filter(None, map(trait_lack, study.trait_names, study.traits[people].T))):
        lacks += [*unusable, "Add values that differ between people."]
    if lacks:
        raise _refusal(" ".join(lacks))


def with_usable_traits(study: Study) -> tuple[Study, list[str]]:
    """The study without the traits that cannot be validated, and a note on each. If none can be, it stays whole."""
    lacks = list(map(trait_lack, study.trait_names, study.traits[study.with_preferences()].T))
    usable = [trait for trait, lack in enumerate(lacks) if not lack]
    if not usable:
        return study, []
    kept = replace(study, trait_names=tuple(study.trait_names[one] for one in usable), traits=study.traits[:, usable])
    return kept, [f"{lack} It was left out." for lack in lacks if lack]


def check_settings(study: Study, settings: BuildSettings) -> None:
    if settings.is_rate and len(np.unique(PreferenceTables(study).ratings.value)) < 2:
        raise _refusal(
            "The format rate needs ratings that differ, and the study has none. Import it with ratings, calibrate it "
            "in that format, or choose another."
        )
    if settings.norms_by and settings.norms_by not in study.covariates:
        way_out = f"Choose {', '.join(study.covariates)}." if study.covariates else "Import the study with covariates."
        raise InvalidInputError(f'The study has no covariate "{settings.norms_by[:80]}" to give norms by. {way_out}')
    for pictures in (settings.excluded_pictures, *settings.pinned):
        if strays := [picture for picture in pictures if not 0 <= picture < len(study.pool)]:
            raise InvalidInputError(f"The study has no picture {strays[0]}. Use 0 to {len(study.pool) - 1}.")


def too_few_preferences(n_people: int, options: int) -> PreconditionError:
    return _refusal(
        f"A question needs {options} related pictures among which at least {least_support(n_people)} people have "
        "preferences, and no concept or cluster has that. Add preferences, or pictures of the same subjects."
    )


def too_few_ratings() -> PreconditionError:
    return _refusal(f"No picture that may be shown has {MIN_SUPPORT_PEOPLE} ratings. Add ratings.")


def no_question(options: int) -> PreconditionError:
    return _refusal(
        f"No concept or cluster has {options} pictures that look different and that divide its people's preferences. "
        "Add more varied pictures, or preferences that differ between people."
    )


def trait_lack(name: str, values: NDArray[np.float64]) -> str | None:
    known = values[~np.isnan(values)]
    if len(known) < MIN_PEOPLE:
        return (
            f'Only {len(known)} people with preferences have a value for "{name}", and validation needs at least '
            f"{MIN_PEOPLE}."
        )
    if np.ptp(known) == 0:
        return f'The trait "{name}" has no variance: everyone has {known[0]:g}.'
    return None


def _refusal(reason: str) -> PreconditionError:
    return PreconditionError(f"No quiz can be built from this study. {reason}")
