"""Keeps a client's stream of requests small and short.

A proxy takes a whole stream for one request's body. nginx limits that body's size, and Traefik gives it a minute.
"""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import Generic, TypeVar

from google.protobuf.message import Message

Request = TypeVar("Request", bound=Message)
Reply = TypeVar("Reply")

MAX_STREAM_BYTES = 32_000_000
MAX_STREAM_SECONDS = 20.0
# Small requests queue up in the connection's buffers long before they are worked on, where the clock cannot see them.
_MAX_ANSWERED_REQUESTS = 64


class StreamBudget:
    """What one stream has sent. Its time runs from the moment that this is made."""

    def __init__(self, max_requests: int) -> None:
        self._max_requests = max_requests
        self._start = monotonic()
        self._requests = 0
        self._bytes = 0

    def spend(self, request: Message) -> float:
        """Counts a request. Returns the share that is now used of the nearest bound."""
        self._requests += 1
        self._bytes += request.ByteSize()
        seconds = monotonic() - self._start
        return max(self._requests / self._max_requests, self._bytes / MAX_STREAM_BYTES, seconds / MAX_STREAM_SECONDS)


def in_bounded_streams(
    call: Callable[[Iterator[Request]], Iterable[Reply]], requests: Iterable[Request]
) -> Iterator[Reply]:
    """The replies of a call that answers each request in turn, made as often as the bounds require.

    The next call starts while the last replies of the one before are still coming, so the service is never left idle.
    """
    unsent = iter(requests)
    stream: _Stream[Request, Reply] | None = _Stream(call, unsent)
    while stream:
        following = None
        for reply in stream.replies:
            if stream.is_full and not following:
                following = _Stream(call, unsent)
            yield reply
        if stream.is_full and not following:
            following = _Stream(call, unsent)
        stream = following


class _Stream(Generic[Request, Reply]):
    """One call, which gRPC's own thread feeds from `unsent` until the budget is used."""

    def __init__(self, call: Callable[[Iterator[Request]], Iterable[Reply]], unsent: Iterator[Request]) -> None:
        self.is_full = False
        self.replies = call(self._take(unsent))

    def _take(self, unsent: Iterator[Request]) -> Iterator[Request]:
        budget = StreamBudget(_MAX_ANSWERED_REQUESTS)
        for request in unsent:
            self.is_full = budget.spend(request) >= 1
            yield request
            if self.is_full:
                return
