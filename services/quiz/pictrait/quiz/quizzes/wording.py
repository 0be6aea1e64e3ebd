"""A version's title and consent text, and the corrections made to them since."""

import hashlib
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from pictrait.api.quiz.v1.wording_pb2 import Wording
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.quiz.schema import corrections
from pictrait.runtime import clock
from pictrait.runtime.errors import InvalidInputError, PreconditionError

_MAX_LENGTHS = {"title": 300, "consent": 20_000}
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


def correct(
    connection: sa.Connection,
    version: ServedVersion,
    of_quiz: Sequence[ServedVersion],
    texts: Mapping[str, str],
    expected_revision: int | None,
) -> None:
    """texts: the new "title", "consent" or both. Each also replaces the same text in the quiz's other versions."""
    for name, text in texts.items():
        if not 0 < len(text) <= _MAX_LENGTHS[name] or "\0" in text:
            raise InvalidInputError(f"{name} takes 1 to {_MAX_LENGTHS[name]:,} characters of text.")
    replaced = wordings_of(connection, version)[-1]
    if expected_revision not in (None, replaced.revision):
        raise PreconditionError("The title or consent text was changed since you read it. Reload, and look again.")
    for each in of_quiz:
        in_force = wordings_of(connection, each)[-1]
        before = {name: getattr(in_force, name) for name in _MAX_LENGTHS}
        after = before | {name: text for name, text in texts.items() if before[name] == getattr(replaced, name)}
        if after != before:
            key = {"version_id": each.id, "revision": in_force.revision + 1}
            connection.execute(corrections.insert().values(**key, **after, create_time=clock.now()))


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
