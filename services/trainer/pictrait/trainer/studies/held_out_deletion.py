"""Has the quiz service drop the held-out rows of a study's people, when those people leave the study."""

from collections.abc import Iterator
from contextlib import contextmanager

from pictrait.api.quiz.v1.held_out_pb2 import DeleteHeldOutRequest
from pictrait.api.quiz.v1.held_out_pb2_grpc import HeldOutServiceStub
from pictrait.api.trainer.v1.trainer_pb2 import Study
from pictrait.runtime.channels import domain_errors
from pictrait.runtime.errors import NotFoundError
from pictrait.trainer.studies.workbench import Workbench


@contextmanager
def deleting_held_out(bench: Workbench, study: str) -> Iterator[None]:
    """Around the deletion or replacement of a study.

    The rows go first, so that if the quiz service is away the study is still there for another try. They go again
    afterwards, since a build may have ended in between.
    """
    summary = _summary(bench, study)
    was_built = bool(summary and summary.build_count)
    if was_built:
        _delete(bench, study)
    yield
    if was_built:
        _delete(bench, study)


def delete_held_out_if_stale(bench: Workbench, loaded: Study) -> None:
    """For the end of a build, whose study may have been deleted or replaced since it was loaded."""
    now = _summary(bench, loaded.name)
    if now is None or now.create_time != loaded.create_time:
        _delete(bench, loaded.name)


def _summary(bench: Workbench, study: str) -> Study | None:
    try:
        return bench.studies.summary(study)
    except NotFoundError:
        return None


def _delete(bench: Workbench, study: str) -> None:
    with bench.connect("quiz") as quiz_service, domain_errors():
        quiz_service.stub(HeldOutServiceStub).DeleteHeldOut(DeleteHeldOutRequest(study=study))
