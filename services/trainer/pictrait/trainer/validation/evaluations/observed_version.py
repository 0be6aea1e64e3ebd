"""A version again, with a report and validated traits that rest on people who really took it."""

from dataclasses import asdict

import numpy as np

from pictrait.api.quiz.v1.content_pb2 import Form, QuizContent
from pictrait.api.quiz.v1.report_pb2 import Correlation, Discriminant, FormReport, Range, TraitReport, TraitValidity
from pictrait.api.trainer.v1.evaluation_pb2 import Evaluation
from pictrait.scoring.items import Floats
from pictrait.trainer.validation.algorithms.crossvalidation import FOLDS, assign_folds
from pictrait.trainer.validation.algorithms.discriminant import discriminant_matrix
from pictrait.trainer.validation.algorithms.statistics import holm_corrected, measure_validity
from pictrait.trainer.validation.algorithms.taps import tap_figures, usual_range
from pictrait.trainer.validation.evaluations.refitted_scorer import recalibrate
from pictrait.trainer.validation.report.verdict import verdict
from pictrait.trainer.validation.study_people import recalibrated_on


def observed_content(
    source: QuizContent, evaluation: Evaluation, raw: Floats, scores: Floats, truth: Floats, taps: Floats
) -> QuizContent:
    """raw, scores: (n_people, n_evaluated_forms, n_traits). truth: (n_people, n_traits), NaN for a trait not asked.

    taps: (n_people,), the share of the first form's pictures that each tapped; NaN unless it is like-any.
    """
    result, names = evaluation.result, tuple(trait.name for trait in source.traits)
    content = QuizContent(
        title=source.title, consent=source.consent, traits=source.traits, forms=source.forms[: len(evaluation.forms)]
    )
    content.report.CopyFrom(source.report)
    report = content.report
    # These describe the study's people, not the evaluation's.
    for field in (
        "forms",
        "verdict",
        "details",
        "notes",
        "covariates",
        "tap_rates",
        "vgbdt_length",
        "answered_as_asked",
    ):
        report.ClearField(field)
    report.evidence, report.people, report.answered_share = result.evidence, len(truth), 1
    report.analysis_count = result.analysis_count
    report.recalibrated_on[:] = recalibrated_on(source.report) + [evaluation.name] * result.recalibrated
    if result.recalibrated:
        # Respondents are now compared with the evaluation's people.
        report.ClearField("sample")
        _rename_scales(content, evaluation)
    report.folds = FOLDS if result.recalibrated else 0
    for place, form in enumerate(content.forms):
        # Only the version that was evaluated calibrates a study with these.
        form.ClearField("follow_up")
        if result.recalibrated:
            scorer, measured = recalibrate(form, names, raw[:, place], truth)
            form.scorer.CopyFrom(scorer)
        else:
            measured = validate_as_served(form, names, scores[:, place], truth)
        for trait, gate in zip(form.scorer.traits, content.forms[0].scorer.traits, strict=True):
            trait.validated &= gate.validated
        for validity in measured.traits:
            validity.validated = form.scorer.traits[names.index(validity.trait)].validated
        report.forms.append(measured)
    judged = raw if result.recalibrated else scores
    report.discriminant.CopyFrom(_discriminant(names, report.forms[0], judged[:, 0], truth))
    if usual := usual_range(taps):
        report.tap_rates.CopyFrom(Range(low=usual[0], high=usual[1]))
        for validity in report.forms[0].traits:
            column = names.index(validity.trait)
            report.details.append(_tap_details(validity.trait, truth[:, column], raw[:, 0, column], taps))
    report.verdict.extend([*verdict(report), *_missed_levels(evaluation, report.forms[0])])
    report.notes.extend([*result.notes, *_notes(source, evaluation)])
    rescale_weights(source, content)
    return content


def validate_as_served(form: Form, names: tuple[str, ...], scores: Floats, truth: Floats) -> FormReport:
    """Judges the scores as they were served, and sets the form's `validated` by that."""
    # Their own mean, which no constant can beat. The mean of the others would lose to a lucky constant.
    means = np.broadcast_to(truth.mean(axis=0), truth.shape)
    validity = holm_corrected(
        [
            measure_validity(name, truth[:, trait], scores[:, trait], scores[:, trait], means[:, trait])
            for trait, name in enumerate(names)
            if np.isfinite(truth[0, trait])
        ]
    )
    passed = {trait.trait for trait in validity if trait.validated}
    for name, scorer in zip(names, form.scorer.traits, strict=True):
        scorer.validated = name in passed
    return FormReport(form=form.id, traits=[TraitValidity(**vars(trait)) for trait in validity])


def rescale_weights(source: QuizContent, content: QuizContent) -> None:
    """A report's weights are in each trait's own units, so they change with the slope of its line."""
    report, factors, unknown = content.report, {}, set()
    for forms in zip(source.forms, content.forms, strict=False):
        old, new = (np.array([trait.calibration.slope for trait in form.scorer.traits]) for form in forms)
        factors[forms[1].id] = np.divide(new, old, out=np.zeros(len(old)), where=old > 0)
        unknown |= {source.traits[int(trait)].name for trait in np.flatnonzero((old == 0) & (new > 0))}
    del report.questions.items[:]
    report.questions.items.extend(one for one in source.report.questions.items if one.form in factors)
    for question in report.questions.items:
        for option in question.options:
            option.weights[:] = np.multiply(option.weights, factors[question.form])
    if unknown:
        names = ", ".join(sorted(unknown))
        report.notes.append(f"The pictures' weights on {names} show as 0 here, though they now move the score.")


def _rename_scales(content: QuizContent, evaluation: Evaluation) -> None:
    """Recalibrated scores estimate the questionnaire's, mapped to the trait's own range."""
    for ends in evaluation.traits:
        for trait in content.traits:
            if trait.name == ends.name and trait.scale:
                trait.scale = f"{evaluation.questionnaires[0]}, rescaled to {ends.lowest:g} to {ends.highest:g}"


def _discriminant(names: tuple[str, ...], measured: FormReport, scores: Floats, truth: Floats) -> Discriminant:
    """Of the traits that the questionnaire measures."""
    tested = {trait.trait: trait.validated for trait in measured.traits}
    columns = [names.index(name) for name in tested]
    matrix = discriminant_matrix(list(tested), list(tested.values()), scores[:, columns], truth[:, columns])
    return Discriminant(**asdict(matrix))


def _tap_details(name: str, truth: Floats, raw: Floats, taps: Floats) -> TraitReport:
    alone, beyond = tap_figures(name, truth, raw, assign_folds(np.ones(len(truth), bool), 0), taps)
    return TraitReport(
        trait=name,
        mean=truth.mean(),
        sd=truth.std(ddof=1),
        binary=len(np.unique(truth)) == 2,
        taps=TraitValidity(**vars(alone)),
        beyond_taps=Correlation(**vars(beyond)),
    )


def _missed_levels(evaluation: Evaluation, measured: FormReport) -> list[str]:
    shifted = [trait.trait for trait in measured.traits if trait.r_low > 0 and trait.rmse > trait.baseline_rmse]
    if not shifted or evaluation.result.recalibrated:
        return []
    return [f"Scores on {', '.join(shifted)} rise with the trait but miss its level. Try recalibrating."]


def _notes(source: QuizContent, evaluation: Evaluation) -> list[str]:
    fitted = "fitted again to these people" if evaluation.result.recalibrated else "unchanged"
    notes = [
        f"This is version {evaluation.version}, tested in {evaluation.name} against {evaluation.questionnaires[0]}. "
        f"Its scores, intervals and norms are {fitted}. That version's report has the figures from the study."
    ]
    if evaluation.result.evidence == "simulated":
        notes.append("Simulated people built or took this quiz, so it shows nothing about real ones.")
    asked = {trait.name for trait in evaluation.traits}
    if others := [trait.name for trait in source.traits if trait.name not in asked]:
        notes.append(f"The questionnaire does not measure {', '.join(others)}, so this version does not validate them.")
    if untested := [form.id for form in source.forms[len(evaluation.forms) :]]:
        notes.append(f"Form {', '.join(untested)} was not evaluated, so this version leaves it out.")
    return notes
