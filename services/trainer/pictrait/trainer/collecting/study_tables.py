"""A study's data as a ZIP file of CSV tables."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from pictrait.scoring.formats import format_named
from pictrait.tables.writing import distinct_titles, more_csv, write_csv
from pictrait.trainer.collecting.loaded_study import LoadedStudy
from pictrait.trainer.study import Choices, Study

_ROWS_AT_ONCE = 50_000
_SIMULATED = "A simulated person: these values mean nothing about anyone."

Judgment = tuple[str, int, int]
"""A question's format, a picture of the pool, and 1 or 0 for whether it was chosen, or else its rating from 1."""


def study_archive(loaded: LoadedStudy) -> bytes:
    study = loaded.study
    people = _cells(person.name or person.attempt for person in loaded.people)
    names = [image.name for image in loaded.stored.images]
    tables: dict[str, Iterable[bytes]] = {"people.csv": [_people(loaded)], "pictures.csv": [_pictures(loaded)]}
    if len(study.person):
        tables["favorites.csv" if study.rating is None else "ratings.csv"] = _preferences(study, people, names)
    if len(study.choices.person):
        tables["answers.csv"] = _answers(study.choices, people, names)
        tables["answers-by-picture.csv"] = _answers_by_picture(study.choices, people, names)
    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1) as files:
        for name, pieces in tables.items():
            with files.open(name, "w", force_zip64=True) as file:
                file.writelines(pieces)
    return archive.getvalue()


def _people(loaded: LoadedStudy) -> bytes:
    study = loaded.study
    columns: list[tuple[str, Sequence[object]]] = [
        ("person", [person.name or person.attempt for person in loaded.people]),
        ("attempt", [person.attempt for person in loaded.people]),
        *zip(study.trait_names, study.traits.T.tolist(), strict=True),
        *((name, list(values)) for name, values in study.covariates.items() if name not in study.trait_names),
    ]
    if study.simulated:
        columns.append(("notice", [_SIMULATED] * len(loaded.people)))
    titles, cells = zip(*columns, strict=True)
    return write_csv(distinct_titles(titles), zip(*cells, strict=True))


def _pictures(loaded: LoadedStudy) -> bytes:
    rows = [
        (image.name, image.sha256, image.credit or own_credit, image.alt, int(image.excluded))
        for image, own_credit in zip(loaded.stored.images, loaded.analyzed.credits, strict=True)
    ]
    return write_csv(["image", "sha256", "credit", "alt", "excluded"], rows)


def _preferences(study: Study, people: list[bytes], names: list[str]) -> Iterator[bytes]:
    """In the layout that an import takes."""
    yield write_csv(["person", "image"] if study.rating is None else ["person", "image", "rating"], [])
    person_cells, image_cells = np.array(people, object), np.array(_cells(names), object)
    for start in range(0, len(study.person), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        lines = person_cells[study.person[rows]] + b"," + image_cells[study.image[rows]]
        if study.rating is not None:
            values, places = np.unique(study.rating[rows], return_inverse=True)
            cells = [f",{np.format_float_positional(value, trim='-')}".encode() for value in values]
            lines += np.array(cells, object)[places]
        yield b"\r\n".join(lines) + b"\r\n"


def _answers(choices: Choices, people: list[bytes], names: list[str]) -> Iterator[bytes]:
    """A row for each picture shown. A person's questions are numbered in their form's order."""
    yield write_csv(["person", "question", "format", "image", "answer"], [])
    images = _cells(names)
    for person, questions in _by_person(choices):
        yield b"".join(
            b"%b,%d,%b,%b,%d\r\n" % (people[person], number, question_format.encode(), images[picture], answer)
            for number, judgments in enumerate(questions, 1)
            for question_format, picture, answer in judgments
        )


def _answers_by_picture(choices: Choices, people: list[bytes], names: list[str]) -> Iterator[bytes]:
    """A column for each picture, empty for whoever did not see it. Someone who saw it twice has their first answer."""
    asked = (choices.asked[question] for question in np.unique(choices.question).tolist())
    shown = sorted({(question_format, picture) for question_format, pictures in asked for picture in pictures})
    has_one_format = len({question_format for question_format, _ in shown}) == 1
    titles = [names[picture] if has_one_format else f"{names[picture]} ({kind})" for kind, picture in shown]
    yield write_csv(distinct_titles(["person", *titles]), [])
    column_of = {key: column for column, key in enumerate(shown, 1)}
    for person, questions in _by_person(choices):
        row = [people[person], *[b""] * len(shown)]
        for judgments in reversed(questions):
            for question_format, picture, answer in judgments:
                row[column_of[question_format, picture]] = b"%d" % answer
        yield b",".join(row) + b"\r\n"


def _by_person(choices: Choices) -> Iterator[tuple[int, list[list[Judgment]]]]:
    """Each person who answered, with the judgments in each of their questions. `choices` is in order of person."""

    def judgments(question: int, marks: int) -> list[Judgment]:
        question_format, pictures = choices.asked[question]
        if format_named(question_format).has_ordered_options:
            return [(question_format, pictures[0], marks.bit_length())]
        return [(question_format, picture, marks >> place & 1) for place, picture in enumerate(pictures)]

    people, starts = np.unique(choices.person, return_index=True)
    for person, (start, end) in zip(people.tolist(), pairwise([*starts, len(choices.person)]), strict=True):
        yield person, list(map(judgments, choices.question[start:end].tolist(), choices.marks[start:end].tolist()))


def _cells(texts: Iterable[str]) -> list[bytes]:
    """Each made safe once, so that millions of rows can be put together by joining."""
    return [more_csv([[text]]).removesuffix(b"\r\n") for text in texts]
