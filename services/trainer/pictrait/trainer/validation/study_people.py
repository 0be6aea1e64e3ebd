"""Who a study's quizzes may have learned from, so that they are never taken for new people."""

from dataclasses import dataclass, replace

from pictrait.api.quiz.v1.quizzes_pb2 import Version
from pictrait.api.quiz.v1.report_pb2 import Report
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import NotFoundError
from pictrait.trainer.studies.quiz_client import finished_attempts, same_version
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.validation.evaluations.store import EvaluationStore


@dataclass(frozen=True)
class StudyPeople:
    """ids: casefolded. anonymous: real people who finished a calibration without one. is_lost: the study is gone.

    other_doubts: about the people of the evaluations that a version was recalibrated on.
    """

    ids: frozenset[str] = frozenset()
    anonymous: int = 0
    is_lost: bool = False
    other_doubts: tuple[str, ...] = ()

    def __contains__(self, person: str) -> bool:
        return person.casefold() in self.ids

    def doubts(self) -> list[str]:
        """Why someone with an unknown id may still be one of these people."""
        return [*self._study_doubts(), *self.other_doubts]

    def _study_doubts(self) -> list[str]:
        if self.is_lost:
            return ["The quiz's study is not here, so these people could not all be checked for being new."]
        if self.anonymous:
            return [
                f"People in the quiz's study who gave no participant id: {self.anonymous:,}. Any of them who came "
                "back would pass for new."
            ]
        return []


def study_people(bench: Workbench, quiz_service: Connection, study: str) -> StudyPeople:
    """study: "" for a ready-made deck, whose people were found elsewhere."""
    try:
        calibrations = bench.studies.summary(study).calibrations
    except NotFoundError:
        return StudyPeople(is_lost=bool(study))
    ids, anonymous = bench.studies.people_ids(study), 0
    for one in calibrations:
        if version := same_version(quiz_service, one.quiz, one.version, one.create_time):
            given = [attempt.participant_id for attempt in finished_attempts(quiz_service, version)]
            ids.update(filter(None, given))
            anonymous += 0 if one.simulated else given.count("")
    return StudyPeople(frozenset(one.casefold() for one in ids), anonymous)


def people_behind(bench: Workbench, quiz_service: Connection, version: Version) -> StudyPeople:
    """Those of the version's study, and of every evaluation that it was recalibrated on."""
    known = study_people(bench, quiz_service, version.content.report.study)
    ids, doubts = set(known.ids), []
    for name in recalibrated_on(version.content.report):
        asked = _evaluation_before(bench, quiz_service, name, version)
        if asked is None:
            doubts.append("The quiz was recalibrated on people who cannot be found, and who would pass for new.")
            continue
        given = [attempt.participant_id.casefold() for attempt in finished_attempts(quiz_service, asked)]
        ids.update(filter(None, given))
        if anonymous := given.count(""):
            doubts.append(
                f"People in {name}, which the quiz was recalibrated on, who gave no participant id: {anonymous:,}. "
                "Any of them who came back would pass for new."
            )
    return replace(known, ids=frozenset(ids), other_doubts=tuple(dict.fromkeys(doubts)))


def recalibrated_on(report: Report) -> list[str]:
    """The evaluations' names. Older versions did not record theirs, for which "" stands."""
    is_recalibrated = bool(report.analysis_count and report.folds)
    return list(report.recalibrated_on) or [""] * is_recalibrated


def _evaluation_before(bench: Workbench, quiz_service: Connection, name: str, version: Version) -> Version | None:
    """None if it has been deleted, even where a later evaluation has taken its name."""
    try:
        evaluation = EvaluationStore(bench.database).evaluation(name)
    except NotFoundError:
        return None
    is_earlier = evaluation.create_time.ToMicroseconds() < version.create_time.ToMicroseconds()
    if evaluation.quiz != version.quiz or not is_earlier:
        return None
    return same_version(quiz_service, name, 1, evaluation.create_time)
