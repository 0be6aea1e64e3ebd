"""An author's table of pictures, each with its question, caption, trait and direction."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pictrait.api.quiz.v1.content_pb2 import Trait
from pictrait.api.trainer.v1.authoring_pb2 import AuthoredKey, AuthoredPicture, AuthoredQuestion
from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.runtime.limits import MAX_QUESTIONS
from pictrait.scoring.formats import PICK_ONE, RATE, picture_format_named
from pictrait.scoring.formats.base import PictureFormat
from pictrait.tables.images import ImageIndex
from pictrait.tables.numbers import MISSING, rough_value
from pictrait.tables.reading import read_table
from pictrait.tables.table import Table, header_key, listed, quoted
from pictrait.trainer.methods.preparation.settings import MAX_OPTIONS
from pictrait.trainer.studies.pictures.composed_questions import MAX_PROMPT
from pictrait.trainer.studies.questionnaires.built_in import BIG_FIVE
from pictrait.trainer.studies.questionnaires.trait_names import trait_key
from pictrait.trainer.studies.readers.captions import CAPTION_COLUMNS, captions_in
from pictrait.trainer.studies.storage.pictures import StudyImage

MAX_BYTES = 5_000_000
_IMAGE = ("image", "picture", "photo", "file", "filename", "file name")
_LONGEST = {"question": MAX_PROMPT, "prompt": MAX_PROMPT, "caption": 200, "trait": 80, "pole": 40}
_DIRECTIONS = {
    **dict.fromkeys(("high", "higher", "+", "positive", "pos", "plus"), 1),
    **dict.fromkeys(("low", "lower", "-", "negative", "neg", "minus", "reversed", "reverse"), -1),
}
_DASHES = re.compile("[\N{HYPHEN}-\N{EM DASH}\N{MINUS SIGN}]")
# A label such as "Q3" or "extraversion pair 1" is for the author. A question, or a phrase with no number, is asked.
_WORDING = re.compile(r".*[?\N{FULLWIDTH QUESTION MARK}\N{ARABIC QUESTION MARK}\N{HORIZONTAL ELLIPSIS}]|\D+ \D+ \D+")


@dataclass(frozen=True)
class KeyTable:
    """pictures: those that the key names, with the table's credits and alt texts. notes: on how it was read."""

    key: AuthoredKey
    pictures: list[StudyImage]
    notes: list[str]


def read_key(data: bytes, name: str, images: Sequence[StudyImage], format_name: str = "") -> KeyTable:
    """images: those that the table may name. With no format, a table of lone pictures is one to rate."""
    table = read_table(data, name, expect=["trait", "direction"], likely=_IMAGE, max_bytes=MAX_BYTES)
    image_column = table.first_of(_IMAGE) or _IMAGE[0]
    found = [images[at] for at in ImageIndex([image.name for image in images]).find_all(table, image_column)]
    _, of_row = np.unique([image.sha256 for image in found], return_inverse=True)
    table.refuse_repeats(of_row, image_column, "picture")

    rows = zip(found, _cells(table, "caption"), *_traits_and_directions(table), strict=True)
    pictures = [
        AuthoredPicture(id=image.sha256, name=image.name, caption=caption, trait=trait, direction=direction)
        for image, caption, trait, direction in rows
    ]
    question_format = picture_format_named(format_name) if format_name else _likely_format(table)
    groups = [[row] for row in range(len(table))] if question_format == RATE else _groups(table, question_format)
    if len(groups) > MAX_QUESTIONS:
        raise TooLargeError(f"{name}: there are {len(groups):,} questions. A quiz can have {MAX_QUESTIONS}.")
    labels, prompts = _cells(table, "question"), _cells(table, "prompt")
    key = AuthoredKey(format=question_format.name, traits=_traits(table, pictures))
    for group in groups:
        label = labels[group[0]]
        prompt = _agreed(table, "prompt", prompts, group, "question") or (label if _WORDING.fullmatch(label) else "")
        key.questions.append(AuthoredQuestion(label=label, prompt=prompt, pictures=[pictures[row] for row in group]))
    if question_format.is_comparison:
        _check_contrasts(table, key)
    captioned = [replace(image, **vars(caption)) for image, caption in zip(found, captions_in(table), strict=True)]
    return KeyTable(key, captioned, [*table.notes, *_unused_columns(table, image_column)])


def _cells(table: Table, column: str) -> list[str]:
    """All empty if there is no such column. R writes NA in an empty cell."""
    texts = table.text(column) if table.has(column) else [""] * len(table)
    cells = ["" if text == "NA" else " ".join(text.split()) for text in texts]
    if faulty := [row for row, cell in enumerate(cells) if len(cell) > _LONGEST[column]]:
        raise table.error(faulty, column, f"the text is longer than {_LONGEST[column]} characters. Shorten it.")
    return cells


def _traits_and_directions(table: Table) -> tuple[list[str], list[int]]:
    """A picture with no trait is a filler, and has the direction 0."""
    spellings = {name: name for name in BIG_FIVE.values()}
    cells = [cell.rstrip(".") for cell in _cells(table, "trait")]
    traits = ["" if cell.lower() in MISSING else spellings.setdefault(trait_key(cell), cell) for cell in cells]
    if not any(traits):
        raise table.header_error("trait", "no picture has a trait. Name the trait that each one depicts.")
    directions = []
    for row, (trait, cell) in enumerate(zip(traits, table.text("direction"), strict=True)):
        plain = _DASHES.sub("-", cell).lower().rstrip(".")
        direction = _DIRECTIONS.get(plain, rough_value(plain))
        if trait and direction not in (1, -1):
            # 0 is refused too: it may mean the low end, or no end at all.
            problem = f"{quoted(cell)} is not a direction" if cell else "the cell is empty"
            way_out = "Write high or low (or 1 or -1), or leave the trait empty if the picture counts for none."
            raise table.error(row, "direction", f"{problem}. {way_out}")
        if not trait and direction in (1, -1) and plain not in MISSING:
            raise table.error(row, "trait", "the picture has a direction but no trait. Give both, or neither.")
        directions.append(int(direction) if trait else 0)
    return traits, directions


def _likely_format(table: Table) -> PictureFormat:
    labels = [header_key(label) for label in _cells(table, "question") if label]
    return PICK_ONE if len(set(labels)) < len(labels) else RATE


def _groups(table: Table, question_format: PictureFormat) -> list[list[int]]:
    """Each question's rows, in the order in which the questions first appear."""
    labels, of_row = table.labels("question")
    groups = [np.flatnonzero(of_row == number).tolist() for number in range(len(labels))]
    for label, rows in zip(labels, groups, strict=True):
        if not 2 <= len(rows) <= MAX_OPTIONS:
            raise table.error(
                rows[0],
                "question",
                f"a {question_format.name} question has 2 to {MAX_OPTIONS} pictures, and {quoted(label)} has "
                f"{len(rows)}. Give the rows of each question a number of their own, or ask for the format rate.",
            )
    return groups


def _agreed(table: Table, column: str, cells: Sequence[str], rows: Sequence[int], what: str) -> str:
    """The one text that these rows hold, in any of them."""
    filled = [row for row in rows if cells[row]]
    if faulty := [row for row in filled if header_key(cells[row]) != header_key(cells[filled[0]])]:
        earlier = f"row {table.rows[filled[0]]} has {quoted(cells[filled[0]])} for the same {what}"
        raise table.error(faulty, column, f"{earlier}. Write the same, or leave this cell empty.")
    return cells[filled[0]] if filled else ""


def _traits(table: Table, pictures: Sequence[AuthoredPicture]) -> list[Trait]:
    poles = _cells(table, "pole")

    def pole(trait: str, direction: int) -> str:
        rows = [row for row, one in enumerate(pictures) if (one.trait, one.direction) == (trait, direction)]
        return _agreed(table, "pole", poles, rows, "trait and direction")

    names = dict.fromkeys(picture.trait for picture in pictures if picture.trait)
    return [Trait(name=name, low_pole=pole(name, -1), high_pole=pole(name, 1)) for name in names]


def _check_contrasts(table: Table, key: AuthoredKey) -> None:
    """A pick among pictures that are keyed alike says nothing of their trait."""
    keyed = [{(one.trait, one.direction) for one in question.pictures} for question in key.questions]
    contrasted = {trait for ends in keyed if len(ends) > 1 for trait, _ in ends}
    for trait in key.traits:
        if trait.name not in contrasted:
            raise InvalidInputError(
                f"{table.name}: every pick counts the same for {quoted(trait.name)}. Set one of its pictures against "
                "another direction or trait, or ask for the format like-any or rate."
            )


def _unused_columns(table: Table, image_column: str) -> list[str]:
    used = {image_column, "direction", *_LONGEST, *CAPTION_COLUMNS}
    unused = [title for title in table.header if title and header_key(title) not in used]
    return [f"{table.name}: these columns were not used: {listed(unused)}."] if unused else []
