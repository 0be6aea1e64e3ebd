"""A version's report, made from the version and its retakes."""

import json
import threading
from functools import partial

from google.protobuf.json_format import MessageToDict

from pictrait.api.files.v1.files_pb2 import DownloadFileRequest
from pictrait.api.files.v1.files_pb2_grpc import FilesServiceStub
from pictrait.api.quiz.v1.quizzes_pb2 import GetQuizRequest, Version
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.runtime.channels import Connection, domain_errors
from pictrait.runtime.errors import NotFoundError, PreconditionError
from pictrait.trainer.studies.quiz_client import REHEARSED, get_version, same_version
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.validation.evaluations.store import EvaluationStore
from pictrait.trainer.validation.report.methods_paragraph import methods_paragraph
from pictrait.trainer.validation.report.page import render_report
from pictrait.trainer.validation.report.retest import read_retest

_PAGES_KEPT = 8
# Anyone may ask for a public page, so each is rendered once, and only one at a time.
_public_pages: dict[tuple[str, int, int], bytes] = {}
_rendering = threading.Lock()


def report_page(bench: Workbench, quiz: str, number: int) -> bytes:
    with bench.connect("quiz") as quiz_service:
        return _page(quiz_service, _version_in_full(bench, quiz_service, quiz, number))


def report_data(bench: Workbench, quiz: str, number: int) -> bytes:
    with bench.connect("quiz") as quiz_service:
        version = _version_in_full(bench, quiz_service, quiz, number)
    report = MessageToDict(
        version.content.report, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    traits = [trait.name for trait in version.content.traits]
    return json.dumps({"quiz": version.quiz, "version": version.number, "traits": traits, **report}).encode() + b"\n"


def public_report_page(bench: Workbench, quiz: str) -> bytes:
    # The same words whatever the cause, so that a stranger learns nothing about unpublished quizzes.
    refusal = NotFoundError(f'There is no public report on "{quiz[:80]}". Its researcher can read it with a key.')
    with bench.connect("quiz") as quiz_service:
        try:
            with domain_errors():
                found = quiz_service.stub(QuizzesServiceStub).GetQuiz(GetQuizRequest(quiz=quiz))
        except NotFoundError:
            raise refusal from None
        if not (found.listed and found.live_version):
            raise refusal
        version = get_version(quiz_service, quiz, found.live_version)
        if not _built_on_simulated_people(version):
            raise refusal
        # Respondents can read this page, and are never sent a weight.
        version.content.report.ClearField("questions")
        version.content.report.ClearField("provenance")
        key = quiz, version.number, version.create_time.ToMicroseconds()
        with _rendering:
            if key not in _public_pages:
                if len(_public_pages) == _PAGES_KEPT:
                    del _public_pages[next(iter(_public_pages))]
                _public_pages[key] = _page(quiz_service, version)
            return _public_pages[key]


def _built_on_simulated_people(version: Version) -> bool:
    """A real quiz's rehearsed evaluation has the evidence "simulated" too, but its study is real."""
    content = version.content
    scored = content.forms[0].HasField("scorer") and not content.questionnaires
    return scored and content.report.evidence == "simulated" and REHEARSED not in content.report.notes


def _version_in_full(bench: Workbench, quiz_service: Connection, quiz: str, number: int) -> Version:
    """With the parts of its report that are not stored."""
    version = get_version(quiz_service, quiz, number)
    if not version.content.forms[0].HasField("scorer"):
        raise PreconditionError(f"{quiz} only collects answers, so it has no report. Build a quiz from its study.")
    if version.content.questionnaires:
        version = _analyzed_version(bench, quiz_service, quiz)
    report = version.content.report
    if report.forms:
        report.retest.CopyFrom(read_retest(quiz_service, version))
        report.methods_paragraph = methods_paragraph(report)
    return version


def _analyzed_version(bench: Workbench, quiz_service: Connection, name: str) -> Version:
    """An evaluation holds a copy of its source's report. Its own is that of the version which its analysis added."""
    evaluation = EvaluationStore(bench.database).evaluation(name)
    if not evaluation.HasField("result"):
        raise PreconditionError(f"{name} evaluates {evaluation.quiz}, and has no report yet. Analyze its answers.")
    if not same_version(quiz_service, evaluation.quiz, evaluation.version, evaluation.version_time):
        raise PreconditionError(f"The quiz {evaluation.quiz} has been deleted, and with it this evaluation's report.")
    return get_version(quiz_service, evaluation.quiz, evaluation.result.new_version)


def _page(quiz_service: Connection, version: Version) -> bytes:
    return render_report(version.content, partial(_picture, quiz_service)).encode()


def _picture(quiz_service: Connection, sha256: str) -> bytes:
    with domain_errors():
        parts = quiz_service.stub(FilesServiceStub).DownloadFile(DownloadFileRequest(sha256=sha256))
        return b"".join(part.chunk for part in parts)
