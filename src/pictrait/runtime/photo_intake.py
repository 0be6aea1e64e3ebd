"""How many photos a service holds at once. Single ones are refused when it is full; a stream is read more slowly."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable
from typing import Generic, Protocol, TypeVar

from pydantic import Field, PositiveInt

from pictrait.runtime.admission import Capacity
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.settings import EnvironmentSettings

# A photo takes one place for each this many bytes that it has begun, so a limit on places also limits memory.
_PLACE_BYTES = 8_000_000
_BUSY = "The service has more photos waiting than it can take. Try again in a moment."


class IntakeSettings(EnvironmentSettings):
    max_waiting_photos: PositiveInt = Field(
        default=256,
        description="How many single photos a replica holds at once. A photo counts once more for each 8 MB.",
    )
    max_photo_streams: PositiveInt = Field(
        default=32,
        description="How many streams of photos may be open at once. Under load an open stream is read more slowly, "
        "and is never refused.",
    )


class _Photo(Protocol):
    image: bytes
    name: str


Photo = TypeVar("Photo", bound=_Photo)
Answer = TypeVar("Answer")
Work = Callable[[Photo, str], Awaitable[Answer]]
"""Takes a request and what to call its photo in an error."""
Outcome = tuple[str, Answer | InvalidInputError]


class Intake:
    """concurrency: how many photos at once keep the service busy."""

    def __init__(self, concurrency: int, settings: IntakeSettings) -> None:
        self._places_per_stream = 2 * concurrency
        self._single_photos = Capacity(settings.max_waiting_photos, _BUSY)
        self._streams = Capacity(settings.max_photo_streams, _BUSY)

    async def one(self, work: Work[Photo, Answer], photo: Photo) -> Answer:
        with self._single_photos.reserve(_places(photo)):
            return await work(photo, photo.name or "The photo")

    async def stream(self, work: Work[Photo, Answer], photos: AsyncIterable[Photo]) -> AsyncGenerator[Outcome[Answer]]:
        """Each photo's name with its answer or its error, in order and as soon as it is ready."""
        with self._streams.reserve():
            window = _Window(work, photos, self._places_per_stream)
            try:
                while outcome := await window.next():
                    yield outcome
            finally:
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
                task, _ = started
                task.cancel()

    async def _read(self, photos: AsyncIterable[Photo]) -> None:
        number = 0
        try:
            async for photo in photos:
                number += 1
                places = _places(photo)
                self._free_places -= places
                task = asyncio.create_task(self._outcome(photo, number))
                self._started.put_nowait((task, places))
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
