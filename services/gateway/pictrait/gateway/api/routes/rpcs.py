"""How a route names its RPC, and the routes that several services have."""

from collections.abc import Callable

from google.protobuf.descriptor import FileDescriptor

from pictrait.api.files.v1 import files_pb2
from pictrait.gateway.api.downloads import Download
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.uploads import Upload
from pictrait.gateway.backend import Rpc

MINUTES = 600
HOUR = 3600


def api_of(service: str, proto: FileDescriptor) -> Callable[..., Rpc]:
    """Finds an RPC by its name, and optionally gives it a longer deadline in seconds."""
    [api] = proto.services_by_name.values()
    return lambda name, *seconds: Rpc(service, api.methods_by_name[name], *seconds)


def file_routes(service: str) -> list[Route]:
    files = api_of(service, files_pb2.DESCRIPTOR)
    return [
        Upload("POST", f"/v1/{service}/files", files("UploadFiles", HOUR)),
        Route("POST", f"/v1/{service}/files:findMissing", files("FindMissingFiles")),
        Download("GET", f"/v1/{service}/files/{{sha256}}", files("DownloadFile", HOUR)),
    ]
