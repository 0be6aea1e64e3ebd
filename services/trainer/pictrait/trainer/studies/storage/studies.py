"""Studies. Their people are stored whole or not at all; pictures can be added, and keep their positions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from pictrait.api.concepts.v1.concepts_pb2 import Model
from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.api.trainer.v1.authoring_pb2 import AuthoredKey
from pictrait.runtime import clock
from pictrait.runtime.database.connecting import Database, Row, Select
from pictrait.runtime.errors import AlreadyExistsError, NotFoundError, PreconditionError
from pictrait.runtime.paging import PageRequest, read_page
from pictrait.trainer.studies.storage.curation import Curation
from pictrait.trainer.studies.storage.people import load_people, replace_people
from pictrait.trainer.studies.storage.pictures import (
    BY_CONCEPT,
    StudyImage,
    insert_images,
    new_among,
    read_images,
    read_questions,
    save_captions,
)
from pictrait.trainer.studies.storage.schema import builds, calibrations, images, people, questions, studies
from pictrait.trainer.studies.tables import Cell, Preferences


def _count(table: sa.Table, *conditions: sa.ColumnElement[bool]) -> sa.ScalarSelect[int]:
    return sa.select(sa.func.count()).where(table.c.study == studies.c.name, *conditions).scalar_subquery()


_SUMMARY = sa.select(
    studies.c.name,
    studies.c.summary,
    _count(builds).label("builds"),
    _count(images).label("images"),
    _count(images, images.c.excluded).label("excluded"),
)


@dataclass(frozen=True)
class StoredStudy:
    """traits: (n_people, n_traits). The preferences are sorted by person. covariates: a row for each person."""

    summary: pb.Study
    model: Model
    images: list[StudyImage]
    traits: NDArray[np.float64]
    preferences: Preferences
    covariates: list[list[Cell]]


class StudyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def check_vacant(self, name: str, fingerprint: str, keeps_pictures: bool) -> None:
        with self._database.reading() as connection:
            _check_vacant(connection, name, fingerprint, keeps_pictures)

    def holds(self, name: str, fingerprint: str, model_version: str) -> bool:
        query = sa.select(studies.c.summary).where(studies.c.name == name, studies.c.fingerprint == fingerprint)
        with self._database.reading() as connection:
            summary = connection.scalar(query)
        return summary is not None and pb.Study.FromString(summary).model_version == model_version

    def create(self, name: str) -> pb.Study:
        """A study that is still empty can be created again, which makes a retry safe."""
        with self._database.writing() as connection:
            _create_if_new(connection, name)
            summary = _to_summary(connection, _one(connection, _SUMMARY, name))
        if summary.images:
            raise AlreadyExistsError(f'A study "{name}" exists. Choose another name, or add to that one.')
        return summary

    def save(self, study: StoredStudy, fingerprint: str, files: Sequence[str], replace: bool) -> None:
        """A study that is replaced passes on its grouping, key, exclusions, captions and composed questions."""
        name = study.summary.name
        with self._database.writing() as connection:
            if not replace:
                _check_vacant(connection, name, fingerprint)
            curation = Curation(read_images(connection, name), study.images)
            composed = [curation.question(row) for row in read_questions(connection, name)]
            study.summary.notes.extend(curation.notes())
            if earlier := connection.scalar(sa.select(studies.c.summary).where(studies.c.name == name)):
                _pass_on(pb.Study.FromString(earlier), study.summary)
            connection.execute(studies.delete().where(studies.c.name == name))
            connection.execute(
                studies.insert().values(
                    name=name, fingerprint=fingerprint, files=list(files), **_described(study.summary, study.model)
                )
            )
            insert_images(connection, name, curation.pictures())
            if composed:
                connection.execute(questions.insert(), composed)
            replace_people(connection, name, study.traits, study.preferences, study.covariates)

    def save_people(self, study: StoredStudy, fingerprint: str, files: Sequence[str], replace: bool) -> None:
        """Like `save`, for a study whose pictures are stored. They only take the captions given."""
        name = study.summary.name
        with self._database.writing() as connection:
            if not replace:
                _check_vacant(connection, name, fingerprint, keeps_pictures=True)
            stored = [image.sha256 for image in read_images(connection, name)]
            if stored != [image.sha256 for image in study.images]:
                raise PreconditionError(f'The pictures of "{name}" changed during this job. Start it again.')
            _pass_on(pb.Study.FromString(_one(connection, _SUMMARY, name).summary), study.summary)
            _update(connection, study.summary, study.model, fingerprint=fingerprint, files=list(files))
            save_captions(connection, name, study.images)
            replace_people(connection, name, study.traits, study.preferences, study.covariates)

    def add_pictures(self, name: str, pictures: Sequence[StudyImage], model: Model) -> list[StudyImage]:
        """Returns those that the study lacked, each under a name of its own. The others give only their captions."""
        with self._database.writing() as connection:
            _create_if_new(connection, name)
            row, stored = _one(connection, studies.select(), name), read_images(connection, name)
            added = new_among(pictures, stored)
            insert_images(connection, name, added, len(stored))
            save_captions(connection, name, pictures)
            summary = pb.Study.FromString(row.summary)
            summary.model_version = model.version
            _update(connection, summary, model, files=[*row.files, *(image.sha256 for image in added)])
        return added

    def group_by(self, name: str, grouping: str) -> None:
        with self._editing(name) as summary:
            summary.grouping = grouping

    def set_key(self, name: str, key: AuthoredKey) -> None:
        with self._editing(name) as summary:
            summary.key.CopyFrom(key)

    @contextmanager
    def _editing(self, name: str) -> Iterator[pb.Study]:
        with self._database.writing() as connection:
            summary = pb.Study.FromString(_one(connection, _SUMMARY, name).summary)
            yield summary
            this = studies.update().where(studies.c.name == name)
            connection.execute(this.values(summary=summary.SerializeToString()))

    def summary(self, name: str) -> pb.Study:
        with self._database.reading() as connection:
            return _to_summary(connection, _one(connection, _SUMMARY, name))

    def page(self, page: PageRequest) -> tuple[list[pb.Study], str]:
        with self._database.reading() as connection:
            rows, token = read_page(connection, _SUMMARY, studies.c.name, page)
            return [_to_summary(connection, row) for row in rows], token

    def people_ids(self, name: str) -> set[str]:
        """Of those who were imported. Empty if the study is gone."""
        with self._database.reading() as connection:
            return set(connection.scalars(sa.select(people.c.person).where(people.c.study == name)))

    def load(self, name: str) -> StoredStudy:
        with self._database.reading() as connection:
            row = _one(connection, _SUMMARY.add_columns(studies.c.feature_names), name)
            summary, pictures = _to_summary(connection, row), read_images(connection, name)
            traits, preferences, covariates = load_people(connection, name, len(summary.traits))
        model = Model(version=summary.model_version, feature_names=row.feature_names)
        return StoredStudy(summary, model, pictures, traits, preferences, covariates)

    def count_build(self, name: str, job_id: str) -> int:
        """How many builds there are, with this one. A job that runs twice counts once."""
        with self._database.writing() as connection:
            counted = set(connection.scalars(sa.select(builds.c.job_id).where(builds.c.study == name)))
            if job_id not in counted:
                connection.execute(builds.insert().values(study=name, job_id=job_id))
        return len(counted | {job_id})

    def delete(self, name: str) -> None:
        with self._database.writing() as connection:
            connection.execute(studies.delete().where(studies.c.name == name))
            for table in (builds, calibrations):
                connection.execute(table.delete().where(table.c.study == name))
        self._database.forget_deleted()

    def files_in_use(self, name: str | None = None) -> set[str]:
        """Of one study, or of all: photos, tables, and the questionnaires that calibrations were given."""
        imported, launched = sa.select(studies.c.files), sa.select(calibrations.c.summary)
        if name is not None:
            imported = imported.where(studies.c.name == name)
            launched = launched.where(calibrations.c.study == name)
        with self._database.reading() as connection:
            hashes = {sha256 for files in connection.scalars(imported) for sha256 in files}
            designs = [pb.Calibration.FromString(summary).design for summary in connection.scalars(launched)]
        return hashes | ({design.questionnaire.items.sha256 for design in designs} - {""})


def _pass_on(earlier: pb.Study, summary: pb.Study) -> None:
    summary.grouping = earlier.grouping
    if earlier.HasField("key"):
        summary.key.CopyFrom(earlier.key)


def _check_vacant(connection: sa.Connection, name: str, fingerprint: str, keeps_pictures: bool = False) -> None:
    row = connection.execute(_SUMMARY.add_columns(studies.c.fingerprint).where(studies.c.name == name)).first()
    if row is None or row.fingerprint == fingerprint:
        return
    if row.fingerprint or (row.images and not keeps_pictures):
        raise AlreadyExistsError(
            f'A study "{name}" with other data exists. Choose another name, or replace it (--replace).'
        )


def _create_if_new(connection: sa.Connection, name: str) -> None:
    if connection.scalar(sa.select(studies.c.name).where(studies.c.name == name)) is None:
        summary = pb.Study(name=name, grouping=BY_CONCEPT, create_time=clock.timestamp(clock.now()))
        connection.execute(studies.insert().values(name=name, fingerprint="", files=[], **_described(summary, Model())))


def _described(summary: pb.Study, model: Model) -> dict[str, Any]:
    return {"summary": summary.SerializeToString(), "feature_names": list(model.feature_names)}


def _update(connection: sa.Connection, summary: pb.Study, model: Model, **others: Any) -> None:
    this = studies.update().where(studies.c.name == summary.name)
    connection.execute(this.values(**_described(summary, model), **others))


def _one(connection: sa.Connection, query: Select, name: str) -> Row:
    row = connection.execute(query.where(studies.c.name == name)).first()
    if row is None:
        raise NotFoundError(f'There is no study "{name[:80]}".')
    return row


def _to_summary(connection: sa.Connection, row: Row) -> pb.Study:
    summary = pb.Study.FromString(row.summary)
    summary.build_count, summary.images, summary.excluded_images = row.builds, row.images, row.excluded
    own = sa.select(calibrations.c.summary).where(calibrations.c.study == row.name).order_by(calibrations.c.create_time)
    summary.calibrations.extend(map(pb.Calibration.FromString, connection.scalars(own)))
    return summary
