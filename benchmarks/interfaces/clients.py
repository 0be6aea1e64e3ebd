"""A gRPC client and an HTTP client with the same calls, so that a feature is written once for both."""

from contextlib import ExitStack
from functools import cache

import httpx
from google.protobuf.json_format import MessageToDict
from google.protobuf.message_factory import GetMessageClass

from pictrait.api.files.v1.files_pb2 import DownloadFileRequest
from pictrait.api.files.v1.files_pb2_grpc import FilesServiceStub
from pictrait.gateway.api.route_table import ROUTES
from pictrait.runtime.files.transfer import upload
from tests.server import finished

ROUTE_OF = {route.name: route for route in ROUTES}


class OverGrpc:
    def __init__(self, server):
        self._connect = cache(server.connect)

    def call(self, rpc, **fields):
        method, request = self._method(rpc)
        reply = method(request(**fields), timeout=600)
        return list(reply) if ROUTE_OF[rpc].rpc.method.server_streaming else reply

    def job(self, rpc, **fields):
        job = finished(self._connect(ROUTE_OF[rpc].rpc.service), self.call(rpc, **fields))
        assert not job.error, job.error
        return dict(job.result)

    def photos(self, rpc, paths, **fields):
        method, request = self._method(rpc)
        requests = (request(image=path.read_bytes(), name=path.name, **fields) for path in paths)
        return list(method(requests)) if ROUTE_OF[rpc].rpc.method.client_streaming else method(*requests)

    def upload(self, service, *paths):
        files = upload(self._connect(service), ((path.name, path) for path in paths))
        return [{"name": file.name, "sha256": file.sha256} for file in files]

    def download(self, service, sha256):
        return list(self._connect(service).stub(FilesServiceStub).DownloadFile(DownloadFileRequest(sha256=sha256)))

    as_json = staticmethod(MessageToDict)

    def _method(self, rpc):
        service, method = ROUTE_OF[rpc].rpc.service, ROUTE_OF[rpc].rpc.method
        kind = "_".join(
            "stream" if streams else "unary" for streams in (method.client_streaming, method.server_streaming)
        )
        request, reply = GetMessageClass(method.input_type), GetMessageClass(method.output_type)
        channel = self._connect(service).stub(lambda channel: channel)
        path = f"/{method.containing_service.full_name}/{method.name}"
        return getattr(channel, kind)(path, request.SerializeToString, reply.FromString), request


class OverHttp:
    def __init__(self, server):
        # On loopback, compression only costs time.
        headers = {"Authorization": f"Bearer {server.admin_key}", "Accept-Encoding": "identity"}
        self._client = httpx.Client(base_url=server.url, headers=headers, timeout=600, trust_env=False)

    def call(self, rpc, **fields):
        route = ROUTE_OF[rpc]
        others = {name: value for name, value in fields.items() if name not in route.path_fields}
        carried = {"json" if route.has_body else "params": others}
        return self._send(route.verb, route.path.format(**fields), **carried)

    def job(self, rpc, **fields):
        job = self.call(rpc, **fields)
        while not job["done"]:
            job = self.call("WaitForJob", id=job["id"])
        assert not job["error"], job["error"]
        return job["result"]

    def photos(self, rpc, paths, **fields):
        return self._send_files(ROUTE_OF[rpc].path, paths, fields)

    def upload(self, service, *paths):
        return self._send_files(f"/v1/{service}/files", paths, {})["files"]

    def download(self, service, sha256):
        return self._send("GET", f"/v1/{service}/files/{sha256}")

    as_json = staticmethod(dict)

    def _send_files(self, url, paths, query):
        with ExitStack() as opened:
            files = [("file", opened.enter_context(path.open("rb"))) for path in paths]
            return self._send("POST", url, files=files, params=query)

    def _send(self, verb, url, **carried):
        reply = self._client.request(verb, url, **carried)
        assert reply.is_success, reply.text
        return reply.json() if reply.headers.get("content-type") == "application/json" else reply.content
