"""A build's caveats, in plain words."""

import numpy as np

from pictrait.trainer.builds.algorithms.built_quiz import BuiltForm
from pictrait.trainer.methods.preparation.settings import VGBDT, BuildSettings
from pictrait.trainer.study import Study
from pictrait.trainer.validation.algorithms.examination import WELL_ANSWERED, Examination


def build_notes(study: Study, settings: BuildSettings, forms: list[BuiltForm], exam: Examination) -> list[str]:
    answered = exam.answered_share
    form, asked, people, notes = forms[0], settings.questions_for(study), study.with_preferences(), []
    if form.length < asked:
        notes.append(
            f"The quiz has {form.length} of the {asked} questions asked for: there are no more groups of related "
            "pictures that people's preferences tell apart. Add pictures or preferences, or restyle the pictures."
        )
    unasked = [name for name in study.trait_names if all(question.trait != name for question in form.questions)]
    if settings.method == VGBDT and unasked:
        notes.append(f"No question measures {', '.join(unasked)}.")
    if len(forms) == 1 and not settings.adaptive:
        why = "the pool has too few related pictures, or too few telling ones, for two"
        if {picture for pin in settings.pinned for picture in pin} == set(range(len(study.pool))):
            why = "every picture has a fixed place in form A"
        notes.append(f"There is no form B: {why}.")
    if settings.adaptive:
        notes.append(_stopping(form.length, settings.precision, exam))
    if not people.all():
        notes.append(f"{np.count_nonzero(~people)} of the {len(people)} people have no preferences and were left out.")
    if answered < WELL_ANSWERED:
        notes.append(
            f"People's preferences could answer {answered:.0%} of the quiz. Validation counted the rest as skipped, "
            "so it may understate how well complete answers do. Scores are scaled for complete answers."
        )
    if settings.learned_pins:
        notes.append(
            f"Pinned questions that an earlier build chose: {len(settings.learned_pins)}. That choice saw everyone, so "
            "validation chose others in their place, and its figures are those of a quiz without these pins."
        )
    if settings.norms_by and not form.scorer.group_norms:
        notes.append(f"No group by {settings.norms_by} is large enough for norms of its own.")
    return notes


def _stopping(length: int, precision: float | None, exam: Examination) -> str:
    if precision is None:
        return f"The quiz is adaptive and never stops early: everyone is asked {length} questions."
    lengths = exam.lengths
    note = (
        f"The quiz is adaptive. It stops once {100 * precision:g}% of what taste can tell is known, or after {length} "
        f"questions. Held-out people were asked a median of {np.median(lengths):g}, and from {lengths.min():g} to "
        f"{lengths.max():g}."
    )
    if exam.answered_share < 1:
        note += " They were asked only about pictures that they had judged, so live attempts may differ."
    return note
