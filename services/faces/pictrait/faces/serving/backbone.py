"""The backbone that calls and jobs share. It loads apart from the service's start, as it may need a long download."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from concurrent import futures
from contextlib import asynccontextmanager

import numpy as np

from pictrait.faces.scorer.backbone import Backbone
from pictrait.runtime.errors import PreconditionError, UnavailableError
from pictrait.runtime.inference.network import Network, Outputs, Pixels
from pictrait.runtime.logs import log
from pictrait.runtime.progress import Progress

_SECONDS_TO_REPLY = 5
_SECONDS_BETWEEN_REPORTS = 0.25
_PREPARING = "The faces model is being downloaded and prepared, which happens once. Try again soon."


class SharedBackbone:
    def __init__(self, open_network: Callable[[Progress], Awaitable[Network]]) -> None:
        self.done, self.doing = 0.0, ""
        self._open_network = open_network
        self._loop = asyncio.get_running_loop()
        self._loading: asyncio.Task[tuple[Network, asyncio.Semaphore]] | None = None

    def load(self) -> asyncio.Task[tuple[Network, asyncio.Semaphore]]:
        """Starts loading, unless that is under way or done. After a failure it tries again."""
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            self._loading = asyncio.create_task(self._load())
            self._loading.add_done_callback(_report_failure)
        return self._loading

    async def is_ready(self) -> bool:
        """Starts loading, and waits a moment for it. Until it is ready, `done` and `doing` say how far it is."""
        finished, _ = await asyncio.wait([self.load()], timeout=_SECONDS_BETWEEN_REPORTS)
        return any(loading.result() for loading in finished)

    @asynccontextmanager
    async def before_deadline(self, seconds_left: float | None) -> AsyncIterator[None]:
        """A call waits for the first load as long as its deadline allows, and is then told why it got no answer."""
        is_loaded = self._loading and self._loading.done() and not self._loading.exception()
        patience = None if is_loaded or not seconds_left else max(seconds_left - _SECONDS_TO_REPLY, seconds_left / 2)
        try:
            async with asyncio.timeout(patience):
                yield
        except TimeoutError:
            raise UnavailableError(_PREPARING) from None

    async def weights(self) -> str:
        network, _ = await asyncio.shield(self.load())
        return network.weights

    async def run(self, crops: Iterable[Pixels]) -> Outputs:
        """Crops past the network's capacity wait here, so its queue never overflows."""
        network, turns = await asyncio.shield(self.load())

        async def run_one(crop: Pixels) -> Outputs:
            async with turns:
                return await network.run(crop)

        rows = await asyncio.gather(*map(run_one, crops))
        return {name: np.stack([row[name] for row in rows]) for name in rows[0]}

    def blocking(self, while_waiting: Callable[[str], None]) -> tuple[Backbone, str]:
        """For a job's thread: the backbone and the digest of its weights."""
        weights = asyncio.run_coroutine_threadsafe(self.weights(), self._loop)
        while not weights.done():
            while_waiting(self.doing or "Loading the backbone")
            futures.wait([weights], timeout=_SECONDS_BETWEEN_REPORTS)
        if isinstance(error := weights.exception(), UnavailableError):
            raise PreconditionError(str(error))  # Otherwise the job would wait for minutes, as it does for a restart.
        return lambda crops: asyncio.run_coroutine_threadsafe(self.run(crops), self._loop).result(), weights.result()

    async def _load(self) -> tuple[Network, asyncio.Semaphore]:
        network = await self._open_network(self._note_progress)
        return network, asyncio.Semaphore(network.capacity)

    def _note_progress(self, done: float, doing: str) -> None:
        self.done, self.doing = done, doing


def _report_failure(loading: asyncio.Task[tuple[Network, asyncio.Semaphore]]) -> None:
    if not loading.cancelled() and (error := loading.exception()):
        log.info("the backbone is not loaded; the next call tries again", cause=str(error))
