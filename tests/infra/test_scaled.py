"""The whole product as separate processes, on PostgreSQL, S3 and Triton."""

import secrets
import time

import httpx
import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families

from pictrait.api.quiz.v1.quizzes_pb2 import GetQuizRequest, ListAttemptsRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest, SimulateStudyRequest
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.cli.job_progress import every
from pictrait.imaging.restyle import restyle
from pictrait.imaging.samples import sample_photos
from pictrait.runtime.files.transfer import upload
from tests.e2e.command import Command
from tests.infra.cluster import Cluster
from tests.infra.collector import collecting
from tests.infra.crowd import Crowd
from tests.infra.servers import scaled_settings
from tests.infra.triton import TritonServer
from tests.quiz.samples import publish_sample
from tests.server import eventually, finished

REPLICAS = {"gateway": 1, "quiz": 2, "trainer": 2, "concepts": 1, "faces": 1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scaled")
    (folder / "samples").mkdir()
    for sample in sample_photos():
        (folder / "samples" / f"{sample.name}.png").write_bytes(sample.data)
    return folder


@pytest.fixture(scope="module")
def collector():
    with collecting() as url_and_spans:
        yield url_and_spans


@pytest.fixture(scope="module")
def triton(folder, collector):
    tracing = ["mode=opentelemetry", "level=TIMESTAMPS", "rate=0", f"opentelemetry,url={collector[0]}/v1/traces"]
    server = TritonServer(folder / "models", *(f"--trace-config={setting}" for setting in tracing))
    Command(folder / "operator")("triton", "repository", folder / "models", "--backend", "python")
    with server:
        yield server


@pytest.fixture(scope="module")
def cluster(folder, postgres, s3, triton, collector):
    settings = scaled_settings(postgres, s3) | {
        "PICTRAIT_TRITON_ADDRESS": triton.address,
        "PICTRAIT_WORKER_TIMEOUT_SECONDS": "6",
        "PICTRAIT_LOG_FORMAT": "json",
        "OTEL_EXPORTER_OTLP_ENDPOINT": collector[0],
        "OTEL_BSP_SCHEDULE_DELAY": "500",
    }
    Command(folder / "operator", **settings)("migrate")
    with Cluster(folder, settings, REPLICAS) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture(scope="module")
def remote(cluster, folder):
    return Command(folder / "laptop", PICTRAIT_SERVER=cluster.url, PICTRAIT_KEY=cluster.key)


@pytest.fixture(scope="module")
def study(remote, folder):
    remote("images", "restyle", "--images", folder / "samples", "--out", folder / "photos", "--styles", 11)
    remote("study", "simulate", "--images", folder / "photos", "--people", 500, "--signal", 0.9, "--out", folder)
    tables = ("--people", folder / "people.csv", "--favorites", folder / "favorites.csv")
    remote("study", "import", "scaled", "--images", folder / "photos", *tables)
    return "scaled"


def stored_answers(cluster, quiz):
    quizzes = cluster.connect("quiz").stub(QuizzesServiceStub)
    attempts = every(quizzes.ListAttempts, ListAttemptsRequest(quiz=quiz), "attempts")
    return {attempt.id: [(each.question_id, list(each.chosen)) for each in attempt.answers] for attempt in attempts}


def goes_on(crowd):
    before = crowd.answers
    eventually(lambda: crowd.answers > before + 20, seconds=60)


def test_photos_become_a_scored_attempt_and_triton_forms_batches(cluster, remote, study, triton):
    remote("quiz", "build", study, "--questions", 10)
    remote("quiz", "publish", study)
    with httpx.Client(base_url=cluster.url) as client:
        attempt = client.post(f"/v1/quizzes/{study}/attempts", json={"consent": True}).json()
        client.headers["Authorization"] = f"Bearer {attempt['token']}"
        while question := attempt.get("question"):
            assert client.get(question["options"][0]["image_url"]).content.startswith(b"RIFF")
            path = f"/v1/attempts/{attempt['id']}/answers/{question['id']}"
            attempt = client.put(path, json={"options": [question["options"][0]["id"]]}).json()
    statistics = triton.statistics("concepts")
    assert attempt["result"]["traits"]
    assert statistics["execution_count"] < statistics["inference_count"] / 2


def test_tritons_concepts_match_those_found_in_process(remote, folder):
    served, local = (
        command.json("concepts", "analyze", folder / "samples", "--embedding")
        for command in (remote, Command(folder / "alone"))
    )
    for one, other in zip(served, local, strict=True):
        assert (one["model_version"], one["features"]) == (other["model_version"], other["features"])
        # Triton has the fp32 graph, and the CPU an 8-bit one.
        assert np.corrcoef(one["embedding"], other["embedding"])[0, 1] > 0.95
        sure = {concept["id"] for concept in one["concepts"] if concept["confidence"] > 0.6}
        assert sure <= {concept["id"] for concept in other["concepts"]}


def test_tritons_face_scores_match_those_found_in_process(remote, folder, triton):
    photo = folder / "samples" / "astronaut.png"
    served, local = (
        command.json("faces", "predict", photo)[0]["faces"][0]["perceived"]
        for command in (remote, Command(folder / "alone"))
    )
    assert triton.statistics("faces")["inference_count"] > 1
    assert {name: each["score"] for name, each in served.items()} == pytest.approx(
        {name: each["score"] for name, each in local.items()}, abs=1
    )


def test_one_trace_runs_from_the_gateway_to_triton_and_the_call_is_counted(cluster, folder, collector):
    wanted, traces = {"pictrait-gateway", "pictrait-concepts", "triton-inference-server"}, {}
    photo, headers = (folder / "samples/cat.png").read_bytes(), {"Authorization": f"Bearer {cluster.key}"}
    # Triton leaves out about 3 traces in 100, even when it is called directly, so any one whole trace will do.
    while not any(wanted <= services for services in traces.values()):
        assert len(traces) < 30, traces
        trace = secrets.token_hex(16)
        headers |= {"traceparent": f"00-{trace}-{'1' * 16}-01", "X-Request-ID": "r1"}
        response = httpx.post(f"{cluster.url}/v1/images:analyze", content=photo, headers=headers, timeout=30)
        assert (response.status_code, response.headers["x-request-id"]) == (200, "r1")
        time.sleep(2)
        seen = collector[1].copy()
        traces = {one: {service for trace_id, service in seen if trace_id == one} for one in (*traces, trace)}
    metrics = httpx.get(f"http://127.0.0.1:{cluster.metrics_ports['gateway', 0]}/metrics").text
    samples = [sample for family in text_string_to_metric_families(metrics) for sample in family.samples]
    series = "pictrait_http_requests_total", {"route": "/v1/images:analyze", "status": "200"}
    assert [each.value for each in samples if (each.name, each.labels) == series] == [len(traces)]


def test_a_rolling_restart_fails_no_request(cluster):
    publish_sample(cluster.connect("quiz"), "rolling")
    with Crowd(cluster.url, "rolling") as crowd:
        for replica in range(2):
            goes_on(crowd)
            cluster.restart_gracefully("quiz", replica)
            # As long as Kubernetes' minReadySeconds gives the gateway to find the replica again.
            time.sleep(2)
        goes_on(crowd)
    assert crowd.failures == []


def test_no_answer_or_job_is_lost_or_doubled_whatever_fails(cluster, study, postgres, triton):
    publish_sample(cluster.connect("quiz"), "stormy", formats=["pick-one"] * 10)
    connection = cluster.connect("trainer")
    trainer, cat = connection.stub(TrainerServiceStub), next(sample_photos()).data
    photos = upload(connection, [(f"{n}.jpg", jpeg) for n, jpeg in enumerate(restyle(cat, "new", 40, seed=7))])
    with Crowd(cluster.url, "stormy") as crowd:
        triton.stop()
        jobs = [trainer.SimulateStudy(SimulateStudyRequest(images=photos, people=50, signal=0.5))]
        goes_on(crowd)
        assert crowd.failures == []
        probe = f"http://127.0.0.1:{cluster.metrics_ports['concepts', 0]}/readyz"
        eventually(lambda: httpx.get(probe).status_code == 503)
        jobs += [trainer.BuildQuiz(BuildQuizRequest(study=study, quiz="built", questions=5)) for _ in range(2)]
        time.sleep(1)
        for service, n in sorted(cluster.replicas, key=lambda replica: replica[0] != "trainer"):
            if service == "concepts":
                triton.start()
            cluster.kill_and_restart(service, n)
            goes_on(crowd)
        postgres.stop()
        time.sleep(1)
        postgres.start()
        goes_on(crowd)
    eventually(lambda: set(httpx.get(f"{cluster.url}/readyz").json()["services"].values()) == {"SERVING"})
    assert [finished(cluster.connect("trainer"), job).state for job in jobs] == ["succeeded"] * 3
    built = cluster.connect("quiz").stub(QuizzesServiceStub).GetQuiz(GetQuizRequest(quiz="built"))
    assert len(built.versions) == 2
    assert stored_answers(cluster, "stormy") == {
        key: list(chosen.items()) for key, chosen in crowd.acknowledged.items()
    }
    assert 500 not in crowd.failures
