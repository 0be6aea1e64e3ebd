"""Tables of ratings to `RatedFaces`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pictrait.faces.ratings import layouts, us_adult_faces
from pictrait.faces.ratings.rated import MAX_ATTRIBUTES, RatedFaces, SingleRatings
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_TABLE_BYTES
from pictrait.tables.declarations import NOTHING_DECLARED, Declarations
from pictrait.tables.formats import sheets_in
from pictrait.tables.reading import read_table
from pictrait.tables.table import Table, header_key, quoted


def read_rated_faces(
    files: Mapping[str, bytes],
    image_names: list[str],
    chosen: Sequence[str] = (),
    max_bytes: int = MAX_TABLE_BYTES,
    declared: Declarations = NOTHING_DECLARED,
) -> RatedFaces:
    """files: each table by its name. image_names: paths within the image folder.

    chosen: the attributes that the user named. Their columns are read, whatever they look like. A single one also names
    the judgment of a table that has a column for each image and does not say what was judged.
    """
    ratings: dict[str, SingleRatings] = {}
    named: dict[int, str] = {}
    notes: list[str] = []
    for name, data in files.items():
        table = _read(data, name, max_bytes)
        if all(map(table.has, us_adult_faces.KEYS)):
            found = us_adult_faces.find_ratings(table, image_names, declared)
        else:
            found = layouts.find_ratings(table, image_names, chosen, declared)
        named |= found.people
        notes += [*table.notes, *found.notes]
        for judged, singles in found.ratings.items():
            if header_key(judged) in map(header_key, ratings):
                raise InvalidInputError(f"{name}: {quoted(judged)} is also rated in another table. Keep one of them.")
            ratings[judged] = singles
    declared.refuse_other_names(list(ratings))
    if len(ratings) > MAX_ATTRIBUTES:
        raise InvalidInputError(f"{', '.join(files)}: there are {len(ratings):,} attributes. Keep {MAX_ATTRIBUTES}.")

    images = np.unique(np.concatenate([np.empty(0, np.int64), *(one.face for one in ratings.values())]))
    number: dict[str | int, int] = {}
    people = np.array([number.setdefault(named.get(image, image), len(number)) for image in images.tolist()], np.int64)
    if not named:
        notes.append('No "person" column names who is pictured, so each photo counts as a different person.')
    by_face = [replace(one, face=np.searchsorted(images, one.face)) for one in ratings.values()]
    return RatedFaces(images, people, list(ratings), by_face, notes).usable(", ".join(files))


def _read(data: bytes, name: str, max_bytes: int) -> Table:
    titles = {sheet.title for sheet in sheets_in(data, name, None, max_bytes)}
    if us_adult_faces.MEANS not in titles:
        return read_table(data, name, likely=(*layouts.IMAGE, *layouts.RATER), max_bytes=max_bytes)
    table = read_table(data, name, expect=us_adult_faces.KEYS, sheet=us_adult_faces.MEANS, max_bytes=max_bytes)
    # The paper takes gender as two classes, which only the final values give.
    if us_adult_faces.SINGLE_RATINGS not in titles or us_adult_faces.is_demographic(table):
        return table
    return read_table(data, name, expect=us_adult_faces.KEYS, sheet=us_adult_faces.SINGLE_RATINGS, max_bytes=max_bytes)
