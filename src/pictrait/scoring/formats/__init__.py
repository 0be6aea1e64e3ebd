"""Question formats. A new one is a subclass of one of the classes in `base`, listed in FORMATS."""

from collections.abc import Sequence
from typing import TypeVar

from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.formats.base import PictureFormat, QuestionFormat
from pictrait.scoring.formats.like_any import LikeAny
from pictrait.scoring.formats.pick_one import PickOne
from pictrait.scoring.formats.rate import Rate
from pictrait.scoring.formats.text import Text

PICK_ONE = PickOne()
LIKE_ANY = LikeAny()
RATE = Rate()
TEXT = Text()
FORMATS: tuple[QuestionFormat, ...] = (PICK_ONE, LIKE_ANY, RATE, TEXT)
PICTURE_FORMATS = tuple(one for one in FORMATS if isinstance(one, PictureFormat))

_Format = TypeVar("_Format", bound=QuestionFormat)


def format_named(name: str) -> QuestionFormat:
    """The format of that name. An unknown name raises InvalidInputError."""
    return _find(name, FORMATS)


def picture_format_named(name: str) -> PictureFormat:
    """The same, among the formats that a quiz can be built in."""
    return _find(name, PICTURE_FORMATS)


def _find(name: str, formats: Sequence[_Format]) -> _Format:
    for one in formats:
        if one.name == name:
            return one
    raise InvalidInputError(f'"{name[:80]}" is not a format. Use {" or ".join(one.name for one in formats)}.')
