"""Calls to the services."""

from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health_pb2

from pictrait.gateway.settings import GatewaySettings
from pictrait.gateway.upload_stream import send_stream
from pictrait.runtime.admission import Capacity, RateLimit
from pictrait.runtime.channels import CALL_SECONDS, AsyncPeer, Connection, bearer
from pictrait.runtime.discovery import locate
from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.keys.roles import least_role
from pictrait.runtime.logs import log
from pictrait.runtime.services import GRPC_SERVICES
from pictrait.runtime.settings import Settings
from pictrait.runtime.telemetry.traces import onward_headers

# Enough to fill the quiz service's batches. More would only wait, and every answer with them.
_MAX_ANSWERS_UNDER_WAY = 400
_HEALTH_CHECK = health_pb2.DESCRIPTOR.services_by_name["Health"].methods_by_name["Check"]


@dataclass(frozen=True)
class Rpc:
    """One method, on the service that hosts it, with its deadline."""

    service: str
    method: MethodDescriptor
    seconds: float = CALL_SECONDS

    @cached_property
    def path(self) -> str:
        return f"/{self.method.containing_service.full_name}/{self.method.name}"

    @cached_property
    def request_class(self) -> type[Any]:
        return GetMessageClass(self.method.input_type)

    @cached_property
    def reply_class(self) -> type[Any]:
        return GetMessageClass(self.method.output_type)

    @cached_property
    def role(self) -> str:
        return least_role(self.path)


class Backend:
    def __init__(self, settings: Settings, limits: GatewaySettings) -> None:
        self.settings = settings
        self.limits = limits
        self.starts = RateLimit(
            limits.starts_per_second,
            limits.starts_burst,
            "Too many quizzes were started from this address. Wait a moment and try again.",
        )
        self.answers = Capacity(
            _MAX_ANSWERS_UNDER_WAY, "The server has more answers than it can take. Try again in a moment."
        )
        # Bytes of photos and of large JSON bodies, which must be whole before they are sent on.
        self.body_budget = Capacity(
            limits.max_held_bytes, "The server is taking in as much as it can. Try again in a moment."
        )
        self._peers = {service: AsyncPeer(service, settings) for service in GRPC_SERVICES}

    async def call(self, rpc: Rpc, request: Message, secret: str = "") -> Any:
        channel = self._peers[rpc.service].channel()
        method: Any = channel.unary_unary(rpc.path)
        try:
            reply: bytes = await method(request.SerializeToString(), timeout=rpc.seconds, metadata=_metadata(secret))
        except grpc.aio.AioRpcError as failure:
            raise _explained(failure, rpc, channel) from None
        return rpc.reply_class.FromString(reply)

    async def stream(self, rpc: Rpc, request: Message, secret: str) -> AsyncGenerator[Any]:
        """A call whose replies are a stream."""
        channel = self._peers[rpc.service].channel()
        method: Any = channel.unary_stream(rpc.path)
        call = method(request.SerializeToString(), timeout=rpc.seconds, metadata=_metadata(secret))
        try:
            async for reply in call:
                yield rpc.reply_class.FromString(reply)
        except grpc.aio.AioRpcError as failure:
            raise _explained(failure, rpc, channel) from None
        finally:
            call.cancel()

    async def upload(self, rpc: Rpc, requests: AsyncIterator[Message], secret: str) -> list[Any]:
        """A call whose requests are a stream. Returns all of its replies."""
        connection = Connection(locate(rpc.service, self.settings), secret, self.settings)
        try:
            replies = await send_stream(connection, rpc.path, requests, rpc.seconds)
        except grpc.aio.AioRpcError as failure:
            if failure.code() is grpc.StatusCode.UNAVAILABLE:
                # This raises the plainer error if the service itself is out of reach.
                await self.health(rpc.service)
            raise
        return [rpc.reply_class.FromString(reply) for reply in replies]

    async def health(self, service: str, seconds: float = CALL_SECONDS) -> str:
        """The service's status, such as "SERVING"."""
        reply = await self.call(Rpc(service, _HEALTH_CHECK, seconds), health_pb2.HealthCheckRequest())
        return str(reply.ServingStatus.Name(reply.status))

    async def aclose(self) -> None:
        for peer in self._peers.values():
            await peer.close()


def _metadata(secret: str) -> tuple[tuple[str, str], ...]:
    return (*(bearer(secret) if secret else ()), *onward_headers().items())


def _explained(failure: grpc.aio.AioRpcError, rpc: Rpc, channel: grpc.aio.Channel) -> Exception:
    """gRPC's own words for a lost connection name internal addresses, and help no caller."""
    if failure.code() is grpc.StatusCode.UNAVAILABLE and channel.get_state() is not grpc.ChannelConnectivity.READY:
        # Health checks fail for as long as a service is down, and /readyz already shows that.
        if rpc.method is not _HEALTH_CHECK:
            log.warning("service unreachable", peer=rpc.service, cause=failure.details())
        return UnavailableError(f"The {rpc.service} service cannot be reached. Try again in a moment.")
    return failure
