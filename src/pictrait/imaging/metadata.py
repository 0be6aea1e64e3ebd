"""What Pictrait reads from, and writes into, a photo's metadata: its credit and the mark of a restyle."""

import re
from dataclasses import dataclass

from PIL import Image
from PIL.ExifTags import Base as Tag

# At four bytes a character, this still fits the 64 KB that a JPEG has for EXIF.
_MAX_CREDIT_LENGTH = 16_000
_MARK = "Pictrait restyle v1 family={family} style={style}"
_MARK_PATTERN = re.compile(_MARK.format(family="([0-9a-f]{32})", style="([0-9]{1,9})"))


@dataclass(frozen=True)
class Restyle:
    """Marks a deliberate variant. `family` is a hash of the source's bytes; style 0 is the source unstyled."""

    family: str
    style: int


def read_exif(image: Image.Image) -> dict[int, object]:
    """The tags that Pictrait uses. Damaged EXIF counts as none, as in every photo viewer."""
    try:
        exif = image.getexif()
        return {tag: exif.get(tag) for tag in (Tag.Orientation, Tag.Artist, Tag.Copyright, Tag.Software)}
    except Exception:  # Pillow's parser raises half a dozen types
        return {}


def read_credit(image: Image.Image, exif: dict[int, object]) -> str:
    author = _text(exif.get(Tag.Artist)) or _text(image.info.get("Author"))
    notice = _text(exif.get(Tag.Copyright)) or _text(image.info.get("Copyright"))
    credit = notice if author in notice else ", ".join(filter(None, [author, notice]))
    return credit if len(credit) <= _MAX_CREDIT_LENGTH else credit[: _MAX_CREDIT_LENGTH - 1] + "…"


def read_mark(exif: dict[int, object]) -> Restyle | None:
    match = _MARK_PATTERN.fullmatch(_text(exif.get(Tag.Software)))
    return Restyle(match[1], int(match[2])) if match else None


def exif_for(credit: str, mark: Restyle | None = None) -> bytes:
    """An EXIF block that holds the credit and the mark, and nothing else."""
    exif = Image.Exif()
    if credit:
        exif[Tag.Artist] = credit.encode()
    if mark:
        exif[Tag.Software] = _MARK.format(family=mark.family, style=mark.style)
    return exif.tobytes()


def _text(value: object) -> str:
    if not isinstance(value, str):
        return ""
    try:
        # Pillow reads EXIF text as Latin-1, but most software writes UTF-8.
        text = value.encode("latin-1").decode()
    except UnicodeError:
        text = value
    return " ".join(text.replace("\0", " ").split())
