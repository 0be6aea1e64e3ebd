"""Sends the people behind a report to the quiz service, which erases each one's row with their attempt."""

from collections.abc import Sequence

import numpy as np

from pictrait.api.quiz.v1 import held_out_pb2 as pb
from pictrait.api.quiz.v1.held_out_pb2_grpc import HeldOutServiceStub
from pictrait.api.quiz.v1.quizzes_pb2 import Version
from pictrait.api.quiz.v1.report_pb2 import Provenance
from pictrait.runtime.channels import Connection, domain_errors
from pictrait.trainer.studies.tables import PersonId
from pictrait.trainer.validation.algorithms.tested_people import TestedPeople

_CELLS_AT_ONCE = 20_000


def save_held_out(
    quiz_service: Connection,
    version: Version,
    record: Provenance,
    people: TestedPeople,
    ids: Sequence[PersonId],
    study: str = "",
) -> None:
    """record: of this run. ids: of each of the people. study: the one that they belong to, if any."""
    # A job that runs again gets the version of its first run, which may have had other people.
    if version.content.report.provenance != record:
        return
    tested = np.flatnonzero(people.folds >= 0).tolist()
    at_once = _CELLS_AT_ONCE // (people.truth.shape[1] * (len(people.raw) + 2) + len(people.covariates)) + 1
    for start in range(0, len(tested), at_once):
        request = pb.SaveHeldOutRequest(quiz=version.quiz, version=version.number, study=study, first_row=start)
        request.people.extend(_row(people, person, ids[person]) for person in tested[start : start + at_once])
        with domain_errors():
            quiz_service.stub(HeldOutServiceStub).SaveHeldOut(request)


def _row(people: TestedPeople, person: int, who: PersonId) -> pb.HeldOutPerson:
    return pb.HeldOutPerson(
        person=who.name,
        attempt=who.attempt,
        fold=int(people.folds[person]) + 1,
        raw=[value for of_form in people.raw for value in of_form[person].tolist()],
        scores=people.scores[person].tolist(),
        truth=people.truth[person].tolist(),
        covariates=[_cell(values[person]) for values in people.covariates.values()],
    )


def _cell(value: str | float) -> pb.HeldOutCell:
    return pb.HeldOutCell(text=value) if isinstance(value, str) else pb.HeldOutCell(number=value)
