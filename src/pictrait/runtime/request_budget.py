"""How much memory requests may take. gRPC limits the size of one message, but not how many it holds at once."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import grpc
from cachetools import LRUCache
from google.protobuf.message import DecodeError

from pictrait.runtime.errors import InvalidInputError, OverloadedError
from pictrait.runtime.keys.store import Key

Context = grpc.aio.ServicerContext[Any, Any]

_READS_AT_ONCE = 4
# Up to a megabyte of each has already arrived.
_MAX_WAITING = 256
# Requests up to this size are never refused, so that a job can still be cancelled while photos fill the room.
_SMALL_BYTES = 65_536


class _Turns:
    """The calls of one key on one method, so that slow senders hold up no other kind of call."""

    def __init__(self) -> None:
        self._reading = asyncio.Semaphore(_READS_AT_ONCE)
        self._calls = 0

    async def read(self, context: Context) -> object:
        if self._calls >= _READS_AT_ONCE + _MAX_WAITING:
            raise OverloadedError("Too many of this key's requests are waiting to be read. Send fewer at once.")
        self._calls += 1
        try:
            async with self._reading:
                return await context.read()
        finally:
            self._calls -= 1


class Reception:
    """A message's size is unknown until it has been read. So a few are read at a time, while HTTP/2's flow control
    keeps the rest of the others with their sender, and are then counted against the room."""

    def __init__(self, max_held_bytes: int) -> None:
        self._max_held_bytes = max_held_bytes
        # Visitors have a room of their own, so that they cannot fill that of keys.
        self._held_bytes = {False: 0, True: 0}
        self._turns: LRUCache[tuple[str, str], _Turns] = LRUCache(10_000)

    @asynccontextmanager
    async def holding(self, key: Key, method: str, context: Context, parse: Any) -> AsyncIterator[Any]:
        """Yields the call's one request."""
        wire = await self._turns.setdefault((key.id, method), _Turns()).read(context)
        if not isinstance(wire, bytes):
            raise InvalidInputError("The call ended without a request.")
        size, is_visitor = len(wire), key.role == "visitor"
        held = self._held_bytes[is_visitor]
        if size > _SMALL_BYTES and held and held + size > self._max_held_bytes:
            del wire  # The traceback would keep it.
            raise OverloadedError("The server holds as many large requests as it can. Try again in a moment.")
        try:
            request = parse(wire)
        except DecodeError:
            raise InvalidInputError("The request is not a message of the type that this method takes.") from None
        del wire
        self._held_bytes[is_visitor] += size
        try:
            yield request
        finally:
            self._held_bytes[is_visitor] -= size
