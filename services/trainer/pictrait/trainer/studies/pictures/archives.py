"""The photos in a zip file. Nothing is unpacked to a path, so a name is only ever a label."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from pictrait.imaging.names import PHOTO_SUFFIXES, is_visible
from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.runtime.limits import too_large

MAX_ENTRIES = 100_000
# Photos hardly compress, except for flat bitmaps; the allowance is for a few of those.
_MAX_EXPANSION = 20
_ALLOWANCE_BYTES = 200_000_000
_UTF8_FLAG = 0x800
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class Entry:
    """done: the share of the zip that has been read. Either `data` or `error` is empty."""

    name: str
    done: float
    data: bytes = b""
    error: str = ""


def photos_in_zip(archive: IO[bytes], name: str, max_image_bytes: int) -> Iterator[Entry]:
    """Each photo by its path, or why it cannot be had. Other files are passed over."""
    try:
        opened = zipfile.ZipFile(archive)
    except _FAULTS:
        raise InvalidInputError(f"{name}: this is not a whole zip file. Make it and send it again.") from None
    with opened:
        if len(opened.infolist()) > MAX_ENTRIES:
            raise TooLargeError(f"{name}: the zip holds more than {MAX_ENTRIES:,} files. Split it.")
        named = [(_label(info), info) for info in opened.infolist() if not info.is_dir()]
        photos = sorted((pair for pair in named if is_photo(pair[0])), key=lambda pair: pair[0])
        limit = max(_ALLOWANCE_BYTES, _MAX_EXPANSION * archive.seek(0, 2))
        if sum(info.file_size for _, info in photos if info.file_size <= max_image_bytes) > limit:
            raise TooLargeError(
                f"{name}: the zip expands to more than {limit / 1e6:,.0f} MB, the limit for its size. "
                "Send the photos themselves."
            )
        for label, _ in named:
            if label.lower().endswith(".zip") and all(map(is_visible, label.split("/"))):
                yield Entry(label, 0, error=f"{label}: a zip inside a zip is not opened. Send it by itself.")
        for index, (label, info) in enumerate(photos):
            try:
                yield Entry(label, index / len(photos), data=_read(opened, info, label, max_image_bytes))
            except InvalidInputError as error:
                yield Entry(label, index / len(photos), error=str(error))


def is_photo(path: str) -> bool:
    """By the rule for a folder's files."""
    return all(map(is_visible, path.split("/"))) and posixpath.splitext(path)[1].lower() in PHOTO_SUFFIXES


def plain_path(path: str) -> str:
    """A relative path with forward slashes, and with no way out of its folder."""
    return posixpath.normpath("/" + path.replace("\\", "/").replace("\0", "").lstrip("/"))[1:]


def _label(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:
        # macOS writes UTF-8 without saying so.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = info.filename
    return plain_path(name)


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo, label: str, max_bytes: int) -> bytes:
    if info.file_size > max_bytes:
        raise too_large(label, max_bytes)
    # zipfile bounds what one step of inflating gives, but not one of bzip2 or LZMA.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidInputError(f"{label}: it is compressed in an unusual way. Make the zip with the default settings.")
    try:
        with archive.open(info) as entry:
            # Never more than the entry declares, whatever it really holds.
            return entry.read(info.file_size)
    except RuntimeError:
        raise InvalidInputError(f"{label}: it needs a password. Make the zip without one.") from None
    except _FAULTS:
        raise InvalidInputError(f"{label}: its copy in the zip is damaged. Make the zip again.") from None
