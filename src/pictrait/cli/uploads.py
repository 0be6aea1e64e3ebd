"""Sends the user's files to a service."""

import os
from pathlib import Path

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.trainer.v1.calibration_pb2 import QuestionnaireChoice
from pictrait.cli.output import progress_bar, warn
from pictrait.imaging.names import photos_in
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.files.transfer import upload


def send_photos(connection: Connection, *paths: Path) -> list[File]:
    """A folder's photos are named by their paths within it. With several folders, each starts with its folder's."""
    files: list[tuple[str, Path]] = []
    for path in paths:
        if path.is_dir():
            top = Path(path.resolve().name if len(paths) > 1 else "")
            files += [(text_of(top / photo.relative_to(path)), photo) for photo in _readable(path)]
        else:
            files.append((text_of(Path(path.name)), path))
    with progress_bar() as progress:
        return upload(connection, files, progress)


def send_questionnaire(connection: Connection, which: str) -> QuestionnaireChoice:
    """which: a built-in name, a table's path, or both as NAME=PATH."""
    if (Path(which).suffix and "=" not in which) or Path(which).is_file():
        return QuestionnaireChoice(items=send_file(connection, Path(which)))
    name, _, path = which.partition("=")
    return QuestionnaireChoice(name=name, items=send_file(connection, Path(path).expanduser() if path else None))


def send_file(connection: Connection, path: Path | None) -> File | None:
    return upload(connection, [(text_of(Path(path.name)), path)])[0] if path else None


def _readable(folder: Path) -> list[Path]:
    photos = []
    for photo in some_photos_in(folder):
        try:
            photo.open("rb").close()
        except OSError as error:
            warn(f"Left out: {text_of(photo)}: {error.strerror}.")
        else:
            photos.append(photo)
    return photos


def some_photos_in(folder: Path) -> list[Path]:
    if photos := photos_in(folder):
        return photos
    raise InvalidInputError(f"{folder}: there are no photos here. Give a folder of JPEG, PNG, WebP or HEIC files.")


def text_of(path: Path) -> str:
    """A file's name may be any bytes, but a message holds only valid text."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")
