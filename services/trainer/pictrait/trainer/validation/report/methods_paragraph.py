"""A paragraph for a paper's methods section, from the figures of a report. It claims only what the report holds."""

from collections.abc import Iterable

from pictrait.api.quiz.v1 import report_pb2 as pb
from pictrait.trainer.study import plain
from pictrait.trainer.validation.algorithms.statistics import SIGNIFICANCE
from pictrait.trainer.validation.report.phrases import listed, span
from pictrait.trainer.validation.report.provenance import KEY_AS_PRIOR
from pictrait.trainer.validation.report.reviewer_tables import below_accuracy

_TASKS = {
    "pick-one": "chose one of the pictures shown",
    "like-any": "tapped every picture that they liked",
    "rate": "rated one picture on ordered answers",
}
_METHODS = {
    "taste": "a multidimensional item response model of the picture preferences",
    "vgbdt": "view-restricted gradient-boosted decision trees (vGBDT)",
}
_ANSWERS = {
    "replayed": "These people did not take the finished quiz: their answers were derived from their ratings or "
    "earlier answers, which covered {share:.0%} of it.",
    "inferred": "These people did not take the finished quiz: their answers were inferred from their favorites.",
    "unverified": "It could not be checked that these people had no part in building the quiz.",
    "simulated": "The people were simulated, so these figures say nothing about real ones.",
}


def methods_paragraph(report: pb.Report) -> str:
    """Empty if nobody has tested the version."""
    if not report.forms[0].traits:
        return ""
    parts = _quiz(report), _validation(report), _accuracy(report), _reliability(report), _fairness(report)
    return " ".join(sentence for part in (*parts, _record(report)) for sentence in part)


def _quiz(report: pb.Report) -> Iterable[str]:
    length = f"up to {report.length} adaptively chosen" if report.adaptive else report.length
    task = f", in each of which respondents {_TASKS[report.format]}" if report.format in _TASKS else ""
    yield f"The quiz had {length} question{'s' * (report.length != 1)}{task}."
    if method := _METHODS.get(report.method):
        yield f"It drew on a pool of {report.images:,} pictures, and was scored by {method}."
    if report.provenance.settings.get("key") == KEY_AS_PRIOR:
        yield "The author's scoring key served as the model's prior."


def _validation(report: pb.Report) -> Iterable[str]:
    people = f"{report.provenance.people or report.people:,} people"
    if report.folds and not report.analysis_count:
        yield (
            f"Accuracy was estimated on {people} by {report.folds}-fold cross-validation, in which the weights, "
            "the score scaling and any choice of questions were learned without the held-out fold."
        )
    elif report.folds:
        yield f"It was then taken by {people}, and its scores were rescaled by {report.folds}-fold cross-validation."
    else:
        yield f"It was then taken by {people}, whose scores were judged as served."
    if report.evidence == "replayed" and report.answered_as_asked:
        share = "" if report.answered_share == 1 else f" (on average, {report.answered_share:.1%} of them)"
        yield f"These people answered the quiz's own questions{share}, and no separate sample was tested."
    elif report.evidence in _ANSWERS:
        yield _ANSWERS[report.evidence].format(share=report.answered_share)
    if report.sample:
        yield from report.notes
    if report.build_count > 1:
        yield f"This was build {report.build_count} on the study, and no correction was made for the earlier ones."
    if report.analysis_count > 1:
        yield f"This was analysis {report.analysis_count} of the evaluation, with no correction for the earlier ones."


def _accuracy(report: pb.Report) -> Iterable[str]:
    traits = report.forms[0].traits
    figures = [f"{one.r:z.2f} [{one.r_low:z.2f}, {one.r_high:z.2f}] for {plain(one.trait)}" for one in traits]
    yield f"The scores' correlations with the criterion, with 95% intervals, were {listed(figures)}."
    passed = [plain(one.trait) for one in traits if one.validated]
    yield (
        "Squared errors were smaller than those of predicting the mean (one-sided paired t test, Holm-corrected "
        f"p < .05) for {listed(passed) if passed else 'no trait'}."
    )
    if judged := [row for row in report.discriminant.rows if row.HasField("own_trait_p_value")]:
        distinct = [plain(row.trait) for row in judged if row.own_trait_p_value < SIGNIFICANCE]
        yield (
            "The score correlated more strongly with its own trait than with every other (one-sided Williams tests, "
            f"p < .05) for {listed(distinct) if distinct else 'no trait'}."
        )
    for same in report.discriminant.same_scores:
        yield f"The scores for {listed([plain(name) for name in same.traits])} could not be told apart."


def _reliability(report: pb.Report) -> Iterable[str]:
    rows, retest = report.reliability, report.retest
    if marginal := [one.marginal for one in rows if one.HasField("marginal")]:
        yield f"Marginal reliability under the scoring model was {span(marginal)}."
    if doubted := below_accuracy(report):
        yield (
            f"For {listed(list(map(plain, doubted)))} that is below the squared correlation with the criterion, so "
            "the model may understate it, or the two measures may share errors."
        )
    if alphas := [one.alpha.r for one in rows if one.HasField("alpha")]:
        yield f"Cronbach's alpha, over the questions that count for each trait, was {span(alphas)}."
    if parallel := [one.parallel_forms.r for one in rows if one.HasField("parallel_forms")]:
        yield f"The two parallel forms correlated {span(parallel)}."
    if retest.traits:
        yield (
            f"Among {retest.people:,} {'simulated ' * retest.simulated}people who took the quiz again after a median "
            f"of {retest.median_days:.1f} days, the retest correlation was "
            f"{span([one.correlation.r for one in retest.traits])}."
        )


def _fairness(report: pb.Report) -> Iterable[str]:
    tested = [one.statistics.functioning for one in report.questions.items if one.statistics.functioning]
    if not tested:
        return
    covariates = dict.fromkeys(plain(test.covariate) for tests in tested for test in tests)
    flagged = sum(any(test.flagged for test in tests) for tests in tested)
    of_forms = " in the two forms" if len(report.forms) > 1 else ""
    yield (
        f"Differential item functioning by {listed(list(covariates))} was tested by regressing each question on the "
        f"criterion, its square, the group and the interaction; {flagged} of {len(tested)} questions{of_forms} were "
        "flagged (Holm-corrected p < .05 and a gain in R\N{SUPERSCRIPT TWO} of at least .015)."
    )


def _record(report: pb.Report) -> Iterable[str]:
    if report.HasField("provenance"):
        record = report.provenance
        yield (
            f"The analyses were made with Pictrait {record.software_version} (seed {record.seed}, data digest "
            f"{record.data_digest[:12]})."
        )
