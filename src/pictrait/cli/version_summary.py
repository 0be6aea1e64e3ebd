"""A quiz version's questions and validity, for people or as JSON."""

import math
from typing import Any, Literal

from pictrait.api.quiz.v1 import content_pb2, report_pb2
from pictrait.api.quiz.v1.quizzes_pb2 import Version
from pictrait.cli.output import as_dict, say, show_table

_YARDSTICKS: dict[Literal["vgbdt", "taps", "beyond_taps", "beyond_covariates"], str] = {
    "vgbdt": "vGBDT",
    "taps": "taps alone",
    "beyond_taps": "taps taken out",
    "beyond_covariates": "covariates taken out",
}


def version_record(version: Version) -> dict[str, Any]:
    """The first form's questions and traits stand at the top; any other form is under `other_forms`."""
    content = version.content
    validity = {form.form: form.traits for form in content.report.forms}
    first, *others = (
        {
            "form": form.id,
            "questions": list(map(_question_record, form.questions)),
            "traits": {trait.trait: as_dict(trait) for trait in validity.get(form.id, ())},
        }
        for form in content.forms
    )
    report = as_dict(content.report)
    del report["forms"]
    # The report's own `questions` would hide the form's.
    report["question_details"] = report.pop("questions", {}).get("items", [])
    return {
        "quiz": version.quiz,
        "version": version.number,
        "title": content.title,
        **first,
        **report,
        "other_forms": others,
    }


def show_version(version: Version) -> None:
    content, report = version.content, version.content.report
    questions = content.forms[0].questions
    forms = " and ".join(form.id for form in content.forms)
    if content.rotate_forms and len(content.forms) > 2:
        forms = f"{content.forms[0].id} to {content.forms[-1].id}"
    length = f"{'up to ' * report.adaptive}{report.length or len(questions)}"
    say(
        f"Quiz {version.quiz}, version {version.number}: {length} questions of {len(questions[-1].options)} "
        f"options ({questions[0].format}), form{'s' * (len(content.forms) > 1)} {forms}."
    )
    if content.questionnaires and report.forms:
        # The report that an evaluation holds is its source's.
        say(f"\nThis is an evaluation. For its own figures, analyze it and run `pictrait quiz report {version.quiz}`.")
        return
    if report.verdict:
        say("\n" + "\n".join(report.verdict))
    for form in report.forms:
        say(f"\nForm {form.form} on held-out people ({f'{report.folds} folds, ' * bool(report.folds)}95% intervals):")
        show_table(("trait", "r", "RMSE", "guessing the mean", "validated"), map(_validity_row, form.traits))
    _show_yardsticks(report)
    if report.evidence:
        say(f"\nEvidence: {report.evidence}.")
    if report.build_count > 1:
        say(f"The study has been built {report.build_count} times. Choosing the best of several builds flatters it.")
    if report.analysis_count > 1:
        say(f"The evaluation has been analyzed {report.analysis_count} times. Stopping at a good result flatters it.")
    for note in report.notes:
        say(note)


def _show_yardsticks(report: report_pb2.Report) -> None:
    fields = [field for field in _YARDSTICKS if any(detail.HasField(field) for detail in report.details)]
    if fields:
        say("\nFor comparison, r on the same people:")
        rows = [
            (detail.trait, *(f"{getattr(detail, field).r:.2f}" if detail.HasField(field) else "" for field in fields))
            for detail in report.details
        ]
        show_table(("trait", *(_YARDSTICKS[field] for field in fields)), rows)


def _question_record(question: content_pb2.FormQuestion) -> dict[str, Any]:
    return {
        "id": question.id,
        "format": question.format,
        "concept": question.concept,
        "concept_id": question.concept_id,
        "trait": question.trait,
        "options": [option.image or option.text for option in question.options],
        "picture": question.picture.image,
        "text": question.text,
        "option_ids": [option.id for option in question.options],
    }


def _validity_row(trait: report_pb2.TraitValidity) -> tuple[str, ...]:
    # At least two significant digits, however small the trait's scale.
    places = max(2, 1 - math.floor(math.log10(trait.baseline_rmse or 1)))
    return (
        trait.trait,
        f"{trait.r:.2f} ({trait.r_low:.2f} to {trait.r_high:.2f})",
        f"{trait.rmse:.{places}f} ({trait.rmse_low:.{places}f} to {trait.rmse_high:.{places}f})",
        f"{trait.baseline_rmse:.{places}f}",
        "yes" if trait.validated else "no",
    )
