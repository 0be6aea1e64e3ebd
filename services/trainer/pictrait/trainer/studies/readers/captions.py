"""The table of the images' credits and alt texts."""

from collections.abc import Sequence

from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_TABLE_BYTES
from pictrait.tables.images import ImageIndex
from pictrait.tables.reading import read_table
from pictrait.trainer.studies.tables import Caption


def read_captions(
    data: bytes, name: str, image_names: Sequence[str], *, max_bytes: int = MAX_TABLE_BYTES
) -> dict[int, Caption]:
    """Read `image` with any of `credit` (or `author`), `license` and `alt`. The keys index `image_names`."""
    table = read_table(data, name, expect=["image"], max_bytes=max_bytes)
    if not any(map(table.has, ("credit", "author", "license", "licence", "alt"))):
        raise InvalidInputError(
            f'{name}: no column is named "credit", "author", "license" or "alt". Add or rename one.'
        )
    images = ImageIndex(image_names).find_all(table, "image")
    table.refuse_repeats(images, "image", "image")

    def first_filled(*columns: str) -> list[str]:
        texts = [table.text(column) for column in columns if table.has(column)]
        return [next((" ".join(text[row].split()) for text in texts if text[row]), "") for row in range(len(table))]

    cells = zip(first_filled("credit", "author"), first_filled("license", "licence"), first_filled("alt"), strict=True)
    return {
        image: Caption(credit if terms in credit else ", ".join(filter(None, [credit, terms])), alt)
        for image, (credit, terms, alt) in zip(images.tolist(), cells, strict=True)
    }
