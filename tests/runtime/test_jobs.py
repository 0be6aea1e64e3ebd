import base64
import signal
import time
from functools import partial
from itertools import pairwise

from pictrait.api.jobs.v1 import jobs_pb2 as pb
from tests.infra.servers import scaled_settings
from tests.runtime.toy_jobs import jobs, starts, submit, under_way
from tests.server import eventually, finished, refused


def test_a_job_reports_progress_and_then_its_result(toy, tmp_path):
    job = submit(toy, tmp_path)
    under_way(toy, job)
    midway = jobs(toy).GetJob(pb.GetJobRequest(id=job.id))
    (tmp_path / "go").touch()
    ended = finished(toy.connect("toy"), job)
    assert (midway.state, midway.progress, midway.done) == ("running", 0.5, False)
    assert (ended.state, ended.progress, ended.result["made"]) == ("succeeded", 1, "something")


def test_a_watch_repeats_a_job_that_does_not_change(toy, tmp_path):
    job = submit(toy, tmp_path, "silent")
    watch = jobs(toy).WatchJob(pb.WatchJobRequest(id=job.id), timeout=30)
    assert any(earlier == later for earlier, later in pairwise(watch))
    (tmp_path / "go").touch()
    assert list(watch)[-1].state == "succeeded"


def test_a_job_can_report_from_a_thread_of_its_own(toy, tmp_path):
    job = submit(toy, tmp_path, "threaded")
    eventually(lambda: jobs(toy).GetJob(pb.GetJobRequest(id=job.id)).activity == "In a thread")
    (tmp_path / "go").touch()
    assert finished(toy.connect("toy"), job).state == "succeeded"


def test_a_cancelled_job_saves_nothing_even_if_it_never_reports(toy, tmp_path):
    job = submit(toy, tmp_path, "save")
    eventually(lambda: starts(tmp_path))
    jobs(toy).CancelJob(pb.CancelJobRequest(id=job.id))
    (tmp_path / "go").touch()
    eventually(lambda: list(tmp_path.glob("left-*")))
    assert not (tmp_path / "saved").exists()


def test_a_cancel_that_races_a_commit_says_truly_whether_anything_was_saved(toy, tmp_path):
    for delay in range(12):
        (folder := tmp_path / str(delay)).mkdir()
        job = submit(toy, folder, "save")
        eventually(partial(starts, folder))
        (folder / "go").touch()
        time.sleep(delay * 0.002)
        answer = jobs(toy).CancelJob(pb.CancelJobRequest(id=job.id))
        eventually(lambda folder=folder: list(folder.glob("left-*")))
        expected = "succeeded" if (folder / "saved").exists() else "cancelled"
        assert finished(toy.connect("toy"), job).state == expected
        assert (answer.state == "cancelled") == (expected == "cancelled")


def test_cancelling_stops_the_code_of_a_running_job(toy, tmp_path):
    job = submit(toy, tmp_path)
    under_way(toy, job)
    assert jobs(toy).CancelJob(pb.CancelJobRequest(id=job.id)).state == "cancelled"
    eventually((tmp_path / "left").exists)


def test_a_job_that_is_saving_its_result_cannot_be_cancelled(toy, tmp_path):
    job = submit(toy, tmp_path, "commit")
    under_way(toy, job)
    assert jobs(toy).CancelJob(pb.CancelJobRequest(id=job.id)).state == "running"
    (tmp_path / "go").touch()
    assert finished(toy.connect("toy"), job).state == "succeeded"


def test_a_domain_error_is_told_and_a_crash_keeps_its_details_in_the_log(toy, tmp_path):
    told, crashed = (finished(toy.connect("toy"), submit(toy, tmp_path, how)) for how in ("refuse", "crash"))
    assert (told.state, told.error_status, told.error) == ("failed", "INVALID_ARGUMENT", "The toy is broken.")
    assert (crashed.state, crashed.error_status) == ("failed", "INTERNAL")
    assert "secret" not in crashed.error


def test_a_job_outlasts_the_restart_of_a_service_that_it_calls(toy, tmp_path):
    (tmp_path / "go").touch()
    assert finished(toy.connect("toy"), submit(toy, tmp_path, "outage")).state == "succeeded"


def test_repeating_a_request_id_gives_the_same_job(toy, tmp_path):
    (tmp_path / "go").touch()
    first, second = (submit(toy, tmp_path, request_id="once") for _ in range(2))
    finished(toy.connect("toy"), first)
    assert first.id == second.id
    assert (tmp_path / "starts").read_text() == "x"


def test_a_request_id_has_the_same_limit_on_both_databases(toy, tmp_path):
    with refused("INVALID_ARGUMENT", "request_id"):
        submit(toy, tmp_path, request_id="x" * 201)


def test_a_full_queue_refuses_instead_of_growing(toy, tmp_path):
    waiting = [submit(toy, tmp_path) for _ in range(4)]
    with refused("RESOURCE_EXHAUSTED"):
        submit(toy, tmp_path)
    for job in waiting:
        jobs(toy).CancelJob(pb.CancelJobRequest(id=job.id))


def test_pages_of_jobs_run_from_the_newest_without_gaps(toy, tmp_path):
    made = [finished(toy.connect("toy"), submit(toy, tmp_path, "refuse")).id for _ in range(3)]
    first = jobs(toy).ListJobs(pb.ListJobsRequest(page_size=2))
    second = jobs(toy).ListJobs(pb.ListJobsRequest(page_size=1, page_token=first.next_page_token))
    assert [job.id for job in (*first.jobs, *second.jobs)] == made[::-1]
    with refused("INVALID_ARGUMENT", "page_token"):
        jobs(toy).ListJobs(pb.ListJobsRequest(page_token="nonsense"))


def test_a_job_goes_on_after_its_service_is_killed(run_toy, tmp_path):
    with run_toy(tmp_path / "home") as server:
        job = submit(server, tmp_path)
        under_way(server, job)
        server.kill("toy")
        (tmp_path / "go").touch()
        server.start("toy")
        assert finished(server.connect("toy"), job).state == "succeeded"
    assert (tmp_path / "starts").read_text() == "xx"


def test_a_job_that_was_killed_while_saving_still_cannot_be_cancelled(run_toy, tmp_path):
    with run_toy(tmp_path / "home") as server:
        job = submit(server, tmp_path, "commit")
        under_way(server, job)
        server.kill("toy")
        server.start("toy")
        assert jobs(server).CancelJob(pb.CancelJobRequest(id=job.id)).state == "running"


def test_a_stopped_job_leaves_no_request_on_disk_and_no_traceback_in_the_log(run_toy, tmp_path, capfd):
    def stored():
        return b"".join(path.read_bytes() for path in (tmp_path / "home/databases").glob("toy-queue.*"))

    # Whatever comes before a text, its base64 holds one of these.
    traces = [base64.b64encode(b"a private name"[shift : shift + 12]) for shift in range(3)]
    with run_toy(tmp_path / "home") as server:
        job = submit(server, tmp_path, "share")
        eventually(lambda: starts(tmp_path) == 3)
        assert any(trace in stored() for trace in traces)
        jobs(server).CancelJob(pb.CancelJobRequest(id=job.id))
        eventually((tmp_path / "left").exists)
        finished(server.connect("toy"), submit(server, tmp_path, "refuse"))
    assert not any(trace in stored() for trace in traces)
    assert "Traceback" not in capfd.readouterr().err


def test_cancelling_a_job_stops_its_parts(toy, tmp_path):
    job = submit(toy, tmp_path, "share")
    eventually(lambda: starts(tmp_path) == 3)
    jobs(toy).CancelJob(pb.CancelJobRequest(id=job.id))
    eventually((tmp_path / "left").exists)
    assert jobs(toy).ListJobs(pb.ListJobsRequest(page_size=1)).jobs[0].id == job.id


def test_workers_share_a_jobs_parts_and_take_over_from_one_that_dies(run_toy, postgres, s3, tmp_path):
    settings = {**scaled_settings(postgres, s3), "PICTRAIT_WORKER_TIMEOUT_SECONDS": "4"}
    shared, lost = (tmp_path / name for name in ("shared", "lost"))
    for folder in (shared, lost):
        folder.mkdir()
    with run_toy(tmp_path / "first", **settings) as first:
        orphan = submit(first, lost)
        under_way(first, orphan)
        with run_toy(tmp_path / "second", **settings) as second:
            job = submit(second, shared, "share")
            eventually(lambda: starts(shared) == 5)
            (shared / "go").touch()
            assert len(finished(second.connect("toy"), job).result["workers"].split()) == 2
            first.kill("toy")
            (lost / "go").touch()
            assert finished(second.connect("toy"), orphan).state == "succeeded"
    assert (starts(shared), starts(lost)) == (5, 2)


def test_a_worker_that_was_given_up_for_dead_saves_nothing_when_it_wakes(run_toy, postgres, s3, tmp_path):
    settings = {**scaled_settings(postgres, s3), "PICTRAIT_WORKER_TIMEOUT_SECONDS": "4"}
    with run_toy(tmp_path / "first", **settings) as first:
        job = submit(first, tmp_path, "save")
        eventually(lambda: starts(tmp_path))
        with run_toy(tmp_path / "second", **settings) as second:
            frozen = first.children.processes["toy"]
            frozen.send_signal(signal.SIGSTOP)
            try:
                eventually(lambda: starts(tmp_path) == 2, seconds=90)
            finally:
                frozen.send_signal(signal.SIGCONT)
            (tmp_path / "go").touch()
            assert finished(second.connect("toy"), job).state == "succeeded"
            eventually((tmp_path / f"left-{frozen.pid}").exists)
            assert (tmp_path / "saved").read_text().split() == [str(second.children.processes["toy"].pid)]
