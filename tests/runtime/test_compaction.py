"""Deleted rows leave the disk even when that cannot be done at once."""

import pytest
import sqlalchemy as sa

from pictrait.runtime.database import compaction
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.settings import Settings
from tests.server import eventually


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr(compaction, "_RETRY_SECONDS", 0.05)
    database = Database(Settings(home=tmp_path), "any")
    with database.writing() as connection:
        connection.execute(sa.text("CREATE TABLE people AS SELECT 'alice' AS name UNION SELECT 'bobby'"))
    yield database
    database.close()


def erase(database, name):
    with database.writing() as connection:
        connection.execute(sa.text("DELETE FROM people WHERE name = :name"), {"name": name})
    database.forget_deleted()


def on_disk(home):
    return b"".join(path.read_bytes() for path in (home / "databases").glob("any.sqlite*"))


def test_a_long_reader_only_delays_it(database, tmp_path):
    with database.reading() as connection:
        connection.execute(sa.text("SELECT * FROM people")).all()
        erase(database, "alice")
        assert b"alice" in on_disk(tmp_path)
    eventually(lambda: b"alice" not in on_disk(tmp_path))


@pytest.mark.parametrize("ending", ["stopped", "killed"])
def test_what_the_rate_limit_put_off_is_done_at_the_stop_or_the_next_start(database, tmp_path, monkeypatch, ending):
    monkeypatch.setattr(compaction, "_BYTES_PER_SECOND", 1)
    erase(database, "alice")
    erase(database, "bobby")
    assert (b"alice" in on_disk(tmp_path), b"bobby" in on_disk(tmp_path)) == (False, True)
    # SQLite empties its log by itself when the last connection closes, so one stays open.
    with database.reading():
        if ending == "killed":
            Database(Settings(home=tmp_path), "any").close()
        else:
            database.close()
        assert b"bobby" not in on_disk(tmp_path)
