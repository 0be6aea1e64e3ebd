"""The table of favorites or ratings, long or wide."""

import posixpath
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pictrait.imaging.names import PHOTO_SUFFIXES
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_TABLE_BYTES
from pictrait.tables.bookkeeping import bookkeeping_in
from pictrait.tables.declarations import NOTHING_DECLARED, Declarations
from pictrait.tables.images import ImageIndex
from pictrait.tables.scores import Raters, read_scores
from pictrait.tables.table import Table, listed
from pictrait.trainer.studies.readers.marks import marks_in, refuse_unnamed_marks
from pictrait.trainer.studies.readers.persons import Persons, persons_in, read_person_table, without_people
from pictrait.trainer.studies.tables import Preferences

Images = NDArray[np.int32]

# What --missing and --range call the ratings, in a wide table too.
RATING = "rating"


def read_favorites(
    data: bytes,
    name: str,
    people_ids: Sequence[str],
    image_names: Sequence[str],
    *,
    left_out: Collection[str] = (),
    id_column: str = "",
    max_bytes: int = MAX_TABLE_BYTES,
) -> Preferences:
    """Read `person,image` with an optional `favorite`, or `person` and a column for each image. 1 marks a favorite."""
    table = without_people(read_person_table(data, name, id_column, max_bytes), left_out)
    persons = persons_in(table, people_ids)
    if not table.has("image"):
        columns, images = _wide(table, persons, image_names)
    else:
        images = _long(table, persons, image_names)
        # With such a column, the table also lists images that were not chosen.
        if not (marked_by := table.first_of(("favorite", "favourite", "rating"))):
            refuse_unnamed_marks(table, persons.of_row, images[:, 0])
            return Preferences(persons.of_row, images[:, 0], None, persons.ids, _notes(table, persons, []))
        columns = [table.position(marked_by)]
    marks = np.array([marks_in(table, column) for column in columns]).T
    return _preferences(table, persons, columns, images, marks)


def read_ratings(
    data: bytes,
    name: str,
    people_ids: Sequence[str] | None,
    image_names: Sequence[str],
    *,
    left_out: Collection[str] = (),
    id_column: str = "",
    declared: Declarations = NOTHING_DECLARED,
    max_bytes: int = MAX_TABLE_BYTES,
    allow_other_images: bool = False,
) -> Preferences:
    """Read `person,image,rating`, or `person` and a column for each image. An empty rating is left out.

    Without `people_ids`, the people are those of the table, in its order. Other images, where allowed, are numbered
    after those of `image_names`.
    """
    table = without_people(read_person_table(data, name, id_column, max_bytes), left_out)
    table, notes = _without_footnotes(table) if people_ids is None else (table, [])
    persons = persons_in(table, people_ids)
    others = _other_images(table, image_names) if allow_other_images else []
    image_names = [*image_names, *others]
    if table.has("image"):
        columns, images = [table.position(RATING)], _long(table, persons, image_names)
    else:
        columns, images = _wide(table, persons, image_names)
    ratings = read_scores(table, columns, RATING, declared, Raters(persons.ids, persons.of_row))
    rated = _preferences(table, persons, columns, images, ~np.isnan(ratings.values), ratings.values)
    return replace(rated, notes=notes + rated.notes + ratings.notes, other_images=others)


def _without_footnotes(table: Table) -> tuple[Table, list[str]]:
    """With no table of people to go by, a row of several words and nothing beside them is nobody."""
    cells, of_row = table.distinct("person")
    is_note = np.array([" " in cell for cell in cells])[of_row] & (np.count_nonzero(table.cells, axis=1) == 1)
    if is_note.all() or not is_note.any():
        return table, []
    footnotes = listed(table.where(is_note).text("person"), 5)
    return table.where(~is_note), [f"{table.name}: these rows hold no rating and were left out: {footnotes}."]


def _preferences(
    table: Table,
    persons: Persons,
    columns: list[int],
    images: Images,
    given: NDArray[np.bool_],
    ratings: NDArray[np.float64] | None = None,
) -> Preferences:
    """given, ratings: (n_rows, n_columns). `images` broadcasts to that shape."""
    row, place = np.nonzero(given)
    if not len(row):
        raise InvalidInputError(f"{table.name}: the table holds no preference. Fill it in, or choose another file.")
    image = np.broadcast_to(images, given.shape)[row, place]
    rating = None if ratings is None else ratings[row, place].astype(np.float32)
    return Preferences(persons.of_row[row], image, rating, persons.ids, _notes(table, persons, columns))


def _notes(table: Table, persons: Persons, columns: list[int]) -> list[str]:
    used = {*columns, *(table.position(title) for title in ("person", "image") if table.has(title))}
    others = [title for column, title in enumerate(table.header) if title and column not in used]
    unused = [f"{table.name}: these columns were not used: {listed(others)}."] if others else []
    return [*table.notes, *persons.notes, *unused]


def _long(table: Table, persons: Persons, image_names: Sequence[str]) -> Images:
    """(n_rows, 1), the image of each row."""
    images = ImageIndex(image_names).find_all(table, "image")
    table.refuse_repeats(persons.of_row.astype(np.int64) * len(image_names) + images, "image", "person and image")
    return images[:, None]


def _wide(table: Table, persons: Persons, image_names: Sequence[str]) -> tuple[list[int], Images]:
    """The columns that are for images, and the image of each."""
    index = ImageIndex(image_names)
    columns = _image_columns(table, index)
    if not any(index.matches(table.header[column]) for column in columns):
        raise InvalidInputError(
            f'{table.name}, row {table.header_row}: no column is named "image", and none is named after an image.'
            f" The header has {listed(table.header)}. Rename the columns."
        )
    column_of: dict[int, int] = {}
    for column in columns:
        try:
            image = index.find(table.header[column])
        except InvalidInputError as problem:
            raise table.header_error(column, f"{problem} If the column is not for an image, remove it.") from None
        if (earlier := column_of.setdefault(image, column)) != column:
            raise table.header_error(column, f"column {earlier + 1} has the same image. Remove one of the two.")
    table.refuse_repeats(persons.of_row, "person", "person")
    return columns, np.array(list(column_of), dtype=np.int32)


def _image_columns(table: Table, index: ImageIndex) -> list[int]:
    """Notes and bookkeeping are passed over, but numbers under an unknown name are most likely for a missing image."""
    return [
        column
        for column, title in enumerate(table.header)
        if title
        and column != table.position("person")
        and (
            index.matches(title)
            or (posixpath.splitext(title)[1].lower() in PHOTO_SUFFIXES and table.cells[:, column].any())
            or (table.is_numeric(column) and not bookkeeping_in(table, column))
        )
    ]


def _other_images(table: Table, image_names: Sequence[str]) -> list[str]:
    index = ImageIndex(image_names)
    named = (
        table.distinct("image")[0] if table.has("image") else [table.header[c] for c in _image_columns(table, index)]
    )
    # Where the table spells an image exactly, a cell that merely resembles it is another image.
    exact = {match for name in filter(index.has, named) for match in index.matches(name)}
    return [name for name in named if name and not index.has(name) and exact.issuperset(index.matches(name))]
