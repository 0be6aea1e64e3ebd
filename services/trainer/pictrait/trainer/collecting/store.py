"""Which quizzes calibrate a study. Their attempts are never stored here."""

from dataclasses import dataclass

import sqlalchemy as sa

from pictrait.api.trainer.v1.trainer_pb2 import Calibration
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import NotFoundError
from pictrait.trainer.studies.storage.schema import calibrations, studies


@dataclass(frozen=True)
class StoredCalibration:
    """pictures: the hash of each picture that it shows, by the name that the picture then had."""

    summary: Calibration
    pictures: dict[str, str]


class CalibrationStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add_calibration(self, study: str, calibration: StoredCalibration) -> None:
        summary = calibration.summary
        key = {"study": study, "create_time": summary.create_time.ToMicroseconds(), "quiz": summary.quiz}
        with self._database.writing() as connection:
            # Or a later study of that name would inherit it.
            if connection.scalar(sa.select(studies.c.name).where(studies.c.name == study)) is None:
                raise NotFoundError(f'The study "{study}" was deleted during this job.')
            connection.execute(calibrations.delete().filter_by(**key))
            row = {**key, "summary": summary.SerializeToString(), "pictures": calibration.pictures}
            connection.execute(calibrations.insert(), row)

    def calibrations(self, study: str) -> list[StoredCalibration]:
        query = calibrations.select().where(calibrations.c.study == study).order_by(calibrations.c.create_time)
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        return [StoredCalibration(Calibration.FromString(row.summary), row.pictures) for row in rows]
