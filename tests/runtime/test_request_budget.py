import itertools
import resource
import threading
from collections import Counter

import grpc
import psutil
import pytest

from pictrait.api.files.v1.files_pb2 import UploadFilesRequest
from pictrait.api.files.v1.files_pb2_grpc import FilesServiceStub
from pictrait.api.jobs.v1.jobs_pb2 import ListJobsRequest
from pictrait.api.jobs.v1.jobs_pb2_grpc import JobsServiceStub
from pictrait.api.trainer.v1.trainer_pb2 import GetStudyRequest
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.runtime.channels import bearer
from pictrait.runtime.files.transfer import upload
from tests.server import eventually, peak_bytes, refused

GET_STUDY = "/pictrait.api.trainer.v1.TrainerService/GetStudy"
ALLOWED_GROWTH = 200_000_000


@pytest.fixture(scope="module")
def server(run_toy, tmp_path_factory):
    """Its messages may have 17 MB."""
    limits = {"IMAGE_BYTES": 1_000_000, "TABLE_BYTES": 5_000_000, "HELD_REQUEST_BYTES": 20_000_000, "UPLOAD_STREAMS": 2}
    settings = {f"PICTRAIT_MAX_{name}": str(value) for name, value in limits.items()}
    with run_toy(tmp_path_factory.mktemp("home"), **settings) as server:
        yield server


@pytest.fixture
def capped(server):
    process = psutil.Process(server.children.processes["toy"].pid)
    # Threads reserve address space that they never touch, so the cap is loose, and the peak is checked too.
    process.rlimit(resource.RLIMIT_DATA, (process.memory_info().data + 4 * ALLOWED_GROWTH, resource.RLIM_INFINITY))
    before = peak_bytes(process.pid)
    yield server
    assert peak_bytes(process.pid) - before < ALLOWED_GROWTH
    assert server.connect("toy").stub(TrainerServiceStub).GetStudy(GetStudyRequest(study="0")).name == "slow"


@pytest.fixture
def get_study(capped):
    """The method on bytes, so that one request can be sent many times without a copy."""
    with grpc.insecure_channel(capped.addresses["toy"]) as channel:
        yield lambda wire: channel.unary_unary(GET_STUDY).future(wire, metadata=bearer(capped.admin_key))


def padded(seconds, size):
    """The last value of a field wins."""
    return b"".join(GetStudyRequest(study=study).SerializeToString() for study in ("x" * size, str(seconds)))


def test_a_message_past_the_limit_is_refused_without_being_held(get_study):
    with refused("RESOURCE_EXHAUSTED", "larger than max", "17000000"):
        get_study(padded(0, 250_000_000)).result()


def test_many_large_requests_at_once_are_refused_while_small_ones_are_answered(capped, get_study):
    wire = padded(1, 8_000_000)
    calls = [get_study(wire) for _ in range(60)]
    capped.connect("toy").stub(JobsServiceStub).ListJobs(ListJobsRequest())
    assert Counter(call.code().name for call in calls).keys() == {"OK", "RESOURCE_EXHAUSTED"}
    assert all("large requests" in call.details() for call in calls if call.exception())
    get_study(padded(0, 8_000_000)).result()


def test_stalled_senders_hold_up_no_other_method_and_their_queue_has_an_end(server):
    go_on = threading.Event()

    def stalled():
        go_on.wait()
        yield padded(0, 1)

    with grpc.insecure_channel(server.addresses["toy"]) as channel:
        method = channel.stream_unary(GET_STUDY)
        calls = [method.future(stalled(), metadata=bearer(server.admin_key)) for _ in range(4 + 256 + 1)]
        try:
            eventually(lambda: any(call.done() for call in calls))
            server.connect("toy").stub(JobsServiceStub).ListJobs(ListJobsRequest())
        finally:
            go_on.set()
        assert Counter(call.code().name for call in calls) == {"OK": 260, "RESOURCE_EXHAUSTED": 1}


def test_bytes_that_are_no_request_are_invalid(get_study):
    with refused("INVALID_ARGUMENT", "not a message"):
        get_study(b"\xff\xff\xff").result()


def test_an_endless_upload_is_cut_off_at_the_limit(capped):
    chunks = itertools.repeat(UploadFilesRequest(name="endless.csv", chunk=bytes(1_000_000)))
    with refused("OUT_OF_RANGE", "endless.csv", "5 MB"):
        capped.connect("toy").stub(FilesServiceStub).UploadFiles(chunks)


def test_a_files_name_has_a_limit_as_every_name_is_held_for_the_reply(capped):
    with refused("INVALID_ARGUMENT", "1,024 characters"):
        upload(capped.connect("toy"), [("x" * 1025, b"named at length")])


def test_one_upload_too_many_is_refused_until_another_ends(capped):
    stub, go_on = capped.connect("toy").stub(FilesServiceStub), threading.Event()

    def slow():
        go_on.wait()
        yield UploadFilesRequest(name="slow", last=True)

    calls = [stub.UploadFiles.future(slow()) for _ in range(3)]
    eventually(lambda: any(call.done() for call in calls))
    go_on.set()
    assert Counter(call.code().name for call in calls) == {"OK": 2, "RESOURCE_EXHAUSTED": 1}
    upload(capped.connect("toy"), [("next", b"next")])
