"""How much memory requests may take. gRPC limits the size of one message, but not how many it holds at once."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import grpc
from cachetools import LRUCache
from google.protobuf.message import DecodeError

from pictrait.runtime.admission import Capacity
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.keys.store import Key

Context = grpc.aio.ServicerContext[Any, Any]

_READS_AT_ONCE = 4
# Up to a megabyte of each has already arrived.
_MAX_WAITING = 256
# Requests up to this size are never refused, so that a job can still be cancelled while photos use up the budget.
_SMALL_BYTES = 65_536

_TOO_MANY = "Too many of this key's requests are waiting to be read. Send fewer at once."
_FULL = "The server holds as many large requests as it can. Try again in a moment."


class RequestBudget:
    """Counts the bytes of the requests that a service holds.

    A message's size is unknown until it has been read. So only a few are read at a time, while HTTP/2's flow control
    keeps the others with their senders.
    """

    def __init__(self, max_held_bytes: int) -> None:
        self._bytes_of_keys = Capacity(max_held_bytes, _FULL)
        # Visitors have a budget of their own, so that they cannot use up that of keys.
        self._bytes_of_visitors = Capacity(max_held_bytes, _FULL)
        self._queues: LRUCache[tuple[str, str], _ReadQueue] = LRUCache(10_000)

    @asynccontextmanager
    async def receive(self, key: Key, method: str, context: Context, parse: Any) -> AsyncIterator[Any]:
        """Yields the call's one request, which counts against the budget until the block ends."""
        queue = self._queues.setdefault((key.id, method), _ReadQueue())
        budget = self._bytes_of_visitors if key.role == "visitor" else self._bytes_of_keys
        with budget.reserve(0) as reservation:
            serialized = await queue.read(context)
            try:
                if len(serialized) > _SMALL_BYTES:
                    reservation.grow_to(len(serialized))
                request = parse(serialized)
            except DecodeError:
                raise InvalidInputError("The request is not a message of the type that this method takes.") from None
            finally:
                del serialized  # A long call, or a refusal's traceback, would keep it.
            yield request


class _ReadQueue:
    """The calls of one key on one method, so that slow senders hold up no other kind of call."""

    def __init__(self) -> None:
        self._calls = Capacity(_READS_AT_ONCE + _MAX_WAITING, _TOO_MANY)
        self._reading = asyncio.Semaphore(_READS_AT_ONCE)

    async def read(self, context: Context) -> bytes:
        with self._calls.reserve():
            async with self._reading:
                serialized = await context.read()
        if not isinstance(serialized, bytes):
            raise InvalidInputError("The call ended without a request.")
        return serialized
