"""Named models and their versions: a row in the database, and a file in the blob store."""

from dataclasses import asdict, dataclass
from functools import lru_cache

import sqlalchemy as sa
from obstore.store import ObjectStore

from pictrait.api.faces.v1 import models_pb2 as pb
from pictrait.faces.model import FaceModel, starter_model
from pictrait.faces.storage.schema import models, versions
from pictrait.runtime import clock
from pictrait.runtime.blobs import delete_blobs, make_durable
from pictrait.runtime.database.connecting import Database, Row
from pictrait.runtime.errors import AlreadyExistsError, NotFoundError, PreconditionError
from pictrait.runtime.names import checked_name
from pictrait.runtime.paging import PageRequest, read_page
from pictrait.tables.table import quoted

STARTER = "starter"
_KEPT_IN_MEMORY = 8


@dataclass(frozen=True)
class Version:
    name: str
    number: int
    model: FaceModel


class ModelStore:
    def __init__(self, database: Database, blobs: ObjectStore) -> None:
        self._database = database
        self._blobs = blobs
        self._read = lru_cache(_KEPT_IN_MEMORY)(self._read_file)

    def load(self, name: str, number: int) -> Version:
        """With no name, the starter model; with no number, the live version."""
        if name in ("", STARTER):
            if number not in (0, 1):
                raise _no_version(STARTER, number)
            return Version(STARTER, 1, starter_model())
        with self._database.reading() as connection:
            live = _model(connection, name).live_version
            row = _version(connection, name, number or live)
        return Version(name, row.number, self._read(row.job_id, name))

    def get(self, name: str) -> pb.FaceModel:
        if name == STARTER:
            return pb.FaceModel(name=STARTER, live_version=1, versions=[_summary(starter_model(), 1, [])])
        with self._database.reading() as connection:
            return _to_message(connection, _model(connection, name))

    def page(self, page: PageRequest) -> tuple[list[pb.FaceModel], str]:
        with self._database.reading() as connection:
            rows, token = read_page(connection, sa.select(models), models.c.name, page)
            stored = [_to_message(connection, row) for row in rows]
        return stored if page.page_token else [self.get(STARTER), *stored], token

    def made_by(self, job_id: str) -> int | None:
        with self._database.reading() as connection:
            return _made_by(connection, job_id)

    def refuse_taken_name(self, name: str) -> None:
        with self._database.reading() as connection:
            if connection.scalar(sa.select(models.c.name).where(models.c.name == name)):
                raise AlreadyExistsError(
                    f'There is already a face model "{name}". Choose another name, or train a new version of it.'
                )

    def add(self, name: str, job_id: str, model: FaceModel, notes: list[str], *, new_model: bool = False) -> int:
        """Returns the number of the new version. A job adds no more than one.

        The version is live, unless it was meant as a new model and the name was taken while it trained.
        """
        self._blobs.put(_path(job_id), model.to_bytes())
        make_durable(self._blobs, [_path(job_id)])
        with self._database.writing() as connection:
            if number := _made_by(connection, job_id):
                return number
            number = (connection.scalar(sa.select(models.c.last_version).where(models.c.name == name)) or 0) + 1
            change = models.update().where(models.c.name == name) if number > 1 else models.insert()
            if new_model and number > 1:
                notes = [
                    *notes,
                    "Another model took this name while this one trained, so this version was not made live.",
                ]
                connection.execute(change.values(last_version=number))
            else:
                connection.execute(change.values(name=name, live_version=number, last_version=number))
            summary = _summary(model, number, notes)
            summary.create_time.FromMicroseconds(clock.now())
            row = {"model": name, "number": number, "job_id": job_id, "summary": summary.SerializeToString()}
            connection.execute(versions.insert().values(row))
        return number

    def roll_back(self, name: str, number: int) -> None:
        """With no number, to the version before the live one."""
        with self._database.writing() as connection:
            live = _model(connection, changeable(name)).live_version
            earlier = sa.select(sa.func.max(versions.c.number)).where(
                versions.c.model == name, versions.c.number < live
            )
            if not (wanted := number or connection.scalar(earlier)):
                raise PreconditionError(f'The face model "{name}" has no version before {live}, the live one.')
            _version(connection, name, wanted)
            connection.execute(models.update().where(models.c.name == name).values(live_version=wanted))

    def delete(self, name: str, number: int | None) -> None:
        with self._database.writing() as connection:
            if _model(connection, changeable(name)).live_version == number:
                raise PreconditionError(f'Version {number} of "{name}" is live. Roll back first, or delete the model.')
            if number is None:
                jobs = list(connection.scalars(sa.select(versions.c.job_id).where(versions.c.model == name)))
                connection.execute(models.delete().where(models.c.name == name))
            else:
                jobs = [_version(connection, name, number).job_id]
                connection.execute(versions.delete().where(versions.c.job_id == jobs[0]))
        delete_blobs(self._blobs, map(_path, jobs))

    def _read_file(self, job_id: str, name: str) -> FaceModel:
        try:
            return FaceModel.from_bytes(bytes(self._blobs.get(_path(job_id)).bytes()), name)
        except FileNotFoundError:
            raise NotFoundError(f'The file of the face model "{name}" is gone. Roll back, or train it again.') from None


def changeable(name: str) -> str:
    if name == STARTER:
        raise PreconditionError(f'The model "{STARTER}" comes with Pictrait and cannot be changed. Use another name.')
    return checked_name(name, "face model")


def _path(job_id: str) -> str:
    return f"faces/models/{job_id}.safetensors"


def _model(connection: sa.Connection, name: str) -> Row:
    if row := connection.execute(sa.select(models).where(models.c.name == checked_name(name, "face model"))).first():
        return row
    raise NotFoundError(f'There is no face model "{name}". See `pictrait faces list`.')


def _version(connection: sa.Connection, name: str, number: int) -> Row:
    if row := connection.execute(sa.select(versions).filter_by(model=name, number=number)).first():
        return row
    raise _no_version(name, number)


def _no_version(name: str, number: int) -> NotFoundError:
    return NotFoundError(f'The face model "{name}" has no version {number}. See `pictrait faces list`.')


def _made_by(connection: sa.Connection, job_id: str) -> int | None:
    number: int | None = connection.scalar(sa.select(versions.c.number).where(versions.c.job_id == job_id))
    return number


def _summary(model: FaceModel, number: int, notes: list[str]) -> pb.FaceModelVersion:
    attributes = [
        pb.AttributeAccuracy(**asdict(a), r_low=a.r_interval[0], r_high=a.r_interval[1], unlearned=a.unlearned)
        for a in model.attributes
    ]
    if unlearned := ", ".join(quoted(a.name) for a in model.attributes if a.unlearned):
        notes = [
            *notes,
            f"Not learned: {unlearned}. On held-out faces the model did not clearly beat the mean rating, so do not"
            " rely on these scores, percentiles or maps. More faces or more raters may help.",
        ]
    return pb.FaceModelVersion(number=number, attributes=attributes, notes=notes, terms=model.terms)


def _to_message(connection: sa.Connection, row: Row) -> pb.FaceModel:
    query = sa.select(versions.c.summary).where(versions.c.model == row.name).order_by(versions.c.number.desc())
    summaries = map(pb.FaceModelVersion.FromString, connection.scalars(query))
    return pb.FaceModel(name=row.name, live_version=row.live_version, versions=summaries)
