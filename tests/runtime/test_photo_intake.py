import asyncio
import itertools
from contextlib import aclosing
from types import SimpleNamespace

import pytest

from pictrait.runtime.errors import OverloadedError
from pictrait.runtime.photo_intake import Intake, IntakeSettings

LARGEST = bytes(50_000_000)


class GatedAnalyzer:
    """Finishes nothing until its gate is open, and then the later photos first."""

    def __init__(self):
        self.gate = asyncio.Event()
        self.working = 0

    async def analyze(self, photo, name):
        self.working += 1
        try:
            await self.gate.wait()
            await asyncio.sleep(0.01 / self.working)
            return f"analysis of {name}"
        finally:
            self.working -= 1


def intake_of(max_waiting):
    return Intake(8, IntakeSettings(max_waiting_photos=max_waiting, max_photo_streams=1))


def photo(data, name):
    return SimpleNamespace(image=data, name=name)


async def photos(data, numbers):
    for number in numbers:
        yield photo(data, str(number))


async def settle():
    await asyncio.sleep(0.05)


@pytest.mark.parametrize(("data", "most_held"), [(b"small", 16), (LARGEST, 3)], ids=["small", "50 MB"])
async def test_a_stream_is_read_no_faster_than_its_answers_are_taken(data, most_held):
    analyzer, read = GatedAnalyzer(), itertools.count()
    analyzer.gate.set()
    async with aclosing(intake_of(1).stream(analyzer.analyze, photos(data, read))) as outcomes:
        taken = [await anext(outcomes) for _ in range(40)]
        await settle()
    assert taken == [(str(number), f"analysis of {number}") for number in range(40)]
    assert next(read) - 40 == most_held


@pytest.mark.parametrize(("data", "most_held"), [(b"small", 21), (LARGEST, 3)], ids=["small", "50 MB"])
async def test_single_photos_past_the_limit_are_refused_until_there_is_room(data, most_held):
    analyzer = GatedAnalyzer()
    intake = intake_of(21)
    waiting = asyncio.gather(*(intake.one(analyzer.analyze, photo(data, "photo")) for _ in range(most_held)))
    await settle()
    with pytest.raises(OverloadedError):
        await intake.one(analyzer.analyze, photo(b"small", "one more"))
    analyzer.gate.set()
    await waiting
    assert await intake.one(analyzer.analyze, photo(data, "later")) == "analysis of later"


async def test_a_cancelled_stream_stops_its_work_and_frees_its_place():
    analyzer = GatedAnalyzer()
    intake = intake_of(1)
    first = asyncio.ensure_future(anext(intake.stream(analyzer.analyze, photos(b"small", itertools.count()))))
    await settle()
    with pytest.raises(OverloadedError):
        await anext(intake.stream(analyzer.analyze, photos(b"small", [0])))
    first.cancel()
    await settle()
    assert analyzer.working == 0
    analyzer.gate.set()
    assert [name async for name, _ in intake.stream(analyzer.analyze, photos(b"small", [0]))] == ["0"]


async def test_a_stream_that_breaks_is_not_taken_for_one_that_ended():
    async def breaking():
        yield photo(b"small", "0")
        raise ConnectionError

    analyzer = GatedAnalyzer()
    analyzer.gate.set()
    outcomes = intake_of(1).stream(analyzer.analyze, breaking())
    await anext(outcomes)
    with pytest.raises(ConnectionError):
        await anext(outcomes)
