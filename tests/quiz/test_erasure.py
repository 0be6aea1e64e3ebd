"""An erased attempt is in none of SQLite's files. The files' bytes are searched, so SQLite is not asked."""

import random
import re
import sqlite3
import struct
from collections import Counter
from contextlib import closing

import pytest

from pictrait.api.quiz.v1 import quizzes_pb2
from tests.quiz.expiring import expire_after
from tests.quiz.respondent import Respondent
from tests.quiz.samples import publish_sample
from tests.server import running

PEOPLE, QUESTIONS = 8000, 30
START = """INSERT INTO attempts (id, participant_id, version_id, quiz, form, option_order, answers, milliseconds,
    consent_time, answer_time) SELECT :person, :person, version_id, quiz, form, option_order, x'', x'', consent_time,
    answer_time FROM attempts WHERE id = :model"""


@pytest.fixture
def server(tmp_path):
    with running(tmp_path, "quiz") as server:
        yield server


@pytest.fixture
def finished(server, admin, name):
    """The ids of those who finish.

    As in the field, rows grow in no order. SQLite then moves them between pages, and leaves a few stale copies behind.
    """
    publish_sample(admin, name, formats=["pick-one"] * QUESTIONS)
    model, rng = Respondent(server, name), random.Random(0)
    people = [f"person-{rng.randbytes(8).hex()}" for _ in range(PEOPLE)]
    answered = {person: rng.randint(1, QUESTIONS) for person in rng.sample(people, PEOPLE)}
    finished = {person for person, count in answered.items() if count == QUESTIONS}
    with closing(sqlite3.connect(server.settings.home / "databases/quiz.sqlite")) as database:
        database.execute("PRAGMA secure_delete=ON")
        database.executemany(START, [{"person": person, "model": model.id} for person in people])
        for person, count in answered.items():
            answers = b"".join(struct.pack("<HI", question, 1) for question in range(count))
            row = answers, bytes(4 * count), 1 if person in finished else None, person
            database.execute("UPDATE attempts SET answers = ?, milliseconds = ?, finish_time = ? WHERE id = ?", row)
        database.commit()
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert set(copies_on_disk(server)) == set(people)
    return finished


def copies_on_disk(server):
    stored = b"".join(path.read_bytes() for path in (server.settings.home / "databases").glob("quiz.*"))
    return Counter(found.decode() for found in re.findall(rb"person-[0-9a-f]{16}", stored))


def test_an_attempt_erased_on_request_is_gone_with_its_stale_copies(server, quizzes, name, finished):
    for person, copies in copies_on_disk(server).most_common(5):
        quizzes.EraseAttempt(quizzes_pb2.EraseAttemptRequest(quiz=name, participant_id=person))
        assert person not in copies_on_disk(server), f"it had {copies} copies"
    assert len(copies_on_disk(server)) == PEOPLE - 5


def test_expired_attempts_are_gone(server, finished):
    expire_after(31, server)
    assert set(copies_on_disk(server)) == finished


def test_a_deleted_quizs_attempts_are_gone(server, quizzes, name, finished):
    quizzes.DeleteQuiz(quizzes_pb2.DeleteQuizRequest(quiz=name, force=True))
    assert not copies_on_disk(server)
