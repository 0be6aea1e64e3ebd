"""Keeps a study's own people out of its quizzes' evaluations, even once the study and their ids are gone."""

from pictrait.trainer.studies.quiz_client import finished_attempts, same_version
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.validation.evaluations.store import EvaluationStore
from pictrait.trainer.validation.study_people import study_people


def mark_returning_people(bench: Workbench, study: str) -> None:
    """Call this before the study is deleted. It keeps the ids of attempts, and none of participants."""
    store = EvaluationStore(bench.database)
    for evaluation in store.all():
        with bench.connect("quiz") as quiz_service:
            source = same_version(quiz_service, evaluation.quiz, evaluation.version, evaluation.version_time)
            if source is None or source.content.report.study != study:
                continue
            if asked := same_version(quiz_service, evaluation.name, 1, evaluation.create_time):
                known = study_people(bench, quiz_service, study)
                attempts = finished_attempts(quiz_service, asked)
                store.mark_returning({one.id for one in attempts if one.participant_id in known})
