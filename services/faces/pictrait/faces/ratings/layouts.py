"""Finding the ratings in a table, whichever way round it is.

A column in PERSON_OR_RATER names who is pictured if each image has one value, and the rater if most have several.
A table in between is refused. Other columns that end in "_id", a mean's spread or count, bookkeeping and sensitive
topics are left out with a note. A table that may pool two judgments is refused: one with two columns for an image, or
one in which a column under an unknown title tells apart one rater's ratings of an image.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.ratings.rated import MAX_ATTRIBUTES, MIN_PEOPLE, SingleRatings
from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.bookkeeping import bookkeeping_by_name, bookkeeping_in
from pictrait.tables.declarations import Declarations
from pictrait.tables.images import ImageIndex
from pictrait.tables.long_tables import VALUE_COLUMNS, name_column, texts_per_key
from pictrait.tables.scores import Raters, read_scores
from pictrait.tables.sensitive import sensitive_topic
from pictrait.tables.summary_rows import refuse_summaries
from pictrait.tables.table import Column, Table, header_key, listed, quoted, words_of

IMAGE = ("image", "file", "filename", "file name", "photo", "picture", "stimulus", "face")
RATER = ("rater", "rater id", "participant", "participant id")
# These name whoever is pictured if each image has one value, and the rater if not.
PERSON_OR_RATER = ("person", "person id", "subject", "subject id")
PERSON = ("identity", "identity id", *PERSON_OR_RATER, "model", "model id", "face id")
# What a table of means gives beside each mean: its spread, and how many rated.
A_STATISTIC = re.compile(
    r"\b(n|sd|std|stde?v|stddev|se|sem|stderr|var|variance|ci|iqr|count|(n|num)?raters|(n|num)ratings)\b"
    r"|\bstandard (dev|err)|^(num|number|no of) "
)
_ABOUT_RATER = ("rater ", "participant ")
_BALANCED_SHARE = 0.8
_MAY_BE_ATTRIBUTE = (
    'this differs between ratings of one image, so it may say what was judged. If it does, name it "attribute", and the'
    ' column of ratings "rating"; if it names the raters, "rater". Otherwise remove it.'
)


@dataclass
class Found:
    """`ratings` count faces by their image. `people` gives the person in each image that names one."""

    declared: Declarations
    ratings: dict[str, SingleRatings] = field(default_factory=dict)
    people: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(
        self,
        attribute: str,
        table: Table,
        columns: Sequence[Column],
        images: NDArray[np.integer],
        raters: Raters,
        rows: NDArray[np.bool_] | None = None,
    ) -> None:
        """Read an attribute's ratings from `rows`, or from all. images: broadcasts to (n_rows, n_columns)."""
        images = np.broadcast_to(images, (len(table), len(columns)))
        if rows is not None:
            table, images, raters = table.where(rows), images[rows], replace(raters, of_row=raters.of_row[rows])
        if topic := sensitive_topic(attribute):
            self.notes.append(f"{quoted(attribute)} was skipped: Pictrait does not learn to judge {topic} from a face.")
            return
        scores = read_scores(table, columns, attribute, self.declared, raters)
        row, place = np.nonzero(np.isfinite(scores.values))
        self.ratings[attribute] = SingleRatings(
            images[row, place].astype(np.int64), raters.of_row[row].astype(np.int64), scores.values[row, place]
        )
        self.notes += scores.notes


def find_ratings(table: Table, names: list[str], chosen: Sequence[str], declared: Declarations) -> Found:
    index, found = ImageIndex(names), Found(declared)
    if image_column := table.first_of(IMAGE):
        return _row_for_each_image(found, table, index, table.position(image_column), chosen)
    images = _images_in_header(table, index, names)
    # A few columns can share an image's name by chance, as "happy" does with happy.jpg.
    by_chance = len(images) < MIN_PEOPLE and 2 * len(images) <= len(table.header)
    if by_chance and any(map(index.matches, table.distinct(0)[0])):
        return _row_for_each_image(found, table, index, 0, chosen)
    if images:
        return _column_for_each_image(found, table, images, chosen[0] if len(chosen) == 1 else "rating")
    raise InvalidInputError(
        f"{table.name}: neither the header nor the first column names images in the folder."
        ' Call the column of file names "image".'
    )


def raters_in(table: Table, column: Column | None) -> Raters:
    if column is None:
        return Raters([], np.full(len(table), -1))
    refuse_summaries(table, column)
    ids, of_row = table.distinct(column)
    return Raters(ids, np.where(np.array(ids)[of_row] == "", -1, of_row))


def _row_for_each_image(
    found: Found, table: Table, index: ImageIndex, image_column: int, chosen: Sequence[str]
) -> Found:
    """Long, wide, or a table of means."""
    images, rater_column = index.find_all(table, image_column), table.first_of(RATER)
    for column in filter(table.has, PERSON):
        if (people := _pictured(table, column, images)) is not None:
            found.people = found.people or people
        elif rater_column is None and column in PERSON_OR_RATER:
            rater_column = column
        else:
            raise table.header_error(column, "one image is given to several people. Name one person for each image.")
    raters = raters_in(table, rater_column)
    keys = (raters.of_row + 1) * (int(images.max()) + 1) + images
    attribute_column, rating_column = name_column(table, keys), table.first_of(VALUE_COLUMNS)
    if attribute_column and (rating_column or attribute_column in ("attribute", "trait", "variable")):
        for attribute, rows in _rows_by_attribute(table, attribute_column).items():
            found.add(attribute, table, [rating_column or "rating"], images[:, None], raters, rows)
        return found

    wanted, all_here = set(map(header_key, chosen)), bool(chosen) and all(map(table.has, chosen))
    others = [
        position
        for position, name in enumerate(table.header)
        if position != image_column and header_key(name) not in (*IMAGE, *RATER, *PERSON)
    ]
    numeric = [position for position in others if _holds_ratings(table, position)]
    # One column of ratings may hold several judgments, whatever its title.
    if len(numeric) <= 2 or rating_column:
        _refuse_codes_of_attributes(table, numeric, keys)
    if len(numeric) == 1 or rating_column:
        _refuse_pooling(table, keys, {image_column}, has_raters=rater_column is not None)
    for position in others:
        name = table.header[position]
        if header_key(name) in wanted or (position in numeric and not all_here):
            found.add(name, table, [name], images[:, None], raters)
        elif not all_here:
            found.notes.append(f"Column {quoted(name) if name else position + 1} is not a rating and was left out.")
    return found


def _holds_ratings(table: Table, column: int) -> bool:
    name = table.header[column]
    if not name or header_key(name).startswith(_ABOUT_RATER) or A_STATISTIC.search(words_of(name)):
        return False
    return table.is_numeric(column) and bool(sensitive_topic(name) or not bookkeeping_in(table, column))


def _refuse_pooling(table: Table, keys: NDArray[np.integer], used: set[int], *, has_raters: bool) -> None:
    """For ratings that no title names: a column of text may tell attributes apart. keys: a rater's view of a face."""
    harmless = ("dates or times",) if has_raters else ("dates or times", "ids")
    for column, name in enumerate(table.header):
        if column in used or header_key(name) in (*IMAGE, *PERSON) or bookkeeping_by_name(table, column) in harmless:
            continue
        is_about_rater = header_key(name).startswith(_ABOUT_RATER) and not has_raters
        if not is_about_rater and not table.is_numeric(column) and texts_per_key(table, column, keys) > 1:
            raise table.header_error(column, _MAY_BE_ATTRIBUTE)


def _refuse_codes_of_attributes(table: Table, columns: Sequence[int], keys: NDArray[np.integer]) -> None:
    """Numbers that every key has equally often, such as 1, 2 and 3, come from a study's design and are no ratings."""
    key_of_row = np.unique(keys, return_inverse=True)[1]
    n_keys = key_of_row.max() + 1
    for column in columns:
        levels, level_of_row = table.distinct(column)
        if 1 < len(levels) <= min(MAX_ATTRIBUTES, 2 * len(table) / n_keys):
            counts = np.bincount(key_of_row * len(levels) + level_of_row, minlength=n_keys * len(levels))
            is_balanced = np.ptp(counts.reshape(n_keys, -1), axis=1) == 0
            if is_balanced.mean() >= _BALANCED_SHARE:
                raise table.header_error(column, _MAY_BE_ATTRIBUTE)


def _pictured(table: Table, column: str, images: NDArray[np.integer]) -> dict[int, str] | None:
    """The person in each image, or None if most images have several, as they would have raters."""
    cells = table.text(column)
    pairs = list(zip(images.tolist(), map(str.casefold, cells), strict=True))
    usual: dict[int, str] = {}
    for (image, who), _ in Counter(pairs).most_common():
        if who:
            usual.setdefault(image, who)
    odd = [row for row, (image, who) in enumerate(pairs) if who and who != usual[image]]
    if not odd:
        return usual
    if 2 * len(set(images[odd])) > len(usual):
        return None
    image = pairs[odd[0]][0]
    elsewhere = cells[pairs.index((image, usual[image]))]
    raise table.error(
        odd,
        column,
        f"this image shows {quoted(cells[odd[0]])} here and {quoted(elsewhere)} in another row. Name one person for"
        ' each image or, if these are raters, call the column "rater".',
    )


def _column_for_each_image(found: Found, table: Table, images: dict[int, int], attribute: str) -> Found:
    """A row for each rater. images: that of each column which has one."""
    _refuse_repeated_images(table, images)
    rater_column = table.first_of((*RATER, *PERSON))
    by_row = Raters([f"row {row}" for row in table.rows.tolist()], np.arange(len(table)))
    raters = raters_in(table, rater_column) if rater_column else by_row
    if not (attribute_column := name_column(table, raters.of_row)):
        _refuse_pooling(table, raters.of_row, set(images), has_raters=True)
        others = [at for at in range(len(table.header)) if at not in images and _holds_ratings(table, at)]
        _refuse_codes_of_attributes(table, others, raters.of_row)
    groups = _rows_by_attribute(table, attribute_column) if attribute_column else {attribute: np.full(len(table), True)}
    for name, rows in groups.items():
        found.add(name, table, list(images), np.array(list(images.values())), raters, rows)
    known = (*RATER, *PERSON, attribute_column)
    if unused := [name for at, name in enumerate(table.header) if at not in images and header_key(name) not in known]:
        found.notes.append(f"These columns have no photo in the folder and were left out: {listed(unused, 10)}.")
    return found


def _refuse_repeated_images(table: Table, images: dict[int, int]) -> None:
    first_column: dict[int, int] = {}
    for column, image in images.items():
        if (earlier := first_column.setdefault(image, column)) != column:
            raise table.header_error(
                column,
                f"columns {earlier + 1} and {column + 1} are for the same image, so they may hold two judgments. Give"
                ' each judgment its own rows, with a column "attribute" that names it.',
            )


def _images_in_header(table: Table, index: ImageIndex, names: list[str]) -> dict[int, int]:
    """The image of each column that has one."""
    # Photo sets add the pose: 001 stands for 001_03.jpg.
    by_prefix = ImageIndex([name.rpartition("/")[2].partition("_")[0] + f".{at}" for at, name in enumerate(names)])
    images = {}
    for position, name in enumerate(table.header):
        match name and (index.matches(name) or by_prefix.matches(name)):
            case [image]:
                images[position] = image
            case [one, other, *_]:
                choices = f"{quoted(names[one])} or {quoted(names[other])}"
                raise table.header_error(position, f"this could be {choices}. Give the image's whole name.")
    return images


def _rows_by_attribute(table: Table, column: str) -> dict[str, NDArray[np.bool_]]:
    names, of_row = table.labels(column)
    if len(names) > MAX_ATTRIBUTES:
        raise table.header_error(column, f"there are {len(names):,} attributes. Keep {MAX_ATTRIBUTES} at most.")
    return {name: of_row == at for at, name in enumerate(names)}
