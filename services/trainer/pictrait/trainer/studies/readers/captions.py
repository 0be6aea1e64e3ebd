"""The table of the images' credits and alt texts."""

from collections.abc import Sequence

from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_TABLE_BYTES
from pictrait.tables.images import ImageIndex
from pictrait.tables.reading import read_table
from pictrait.tables.table import Table, header_key, listed
from pictrait.trainer.studies.tables import Caption

_CREDIT, _LICENSE, _ALT = ("credit", "author"), ("license", "licence"), ("alt", "alt text")
CAPTION_COLUMNS = (*_CREDIT, *_LICENSE, *_ALT)


def read_captions(
    data: bytes, name: str, image_names: Sequence[str], *, max_bytes: int = MAX_TABLE_BYTES
) -> tuple[dict[int, Caption], list[str]]:
    """Read `image` with any of `credit` (or `author`), `license` and `alt`.

    Returns the captions by position in `image_names`, and notes on how the table was read.
    """
    table = read_table(data, name, expect=["image"], max_bytes=max_bytes)
    if not any(map(table.has, CAPTION_COLUMNS)):
        raise InvalidInputError(
            f'{name}: no column is named "credit", "author", "license" or "alt". Add or rename one.'
        )
    images = ImageIndex(image_names).find_all(table, "image")
    table.refuse_repeats(images, "image", "image")
    notes = list(table.notes)
    if others := [title for title in table.header if title and header_key(title) not in ("image", *CAPTION_COLUMNS)]:
        notes.append(f'{name}: these columns were not used: {listed(others)}. Only "credit", "license" and "alt" are.')
    return dict(zip(images.tolist(), captions_in(table), strict=True)), notes


def captions_in(table: Table) -> list[Caption]:
    """Each row's, from whichever of CAPTION_COLUMNS the table has."""

    def first_filled(*columns: str) -> list[str]:
        texts = [table.text(column) for column in columns if table.has(column)]
        return [next((" ".join(text[row].split()) for text in texts if text[row]), "") for row in range(len(table))]

    cells = zip(first_filled(*_CREDIT), first_filled(*_LICENSE), first_filled(*_ALT), strict=True)
    return [
        Caption(credit if terms in credit else ", ".join(filter(None, [credit, terms])), alt)
        for credit, terms, alt in cells
    ]
