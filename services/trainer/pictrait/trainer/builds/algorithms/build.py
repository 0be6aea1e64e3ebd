"""From a study to a quiz, with an honest account of how well it works."""

import numpy as np
from threadpoolctl import threadpool_limits

from pictrait.runtime.progress import Progress, no_progress, part_of
from pictrait.scoring.scorer import Scorer
from pictrait.trainer.builds.algorithms.built_quiz import BuiltForm, BuiltQuestion, BuiltQuiz
from pictrait.trainer.builds.algorithms.explanations import explain
from pictrait.trainer.builds.algorithms.notes import build_notes
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.forms import NO_CONCEPT, NO_TRAIT, Form
from pictrait.trainer.methods.preparation.settings import TASTE, BuildSettings
from pictrait.trainer.study import Study
from pictrait.trainer.validation.algorithms.crossvalidation import FOLDS
from pictrait.trainer.validation.algorithms.discriminant import discriminant_matrix
from pictrait.trainer.validation.algorithms.examination import examine, papers_method
from pictrait.trainer.validation.algorithms.groups import group_norms
from pictrait.trainer.validation.algorithms.score_lines import ValidatedLine
from pictrait.trainer.validation.algorithms.tested_people import people_of_build
from pictrait.trainer.validation.algorithms.trait_reports import trait_report

FORM_IDS = "AB"


def build_quiz(study: Study, settings: BuildSettings, progress: Progress = no_progress) -> BuiltQuiz:
    """Design a quiz on all of a study's people, then validate it by designing it again without some of them."""
    # The folds are the parallel work; one thread inside each also keeps every sum in one order.
    with threadpool_limits(1):
        draft = draft_quiz(study, settings, part_of(progress, 0, 0.2))
        is_compared = settings.method == TASTE
        exam = examine(draft, part_of(progress, 0.2, 0.8 if is_compared else 1))
        vgbdt, vgbdt_length = papers_method(draft, part_of(progress, 0.8, 1)) if is_compared else ([], 0)
        progress(1, "Writing the report")
        forms = [
            _deliver(*each, draft.catalog, settings) for each in zip(FORM_IDS, exam.forms, exam.results, strict=False)
        ]
        tested = exam.held_out.folds >= 0
        return BuiltQuiz(
            forms=forms,
            method=settings.method,
            format=settings.format_for(study).name,
            evidence=exam.evidence,
            notes=build_notes(study, settings, forms, exam),
            folds=FOLDS,
            candidate_concepts=draft.candidates,
            answered_share=exam.answered_share,
            answered_as_asked=_answered_as_asked(study, forms[0]),
            details=[
                trait_report(study, trait, exam.held_out, result, vgbdt[trait] if vgbdt else None)
                for trait, result in enumerate(exam.results[0])
            ],
            covariates=list(study.covariates),
            tap_rates=exam.tap_rates,
            vgbdt_length=vgbdt_length,
            tested=people_of_build(draft, exam),
            discriminant=discriminant_matrix(
                study.trait_names, forms[0].scorer.validated, exam.held_out.forms[0][tested], study.traits[tested]
            ),
        )


def _answered_as_asked(study: Study, form: BuiltForm) -> bool:
    """Whether all that is known of the form's pictures comes from answers to the form's own questions."""
    sizes = np.diff(form.scorer.model.option_starts).tolist()
    own = {(form.format, frozenset(one.pictures), size) for one, size in zip(form.questions, sizes, strict=True)}
    pictures = {picture for question in form.questions for picture in question.pictures}
    asked = {(name, frozenset(shown), len(shown)) for name, shown in study.choices.asked if pictures & set(shown)}
    return asked == own and not len(study.image)


def _deliver(
    form_id: str, form: Form, results: list[ValidatedLine], catalog: Catalog, settings: BuildSettings
) -> BuiltForm:
    study, ratings = catalog.study, catalog.tables.ratings.value
    questions = [
        BuiltQuestion(
            "" if question.concept == NO_CONCEPT else catalog.concepts[question.concept].id,
            "" if question.trait == NO_TRAIT else study.trait_names[question.trait],
            question.pictures,
        )
        for question in form.questions
    ]
    scorer = Scorer(
        form.scorer,
        [result.line for result in results],
        [result.validity.validated for result in results],
        form.order,
        catalog.tables.like_from,
        settings.norms_by or "",
        group_norms(study, settings.norms_by, results) if settings.norms_by else {},
        (float(ratings.min()), float(ratings.max())) if len(ratings) else (),
        tuple(catalog.rating_cuts.tolist()),
    )
    return BuiltForm(
        form_id,
        settings.format_for(study).name,
        questions,
        scorer,
        [result.validity for result in results],
        explain(study, questions, scorer),
    )
