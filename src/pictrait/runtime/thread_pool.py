"""Threads for blocking work, with a queue that cannot grow without end."""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from pictrait.runtime.admission import Capacity

Outcome = TypeVar("Outcome")

_BUSY = "The server has more work waiting than it can take. Try again in a moment."


class Threads:
    """Work that is given threads of its own cannot be held up by any other. For use from one event loop."""

    def __init__(self, name: str, count: int, max_waiting: int) -> None:
        self._pool = ThreadPoolExecutor(count, name)
        self._calls = Capacity(count + max_waiting, _BUSY)

    async def run(self, work: Callable[..., Outcome], *arguments: object) -> Outcome:
        with self._calls.reserve():
            context = contextvars.copy_context()
            return await asyncio.get_running_loop().run_in_executor(self._pool, context.run, work, *arguments)

    async def each(self, items: Iterator[Outcome]) -> AsyncIterator[Outcome]:
        """The items of an iterator that blocks. None of them may be None."""
        while (item := await self.run(lambda: next(items, None))) is not None:
            yield item
