from tests.runtime.toy_jobs import TOY, starts, submit
from tests.server import finished, running


def test_a_job_that_keeps_killing_its_service_fails_after_ten_starts(tmp_path):
    with running(tmp_path / "home", "toy", **TOY) as server:
        job = submit(server, tmp_path, "die")
        for _ in range(10):
            server.children.processes["toy"].wait(60)
            server.kill("toy")
            server.children.start("toy")
        server.wait_for("toy")
        ended = finished(server.connect("toy"), job)
    assert (ended.state, ended.error_status, starts(tmp_path)) == ("failed", "ABORTED", 10)
