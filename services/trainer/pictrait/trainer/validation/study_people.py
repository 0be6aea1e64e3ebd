"""Who a study's quizzes may have learned from, so that they are never taken for new people."""

from dataclasses import dataclass

from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import NotFoundError
from pictrait.trainer.studies.quiz_client import finished_attempts, same_version
from pictrait.trainer.studies.workbench import Workbench


@dataclass(frozen=True)
class StudyPeople:
    """ids: casefolded. anonymous: real people who finished a calibration without one. is_lost: the study is gone."""

    ids: frozenset[str] = frozenset()
    anonymous: int = 0
    is_lost: bool = False

    def __contains__(self, person: str) -> bool:
        return person.casefold() in self.ids

    def doubts(self) -> list[str]:
        """Why someone with an unknown id may still be one of these people."""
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
