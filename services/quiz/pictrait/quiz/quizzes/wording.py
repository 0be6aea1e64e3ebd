"""A version's title and consent text, and the corrections made to them since."""

import hashlib

import sqlalchemy as sa

from pictrait.api.quiz.v1.wording_pb2 import Wording
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.quiz.schema import corrections
from pictrait.runtime import clock
from pictrait.runtime.errors import PreconditionError

_CORRECTIONS = (
    corrections.select().where(corrections.c.version_id == sa.bindparam("version_id")).order_by(corrections.c.revision)
)


def wordings_of(connection: sa.Connection, version: ServedVersion) -> list[Wording]:
    """By revision, so the last is in force."""
    texts = [(version.content.title, version.content.consent, version.create_time)]
    for row in connection.execute(_CORRECTIONS, {"version_id": version.id}):
        texts.append((row.title, row.consent, row.create_time))
    return [
        Wording(
            version=version.number, revision=revision, title=title, consent=consent, create_time=clock.timestamp(time)
        )
        for revision, (title, consent, time) in enumerate(texts)
    ]


def consent_id(wording: Wording) -> str:
    return hashlib.sha256(wording.consent.encode()).hexdigest()[:16]


def revision_agreed_to(connection: sa.Connection, version: ServedVersion, shown_consent_id: str) -> int:
    """shown_consent_id: of the text that the respondent read, or empty if their client does not say."""
    in_force = wordings_of(connection, version)[-1]
    if shown_consent_id not in ("", consent_id(in_force)):
        raise PreconditionError(
            "The consent text has changed since this page was opened. Reload it, and read it again."
        )
    return in_force.revision
