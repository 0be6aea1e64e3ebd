"""Deletes a study, and closes the links that collect its people."""

from pictrait.trainer.studies.held_out_deletion import deleting_held_out
from pictrait.trainer.studies.quiz_client import retire, same_version
from pictrait.trainer.studies.workbench import Workbench


def delete_study(bench: Workbench, name: str) -> None:
    # The links go first: if the quiz service is away, the study is still there for another try.
    for calibration in bench.studies.summary(name).calibrations:
        # A deck or an authored quiz gives its respondents a result of their own, so its link stays open.
        if calibration.deck or calibration.authored:
            continue
        with bench.connect("quiz") as quiz_service:
            if same_version(quiz_service, calibration.quiz, calibration.version, calibration.create_time):
                retire(quiz_service, calibration.quiz)
    files = bench.studies.files_in_use(name)
    with deleting_held_out(bench, name):
        bench.studies.delete(name)
    bench.release(files)
