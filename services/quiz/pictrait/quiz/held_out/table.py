"""The held-out layout: a row for each person behind a report."""

from collections.abc import Iterable, Iterator

from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.api.quiz.v1.held_out_pb2 import HeldOutPerson
from pictrait.quiz.notices import IN_EXPORTS
from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.writing import distinct_titles, more_csv, write_csv


def check_row(content: QuizContent, person: HeldOutPerson, position: int) -> None:
    traits, report = len(content.traits), content.report
    needed = traits * len(report.forms), traits, traits, len(report.covariates)
    if not report.forms or needed != tuple(map(len, (person.raw, person.scores, person.truth, person.covariates))):
        raise InvalidInputError(
            f"Row {position} does not fit the version's report. Give {needed[0]} raw scores, {traits} scores, "
            f"{traits} true values and {needed[3]} covariates."
        )


def held_out_file(content: QuizContent, batches: Iterable[list[HeldOutPerson]]) -> Iterator[bytes]:
    report, names = content.report, [trait.name for trait in content.traits]
    tested = {trait.trait: int(trait.validated) for trait in report.forms[0].traits}
    columns = [column for column, name in enumerate(names) if name in tested]
    endings = ["raw", "score", "true", "validated", *(f"raw_{form.form}" for form in report.forms[1:])]
    of_traits = [f"{names[column]}_{ending}" for column in columns for ending in endings]
    header = ["person", "attempt", "fold", "evidence", "notice", *of_traits, *report.covariates]
    notice = IN_EXPORTS.get(report.evidence)

    def row(person: HeldOutPerson) -> list[object]:
        # Scores that were judged as served had no folds.
        fold = person.fold if report.folds else None
        cells: list[object] = [person.person or person.attempt, person.attempt, fold, report.evidence, notice]
        for column in columns:
            raw, *other_forms = person.raw[column :: len(names)]
            cells += [raw, person.scores[column], person.truth[column], tested[names[column]], *other_forms]
        return cells + [cell.number if cell.HasField("number") else cell.text for cell in person.covariates]

    yield write_csv(distinct_titles(header), [])
    for people in batches:
        yield more_csv(map(row, people))
