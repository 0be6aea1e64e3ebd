"""Calls to the services."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from pictrait.gateway.settings import GatewaySettings
from pictrait.runtime.admission import Capacity, RateLimit
from pictrait.runtime.channels import CALL_SECONDS, AsyncPeer, bearer
from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.keys.roles import least_role
from pictrait.runtime.logs import log
from pictrait.runtime.services import GRPC_SERVICES
from pictrait.runtime.settings import Settings
from pictrait.runtime.telemetry.traces import onward_headers

# Enough to fill the quiz service's batches. More would only wait, and every answer with them.
_MAX_ANSWERS_UNDER_WAY = 400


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

    async def stream(self, rpc: Rpc, requests: Message | AsyncIterator[Message], secret: str) -> AsyncGenerator[Any]:
        """Any call with a stream on either side. An error raised by `requests` cancels it and is raised here."""
        channel = self._peers[rpc.service].channel()
        sending_errors: list[Exception] = []

        async def serialized(messages: AsyncIterator[Message]) -> AsyncIterator[bytes]:
            try:
                async for request in messages:
                    yield request.SerializeToString()
            except Exception as error:
                sending_errors.append(error)
                call.cancel()

        method: Any = (channel.unary_stream if isinstance(requests, Message) else channel.stream_stream)(rpc.path)
        sent = requests.SerializeToString() if isinstance(requests, Message) else serialized(requests)
        call = method(sent, timeout=rpc.seconds, metadata=_metadata(secret))
        try:
            async for reply in call:
                yield rpc.reply_class.FromString(reply)
        except grpc.aio.AioRpcError as failure:
            raise _explained(failure, rpc, channel) from None
        except asyncio.CancelledError:
            if sending_errors:
                raise sending_errors[0] from None
            raise
        finally:
            call.cancel()

    async def aclose(self) -> None:
        for peer in self._peers.values():
            await peer.close()


def _metadata(secret: str) -> tuple[tuple[str, str], ...]:
    return (*(bearer(secret) if secret else ()), *onward_headers().items())


def _explained(failure: grpc.aio.AioRpcError, rpc: Rpc, channel: grpc.aio.Channel) -> Exception:
    """gRPC's own words for a lost connection name internal addresses, and help no caller."""
    if failure.code() is grpc.StatusCode.UNAVAILABLE and channel.get_state() is not grpc.ChannelConnectivity.READY:
        # Health checks fail for as long as a service is down, and /readyz already shows that.
        if "grpc.health" not in rpc.path:
            log.warning("service unreachable", peer=rpc.service, cause=failure.details())
        return UnavailableError(f"The {rpc.service} service cannot be reached. Try again in a moment.")
    return failure
