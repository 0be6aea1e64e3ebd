"""A study's pictures, the groups that they fall into, and the questions composed of them."""

import itertools
import posixpath
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from pictrait.api.trainer.v1 import pictures_pb2 as pb
from pictrait.api.trainer.v1.trainer_pb2 import Study
from pictrait.runtime import clock
from pictrait.runtime.database.connecting import Database, Row
from pictrait.runtime.errors import InvalidInputError, NotFoundError
from pictrait.runtime.paging import PageRequest, read_page
from pictrait.tables.table import quoted
from pictrait.trainer.studies.storage.schema import depictions, images, questions

BY_CONCEPT, BY_FOLDER = "concept", "folder"
FOLDER_PREFIX = "folder:"


@dataclass(frozen=True)
class StudyImage:
    """credit and alt: as the researcher gave them, or ""."""

    name: str
    sha256: str
    credit: str = ""
    alt: str = ""
    excluded: bool = False

    @property
    def folder(self) -> str:
        """The id of its group in a study that is grouped by folder."""
        return FOLDER_PREFIX + posixpath.dirname(self.name)


def folder_name(folder: str) -> str:
    return folder.removeprefix(FOLDER_PREFIX) or "top folder"


class PictureStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, study: str) -> list[StudyImage]:
        with self._database.reading() as connection:
            return read_images(connection, study)

    def get(self, study: str, picture: str) -> pb.Picture:
        """picture: an id or a name."""
        with self._database.reading() as connection:
            return _to_picture(_find(connection, study, picture))

    def update(self, study: str, pictures: Sequence[str], changes: dict[str, Any]) -> list[pb.Picture]:
        """pictures: ids or names."""
        with self._database.writing() as connection:
            positions = [_find(connection, study, picture).position for picture in pictures]
            these = images.c.study == study, images.c.position.in_(positions)
            if changes:
                connection.execute(images.update().where(*these).values(changes))
            return list(map(_to_picture, connection.execute(images.select().where(*these).order_by(images.c.position))))

    def page(self, study: Study, request: pb.ListPicturesRequest) -> pb.ListPicturesResponse:
        concept = request.concept
        in_concept = images.select().where(images.c.study == study.name)
        if concept.startswith(FOLDER_PREFIX):
            in_concept = in_concept.where(images.c.folder == concept)
        elif concept:
            in_concept = in_concept.where(sa.exists().where(_depicts(study), depictions.c.concept == concept))
        query = in_concept.where(*(_mentions(study, word) for word in request.search.split()))
        if request.HasField("excluded"):
            query = query.where(images.c.excluded == request.excluded)
        with self._database.reading() as connection:
            if concept and not connection.execute(in_concept.limit(1)).first():
                raise NotFoundError(
                    f"The study has no concept {quoted(concept)}. Give an id from its list of concepts."
                )
            rows, token = read_page(connection, query, images.c.position, request)
            total = connection.execute(sa.select(sa.func.count()).select_from(query.subquery())).scalar_one()
        return pb.ListPicturesResponse(pictures=map(_to_picture, rows), next_page_token=token, total_size=total)

    def concepts(
        self, study: Study, page: PageRequest, among: Sequence[str] | None = None
    ) -> tuple[list[pb.PictureGroup], str]:
        """among: the ids of the only ones to list."""
        by_folder = study.grouping == BY_FOLDER
        group, name = (images.c.folder, images.c.folder) if by_folder else (depictions.c.concept, depictions.c.name)
        groups = (
            sa.select(
                group.label("id"),
                sa.func.min(name).label("name"),
                sa.func.count().label("pictures"),
                sa.func.count().filter(images.c.excluded).label("excluded"),
                sa.func.row_number(type_=sa.Integer).over(order_by=(sa.func.count().desc(), group)).label("place"),
            )
            .select_from(images if by_folder else images.join(depictions, _depicts(study)))
            .where(images.c.study == study.name, sa.true() if among is None else group.in_(among))
            .group_by(group)
            .subquery("groups")
        )
        with self._database.reading() as connection:
            rows, token = read_page(connection, groups.select(), groups.c.place, page)  # type: ignore[arg-type]
        return [
            pb.PictureGroup(
                id=row.id,
                name=folder_name(row.id) if by_folder else row.name,
                pictures=row.pictures,
                excluded=row.excluded,
            )
            for row in rows
        ], token

    def questions(self, study: str) -> list[pb.StudyQuestion]:
        with self._database.reading() as connection:
            return [_to_question(connection, row) for row in read_questions(connection, study)]

    def compose(self, study: str, hashes: list[str], prompt: str) -> pb.StudyQuestion:
        with self._database.writing() as connection:
            question_id, create_time = secrets.token_hex(8), clock.now()
            for other in read_questions(connection, study):
                if set(other.pictures) == set(hashes):
                    question_id, create_time = other.id, other.create_time
                elif shared := set(other.pictures) & set(hashes):
                    name = _find(connection, study, min(shared)).name
                    raise InvalidInputError(f"{name} is already in a question. Remove that one, or choose another.")
            connection.execute(questions.delete().filter_by(study=study, id=question_id))
            new = questions.insert().values(
                study=study, id=question_id, create_time=create_time, pictures=hashes, prompt=prompt
            )
            return _to_question(connection, connection.execute(new.returning(questions)).one())

    def delete_question(self, study: str, question_id: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute(questions.delete().filter_by(study=study, id=question_id)).rowcount:
                raise NotFoundError(f"The study {quoted(study)} has no question {quoted(question_id)}.")


def read_questions(connection: sa.Connection, study: str) -> Sequence[Row]:
    return connection.execute(questions.select().filter_by(study=study).order_by(questions.c.create_time)).all()


def save_captions(connection: sa.Connection, study: str, pictures: Iterable[StudyImage]) -> None:
    """Gives the stored pictures these credits and alt texts. An empty one changes nothing."""
    for picture in pictures:
        if given := {field: text for field in ("credit", "alt") if (text := getattr(picture, field))}:
            connection.execute(images.update().filter_by(study=study, sha256=picture.sha256).values(given))


def read_images(connection: sa.Connection, study: str) -> list[StudyImage]:
    rows = connection.execute(images.select().where(images.c.study == study).order_by(images.c.position))
    return [StudyImage(row.name, row.sha256, row.credit, row.alt, row.excluded) for row in rows]


def insert_images(connection: sa.Connection, study: str, new: Iterable[StudyImage], start: int = 0) -> None:
    if rows := [
        {"study": study, "position": position, "folder": image.folder, **vars(image)}
        for position, image in enumerate(new, start)
    ]:
        connection.execute(images.insert(), rows)


def new_among(pictures: Sequence[StudyImage], stored: Sequence[StudyImage]) -> list[StudyImage]:
    """Those that are not yet stored, each under a name of its own."""
    hashes, names, new = {image.sha256 for image in stored}, {image.name for image in stored}, []
    copies: dict[str, itertools.count[int]] = {}
    for image in pictures:
        if image.sha256 not in hashes:
            name, (stem, suffix) = image.name, posixpath.splitext(image.name)
            while name in names:
                name = f"{stem} ({next(copies.setdefault(image.name, itertools.count(2)))}){suffix}"
            hashes.add(image.sha256)
            names.add(name)
            new.append(replace(image, name=name))
    return new


def _depicts(study: Study) -> sa.ColumnElement[bool]:
    return sa.and_(depictions.c.sha256 == images.c.sha256, depictions.c.model_version == study.model_version)


def _mentions(study: Study, word: str) -> sa.ColumnElement[bool]:
    in_words = (column.icontains(word, autoescape=True) for column in (images.c.name, images.c.alt, images.c.credit))
    # Only at the start of a word, or "ant" would find every elephant and plant.
    in_concept = (" " + depictions.c.name).icontains(f" {word}", autoescape=True)
    return sa.or_(*in_words, sa.exists().where(_depicts(study), in_concept))


def _find(connection: sa.Connection, study: str, picture: str) -> Row:
    for key in (images.c.sha256, images.c.name):
        if row := connection.execute(images.select().where(images.c.study == study, key == picture)).first():
            return row
    raise NotFoundError(f"The study {quoted(study)} has no picture {quoted(picture)}. Give its id or its whole name.")


def _to_picture(row: Row) -> pb.Picture:
    return pb.Picture(id=row.sha256, name=row.name, excluded=row.excluded, alt=row.alt, credit=row.credit)


def _to_question(connection: sa.Connection, row: Row) -> pb.StudyQuestion:
    pictures = [_to_picture(_find(connection, row.study, sha256)) for sha256 in row.pictures]
    return pb.StudyQuestion(id=row.id, pictures=pictures, prompt=row.prompt)
