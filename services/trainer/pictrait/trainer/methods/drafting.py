"""A quiz as it is designed on all of a study's people, before anything is known of how well it works."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.progress import Progress, part_of
from pictrait.trainer.methods.graded.method import GradedMethod
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.forms import Form, Method
from pictrait.trainer.methods.preparation.imported_answers import favorites_as_picks
from pictrait.trainer.methods.preparation.requirements import (
    check_settings,
    check_study,
    no_question,
    too_few_preferences,
    too_few_ratings,
)
from pictrait.trainer.methods.preparation.settings import TASTE, BuildSettings
from pictrait.trainer.methods.taste.method import TasteMethod
from pictrait.trainer.methods.vgbdt.candidates import candidates_in
from pictrait.trainer.methods.vgbdt.method import BoostedMethod
from pictrait.trainer.study import Study


@dataclass(frozen=True)
class Draft:
    """candidates: how many concepts it could choose among."""

    settings: BuildSettings
    catalog: Catalog
    method: Method
    candidates: int
    forms: list[Form]


def draft_quiz(study: Study, settings: BuildSettings, progress: Progress) -> Draft:
    people = study.with_preferences()
    check_study(study, people, settings.pictures_per_question)
    check_settings(study, settings)
    progress(0, "Finding concepts")
    study = favorites_as_picks(study)
    catalog = Catalog(study, settings.possible_questions(study), settings.pictures_per_question, settings)
    if settings.is_rate:
        progress(0.25, "Learning from the ratings")
        graded = GradedMethod(catalog, settings)
        forms = _forms(graded, catalog, people, part_of(progress, 0.5, 1))
        return Draft(settings, catalog, graded, len(catalog.concepts), forms)
    candidates = catalog.supported(people) if settings.method == TASTE else candidates_in(catalog, people)
    if not len(candidates) and not settings.pinned:
        raise too_few_preferences(int(people.sum()), settings.options)
    progress(0.25, "Learning from the preferences")
    method: Method = (
        TasteMethod(catalog, settings) if settings.method == TASTE else BoostedMethod(catalog, settings.seed)
    )
    forms = _forms(method, catalog, people, part_of(progress, 0.5, 1))
    return Draft(settings, catalog, method, len(candidates), forms)


def _forms(method: Method, catalog: Catalog, people: NDArray[np.bool_], progress: Progress) -> list[Form]:
    """Two forms if both can have every question, else one."""
    if len(catalog.study.pool) >= 2 * catalog.questions * catalog.options and method.allows_two_forms():
        forms = method.design(people, 2, part_of(progress, 0, 0.5))
        if all(len(form.questions) == catalog.questions for form in forms):
            return forms
    forms = method.design(people, 1, part_of(progress, 0.5, 1))
    if not forms[0].questions:
        raise too_few_ratings() if isinstance(method, GradedMethod) else no_question(catalog.options)
    return forms
