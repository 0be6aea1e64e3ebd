"""How many photos a service holds at once. Single ones are refused when it is full; a stream is read more slowly."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable
from typing import Generic, Protocol, TypeVar

from pydantic import PositiveInt

from pictrait.runtime.errors import InvalidInputError, OverloadedError
from pictrait.runtime.settings import EnvironmentSettings

# A photo takes one place for each this many bytes that it has begun, so a limit on places also limits memory.
_PLACE_BYTES = 8_000_000
_BUSY = "The service has more photos waiting than it can take. Try again in a moment."


class IntakeSettings(EnvironmentSettings):
    max_waiting_photos: PositiveInt = 256
    max_photo_streams: PositiveInt = 32


class _Photo(Protocol):
    image: bytes
    name: str


Photo = TypeVar("Photo", bound=_Photo)
Answer = TypeVar("Answer")
Work = Callable[[Photo, str], Awaitable[Answer]]
"""Takes a request and what to call its photo in an error."""
Outcome = tuple[str, Answer | InvalidInputError]


class Intake:
    """capacity: how many photos at once keep the service busy."""

    def __init__(self, capacity: int, settings: IntakeSettings) -> None:
        self._capacity = capacity
        self._free_places = settings.max_waiting_photos
        self._free_streams = settings.max_photo_streams

    async def one(self, work: Work[Photo, Answer], photo: Photo) -> Answer:
        if self._free_places <= 0:
            raise OverloadedError(_BUSY)
        places = _places(photo)
        self._free_places -= places
        try:
            return await work(photo, photo.name or "The photo")
        finally:
            self._free_places += places

    async def stream(self, work: Work[Photo, Answer], photos: AsyncIterable[Photo]) -> AsyncGenerator[Outcome[Answer]]:
        """Each photo's name with its answer or its error, in order and as soon as it is ready."""
        if self._free_streams <= 0:
            raise OverloadedError(_BUSY)
        self._free_streams -= 1
        window = _Window(work, photos, 2 * self._capacity)
        try:
            while outcome := await window.next():
                yield outcome
        finally:
            self._free_streams += 1
            window.cancel()


class _Window(Generic[Photo, Answer]):
    """The photos of one stream that have been read and not yet answered."""

    def __init__(self, work: Work[Photo, Answer], photos: AsyncIterable[Photo], places: int) -> None:
        self._work = work
        self._free_places = places
        self._has_room = asyncio.Event()
        self._started: asyncio.Queue[tuple[asyncio.Task[Outcome[Answer]], int] | None] = asyncio.Queue()
        self._reader = asyncio.create_task(self._read(photos))

    async def next(self) -> Outcome[Answer] | None:
        started = await self._started.get()
        if started is None:
            await self._reader  # Raises if the stream broke instead of ending.
            return None
        task, places = started
        outcome = await task
        self._free_places += places
        self._has_room.set()
        return outcome

    def cancel(self) -> None:
        self._reader.cancel()
        while not self._started.empty():
            if started := self._started.get_nowait():
                started[0].cancel()

    async def _read(self, photos: AsyncIterable[Photo]) -> None:
        number = 0
        try:
            async for photo in photos:
                number, places = number + 1, _places(photo)
                self._free_places -= places
                self._started.put_nowait((asyncio.create_task(self._outcome(photo, number)), places))
                while self._free_places <= 0:
                    self._has_room.clear()
                    await self._has_room.wait()
        finally:
            self._started.put_nowait(None)

    async def _outcome(self, photo: Photo, number: int) -> Outcome[Answer]:
        try:
            return photo.name, await self._work(photo, photo.name or f"Photo {number}")
        except InvalidInputError as error:
            return photo.name, InvalidInputError(str(error))  # Without the traceback, whose frames hold the photo.


def _places(photo: _Photo) -> int:
    return 1 + len(photo.image) // _PLACE_BYTES
