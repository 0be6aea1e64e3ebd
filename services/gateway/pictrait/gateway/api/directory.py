"""Where the gRPC services are."""

from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response

from pictrait.gateway.api.json_shapes import object_shape
from pictrait.gateway.api.request_checks import admit
from pictrait.gateway.api.route import Route, json_response
from pictrait.gateway.backend import Backend
from pictrait.runtime.discovery import find
from pictrait.runtime.services import GRPC_SERVICES


class Directory(Route):
    """Its RPC only checks the key."""

    name = "ListServices"
    description = "Returns the gRPC address of each running service."
    role = "predictor"
    output = object_shape("Services", services=dict[str, str])

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        await self.read(request)
        await admit(backend, secret, self.role)
        found = {service: address for service in GRPC_SERVICES if (address := find(service, backend.settings))}
        return json_response(to_json({"services": found | backend.settings.advertised}))
