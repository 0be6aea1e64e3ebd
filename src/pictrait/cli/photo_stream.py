"""Runs files and folders through a streaming call that answers each photo in turn."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import typer

from pictrait.cli.output import complain, print_json, progress_bar
from pictrait.cli.uploads import some_photos_in, text_of
from pictrait.runtime.errors import TooLargeError
from pictrait.runtime.limits import too_large


def expand(paths: Sequence[Path]) -> list[Path]:
    return [photo for path in paths for photo in (some_photos_in(path) if path.is_dir() else [path])]


def stream_photos(
    photos: Sequence[Path],
    max_bytes: int,
    call: Callable[[Iterator[tuple[str, bytes]]], Iterable[Any]],
    show: Callable[[str, Any], None],
    as_json: bool,
    on_failure: Callable[[str, str], None] = lambda name, error: None,
    on_end: Callable[[], None] = lambda: None,
) -> None:
    """call: takes names with bytes, and gives a response for each, whose `error` is set if the photo is unreadable.

    Every photo gets its line, in order; if any failed, the exit status is 1. `on_end` runs before that exit.
    """
    # A photo that cannot be read here waits in line, with its error, among those that were sent.
    line: deque[tuple[str, str]] = deque()
    failures = 0

    def readable() -> Iterator[tuple[str, bytes]]:
        for photo in photos:
            name, data, error = _read(photo, max_bytes)
            line.append((name, error))
            if not error:
                yield name, data

    def fail(name: str, error: str) -> None:
        nonlocal failures
        failures += 1
        on_failure(name, error)
        if as_json:
            print_json({"file": name, "error": error})
        else:
            complain(error)

    with progress_bar() as progress:
        for done, response in enumerate(call(readable()), 1):
            name, error = line.popleft()
            while error:
                fail(name, error)
                name, error = line.popleft()
            if response.error:
                fail(name, response.error)
            else:
                show(name, response)
            if len(photos) > 1:
                progress(done / len(photos), f"Analyzing photos ({done:,} of {len(photos):,})")
    for unsent in line:
        fail(*unsent)
    on_end()
    if failures:
        raise typer.Exit(1)


def read_photo(photo: Path, max_bytes: int) -> bytes:
    if photo.stat().st_size > max_bytes:
        raise too_large(text_of(photo), max_bytes)
    return photo.read_bytes()


def _read(photo: Path, max_bytes: int) -> tuple[str, bytes, str]:
    name = text_of(photo)
    try:
        return name, read_photo(photo, max_bytes), ""
    except TooLargeError as error:
        return name, b"", str(error)
    except OSError as error:
        return name, b"", f"{name}: {error.strerror}."
