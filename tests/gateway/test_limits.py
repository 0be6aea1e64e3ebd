"""Requests that are too large, too slow or given up, against a gateway with little memory to spare."""

import hashlib
import http.client
import json
import re
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import repeat

import httpx
import psutil
import pytest

from tests.gateway.calls import bearer, problem
from tests.server import eventually, running

_MEGABYTE = bytes(1_000_000)
# Each large request here is at least twice this, so a gateway that kept one whole would fail.
_SPARE_BYTES, _LARGE_MEGABYTES = 100_000_000, 200
_FORM = "Content-Type: multipart/form-data; boundary=b"
_PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.jpg"\r\n\r\n'
_LIMITS = {
    "PICTRAIT_MAX_IMAGE_BYTES": "2000000",
    "PICTRAIT_MAX_HELD_BYTES": "1000",
    "PICTRAIT_MAX_TABLE_BYTES": "200000000",
    "PICTRAIT_MAX_UPLOAD_BYTES": "5000000",
    "PICTRAIT_MAX_JSON_BYTES": "1000000",
    "PICTRAIT_MAX_UPLOAD_STREAMS": "1",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running(tmp_path_factory.mktemp("limits"), "quiz", "gateway", **_LIMITS) as server:
        # Threads reserve memory that they never use, so they are started first.
        with httpx.Client(base_url=server.url, headers=bearer(server.admin_key), trust_env=False) as client:
            client.post("/v1/quiz/files:findMissing", content=b" " * 100_000 + b"{}").raise_for_status()
        gateway = _process(server, "gateway")
        gateway.rlimit(resource.RLIMIT_DATA, (gateway.memory_info().data + _SPARE_BYTES,) * 2)
        yield server


@pytest.fixture(scope="module")
def large_file(site):
    upload = httpx.post(
        f"{site.url}/v1/quiz/files",
        content=repeat(_MEGABYTE, _LARGE_MEGABYTES),
        headers=bearer(site.admin_key),
        timeout=120,
        trust_env=False,
    )
    return f"/v1/quiz/files/{upload.json()['files'][0]['sha256']}"


def _process(server, service):
    return psutil.Process(server.children.processes[service].pid)


def _connect(server):
    host, _, port = server.addresses["gateway"].partition(":")
    return socket.create_connection((host, int(port)), timeout=60)


def _begin(server, call, *headers, body=b""):
    connection = _connect(server)
    head = "\r\n".join([f"{call} HTTP/1.1", "Host: x", f"Authorization: Bearer {server.admin_key}", *headers])
    connection.sendall(f"{head}\r\n\r\n".encode() + body)
    return connection


def _reply(connection):
    with connection, closing(http.client.HTTPResponse(connection)) as response:
        response.begin()
        return response.status, json.loads(response.read())


def _chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


def _open_files(server):
    return [file.path for file in _process(server, "quiz").open_files() if "/blobs/" in file.path]


@pytest.mark.parametrize(
    ("call", "headers", "limit"),
    [
        ("POST /v1/quizzes/any/attempts", (), "65,536"),
        ("POST /v1/keys", (), "1,000,000"),
        ("POST /v1/images:analyze", (), "2,000,000"),
        ("POST /v1/images:analyze", (_FORM,), "2,065,536"),
        ("POST /v1/quiz/files", (_FORM,), "5,000,000"),
    ],
)
@pytest.mark.parametrize("declared", [True, False], ids=["declared", "chunked"])
def test_a_body_past_its_limit_is_refused_before_it_has_all_been_sent(site, call, headers, limit, declared):
    if declared:
        connection = _begin(site, call, *headers, "Content-Length: 1000000000000")
    else:
        unfinished = _chunk(_PART + 6 * _MEGABYTE)
        connection = _begin(site, call, *headers, "Transfer-Encoding: chunked", body=unfinished)
    status, refusal = _reply(connection)
    assert (status, f"limit of {limit} bytes" in refusal["detail"]) == (413, True)


@pytest.mark.parametrize(
    "start",
    [
        b"GET /",
        b"GET / HTTP/1.1\r\nCookie: ",
        b"POST /v1/quizzes/any/attempts HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nTrailer: ",
    ],
    ids=["address", "header", "trailer"],
)
def test_headers_with_no_end_are_refused(site, start):
    connection = _connect(site)
    with suppress(ConnectionError):
        connection.sendall(start + b"a" * 140_000)
    status, refusal = _reply(connection)
    assert (status, "limit of 65,536 bytes" in refusal["detail"]) == (431, True)


def test_the_limit_on_headers_is_for_each_request_and_not_for_the_connection(anyone):
    for _ in range(3):
        assert anyone.get("/healthz", headers={"Cookie": "a" * 60_000}).status_code == 200
    problem(anyone.get("/healthz", headers={"Cookie": "a" * 66_000}), 431)


def test_a_body_of_countless_small_values_is_refused_before_it_is_parsed(admin):
    body = b'{"sha256s": [%b1]}' % (b"1," * 490_000)
    assert "400,000 values" in problem(admin.post("/v1/quiz/files:findMissing", content=body), 413)


def test_a_file_larger_than_the_gateways_memory_goes_up_and_comes_down(admin, large_file):
    with admin.stream("GET", large_file, timeout=120) as download:
        assert sum(map(len, download.iter_raw())) == _LARGE_MEGABYTES * len(_MEGABYTE)


def test_an_abandoned_download_is_ended_in_the_service_too(site, large_file):
    with _begin(site, f"GET {large_file}") as connection:
        assert connection.recv(12) == b"HTTP/1.1 200"
        assert _open_files(site)
    eventually(lambda: not _open_files(site))


@pytest.mark.parametrize(("path", "when_free"), [("/v1/images:analyze", 503), ("/v1/quiz/files", 200)])
def test_an_abandoned_upload_gives_up_its_place(site, admin, path, when_free):
    """No concepts service is running, so a photo that is let in finds it unavailable."""

    def is_refused_beside_an_unfinished_upload():
        with _begin(site, f"POST {path}", "Content-Length: 900", body=bytes(600)):
            admin.get("/v1/keys:check")
            return admin.post(path, content=bytes(600)).status_code == 429

    eventually(is_refused_beside_an_unfinished_upload)
    eventually(lambda: admin.post(path, content=bytes(600)).status_code == when_free)


def test_an_upload_that_the_service_refuses_midway_gets_the_real_cause(site):
    """The refusal races with the gateway's next write, so it is tried many times."""
    part = _PART.replace(b"a.jpg", b"a" * 1025)
    for _ in range(20):
        connection = _begin(site, "POST /v1/quiz/files", _FORM, "Content-Length: 4500000", body=part + 4 * _MEGABYTE)
        status, refusal = _reply(connection)
        assert (status, "over 1,024 characters" in refusal["detail"]) == (400, True)


def test_an_upload_that_is_cut_short_stores_nothing(site, admin):
    with _begin(site, "POST /v1/quiz/files", "Content-Length: 900", "Expect: 100-continue") as connection:
        assert connection.recv(12) == b"HTTP/1.1 100"
        connection.sendall(b"half")
    eventually(lambda: admin.post("/v1/quiz/files", content=b"next").status_code == 200)
    half = hashlib.sha256(b"half").hexdigest()
    assert admin.post("/v1/quiz/files:findMissing", json={"sha256s": [half]}).json()["sha256s"] == [half]


def test_an_upload_to_a_service_that_is_out_of_reach_names_the_service_and_no_address(tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{not_listening.getsockname()[1]}"
        with running(tmp_path, "quiz", "gateway", PICTRAIT_ADDRESSES__TRAINER=address) as server:
            status, refusal = _reply(_begin(server, "POST /v1/trainer/files", "Content-Length: 1", body=b"1"))
    assert (status, refusal["detail"]) == (503, "The trainer service cannot be reached. Try again in a moment.")


def test_a_photo_that_has_not_arrived_takes_no_room(site, admin):
    with _begin(site, "POST /v1/images:analyze", "Content-Length: 2000000", "Expect: 100-continue") as slow:
        assert slow.recv(12) == b"HTTP/1.1 100"
        problem(admin.post("/v1/images:analyze", content=bytes(600)), 503)


def test_a_large_json_body_keeps_its_room_until_the_service_has_answered(tmp_path):
    with running(tmp_path, "quiz", "trainer", "gateway", **_LIMITS) as server, ThreadPoolExecutor() as threads:
        url, body = f"{server.url}/v1/trainer/files:findMissing", b" " * 100_000 + b"{}"
        post = partial(httpx.post, url, content=body, headers=bearer(server.admin_key), timeout=60, trust_env=False)
        gateway, port = _process(server, "gateway"), int(server.addresses["trainer"].partition(":")[2])
        (trainer := _process(server, "trainer")).suspend()
        try:
            first = threads.submit(post)
            # Once the gateway calls the trainer, it has read the first body whole.
            eventually(lambda: any(one.raddr and one.raddr.port == port for one in gateway.net_connections()))
            assert post().status_code == 429
        finally:
            trainer.resume()
        assert first.result().status_code == 200


def test_clients_that_stall_are_dropped_and_one_that_waits_for_a_service_is_not(tmp_path):
    with running(tmp_path, "quiz", "gateway", PICTRAIT_MAX_SILENT_SECONDS="1") as server:
        file = _reply(_begin(server, "POST /v1/quiz/files", "Content-Length: 50000000", body=50 * _MEGABYTE))[1]
        not_reading = _begin(server, f"GET /v1/quiz/files/{file['files'][0]['sha256']}")
        assert not_reading.recv(12) == b"HTTP/1.1 200"
        eventually(lambda: not _open_files(server))
        not_reading.close()

        _process(server, "quiz").suspend()
        try:
            patient = _begin(server, "GET /v1/keys:check")
            silent, in_head = _connect(server), _connect(server)
            in_head.sendall(b"GET / HT")
            in_body = _begin(server, "POST /v1/quizzes/any/attempts", "Content-Length: 9", body=b"{")
            refused = _begin(server, "POST /nowhere", "Content-Length: 1")
            with closing(http.client.HTTPResponse(refused)) as refusal:
                refusal.begin()
                refusal.read()
            refused.sendall(b"1")
            for stalled in (silent, in_head, in_body, refused):
                with stalled, suppress(ConnectionResetError):
                    assert stalled.recv(1) == b""
        finally:
            _process(server, "quiz").resume()
        assert _reply(patient)[0] == 200


def test_an_offer_of_http_2_is_declined_and_the_body_is_still_read(site):
    body = b'{"label": "Java", "role": "viewer"}'
    offer = "Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AAMAAABk"
    status, key = _reply(_begin(site, "POST /v1/keys", *offer, f"Content-Length: {len(body)}", body=body))
    assert (status, key["label"]) == (200, "Java")


def test_requests_that_are_sent_together_are_each_answered_in_turn(site):
    start = f"POST /v1/keys HTTP/1.1\r\nAuthorization: Bearer {site.admin_key}\r\n".encode()
    body = b'{"label": "%b", "role": "viewer"}'
    chunked = b"Transfer-Encoding: chunked\r\n\r\n" + _chunk(body[:5]) + _chunk(body[5:] % b"one") + _chunk(b"")
    offering = b"Connection: Upgrade\r\nUpgrade: h2c\r\n" + chunked.replace(b"one", b"two")
    last = b"Connection: close\r\nContent-Length: %d\r\n\r\n%b" % (len(body % b"three"), body % b"three")
    with _connect(site) as connection:
        connection.sendall(start + chunked + start + offering + start + last)
        replies = b"".join(iter(partial(connection.recv, 65_536), b""))
    assert re.findall(rb'"label":"(\w+)"', replies) == [b"one", b"two", b"three"]


@pytest.mark.parametrize(
    "sent",
    [b"\x16\x03\x01\x02\x00", b"CONNECT x:1 HTTP/1.1\r\n\r\n", b"GET http://x HTTP/1.1\r\n\r\n"],
    ids=["TLS", "tunnel", "no path"],
)
def test_what_is_not_an_http_call_gets_a_problem_too(site, sent):
    connection = _connect(site)
    connection.sendall(sent)
    status, refusal = _reply(connection)
    assert (status, refusal["code"]) == (400, "INVALID_ARGUMENT")
