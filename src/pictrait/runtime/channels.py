"""gRPC channels to the services."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import grpc

from pictrait.runtime.discovery import locate
from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.settings import Settings
from pictrait.runtime.statuses import error_of
from pictrait.runtime.telemetry.traces import onward_headers

Stub = TypeVar("Stub")

CALL_SECONDS = 30.0
"""The deadline of an ordinary call. Work that takes longer is a job or a stream."""
LONG_CALL_SECONDS = 600.0
"""The deadline of a call that reads a whole table or makes many pictures."""

# Calls that can be repeated safely go to another replica if theirs is lost or stopping.
_REPEATABLE = ("Answer", "GetAttempt", "GetPublishedQuiz", "ListPublishedQuizzes", "RateFit", "StartAttempt")
_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [
        {
            "name": [{"service": "pictrait.api.quiz.v1.AttemptsService", "method": name} for name in _REPEATABLE],
            "retryPolicy": {
                "maxAttempts": 3,
                "initialBackoff": "0.05s",
                "maxBackoff": "0.5s",
                "backoffMultiplier": 4,
                "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"],
            },
        }
    ],
    "retryThrottling": {"maxTokens": 1000, "tokenRatio": 0.5},
}
CONNECTION_OPTIONS = [
    ("grpc.dns_min_time_between_resolutions_ms", 2000),
    ("grpc.max_receive_message_length", -1),
    # The default back-off grows to two minutes, long after a restarted service is back.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Keys and photos must not pass through whatever `http_proxy` names.
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),
]


def keepalive(every_seconds: int) -> list[tuple[str, int]]:
    """Without pings, a replica that froze or lost its node would keep its share of the calls."""
    return [
        ("grpc.keepalive_time_ms", 1000 * every_seconds),
        ("grpc.http2.max_pings_without_data", 0),
        ("grpc.keepalive_timeout_ms", 8000),
        ("grpc.http2.ping_timeout_ms", 8000),
    ]


_OPTIONS = [*CONNECTION_OPTIONS, *keepalive(4), ("grpc.service_config", json.dumps(_SERVICE_CONFIG))]


def bearer(secret: str) -> tuple[tuple[str, str]]:
    return (("authorization", f"Bearer {secret}"),)


class Connection:
    """A blocking channel that sends a key with each call, and a deadline with each call that is not a stream."""

    def __init__(self, address: str, key: str, settings: Settings) -> None:
        self._channel: grpc.Channel = _open(grpc, address, settings)
        self._keyed = grpc.intercept_channel(self._channel, _CallDefaults(key))

    def stub(self, kind: Callable[[grpc.Channel], Stub]) -> Stub:
        return kind(self._keyed)

    def close(self) -> None:
        self._channel.close()


@contextmanager
def domain_errors() -> Iterator[None]:
    """Raise a failed call's status as the domain error that it stands for."""
    try:
        yield
    except grpc.RpcError as failure:
        if failure.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
            raise UnavailableError("The server did not answer in time. Try again.") from failure
        raise error_of(failure.code(), failure.details() or failure.code().name) from failure


class AsyncPeer:
    """An asyncio channel that follows its service to a new port after a restart."""

    def __init__(self, service: str, settings: Settings) -> None:
        self._service = service
        self._settings = settings
        self._address = ""
        self._channel: grpc.aio.Channel | None = None

    def channel(self) -> grpc.aio.Channel:
        if self._channel is None or self._channel.get_state() is not grpc.ChannelConnectivity.READY:
            address = locate(self._service, self._settings)
            if self._channel is None or address != self._address:
                self._address = address
                self._channel = _open(grpc.aio, address, self._settings)
        return self._channel

    async def close(self) -> None:
        if self._channel is not None:
            await self._channel.close()


def _open(library: Any, address: str, settings: Settings) -> Any:
    """library: `grpc` or `grpc.aio`."""
    if settings.tls or settings.tls_ca:
        authorities = settings.tls_ca.read_bytes() if settings.tls_ca else None
        return library.secure_channel(address, grpc.ssl_channel_credentials(authorities), _OPTIONS)
    return library.insecure_channel(address, _OPTIONS)


class _CallDetails(grpc.ClientCallDetails):
    """A call's details, with another deadline and other metadata."""

    def __init__(self, call: grpc.ClientCallDetails, timeout: float | None, metadata: Any) -> None:
        self.method = call.method
        self.credentials = call.credentials
        self.wait_for_ready = call.wait_for_ready
        self.compression = call.compression
        self.timeout = timeout
        self.metadata = metadata


class _CallDefaults(
    grpc.UnaryUnaryClientInterceptor,
    grpc.UnaryStreamClientInterceptor,
    grpc.StreamUnaryClientInterceptor,
    grpc.StreamStreamClientInterceptor,
):
    def __init__(self, key: str) -> None:
        self._credential = bearer(key)

    def intercept_unary_unary(self, continuation: Any, details: Any, request: Any) -> Any:
        timeout = details.timeout or CALL_SECONDS
        return continuation(_CallDetails(details, timeout, self._metadata(details)), request)

    def _intercept_stream(self, continuation: Any, details: Any, request: Any) -> Any:
        return continuation(_CallDetails(details, details.timeout, self._metadata(details)), request)

    intercept_unary_stream = _intercept_stream  # type: ignore[assignment]
    intercept_stream_unary = _intercept_stream  # type: ignore[assignment]
    intercept_stream_stream = _intercept_stream  # type: ignore[assignment]

    def _metadata(self, details: Any) -> tuple[Any, ...]:
        return (*(details.metadata or self._credential), *onward_headers().items())
