import importlib
import os
import secrets
import subprocess
import sys
import time

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import InvalidInputError, PreconditionError, UnavailableError
from pictrait.runtime.keys.store import MIGRATIONS
from pictrait.runtime.settings import Settings

SCHEMAS = ["runtime.keys.store", "runtime.jobs.schema", "quiz.schema", "trainer.studies.storage.schema"]


@pytest.mark.parametrize("module", SCHEMAS)
def test_migrations_build_the_tables_that_the_code_expects(tmp_path, storage, module):
    schema = importlib.import_module(f"pictrait.{module}")
    settings = Settings(home=tmp_path / "100% odd?#", database_url=storage.get("PICTRAIT_DATABASE_URL"))
    with Database(settings, schema.MIGRATIONS.name, schema.MIGRATIONS).reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": schema.MIGRATIONS.version_table})
        assert compare_metadata(context, schema.METADATA) == []


def test_tables_from_a_newer_release_are_refused(tmp_path):
    settings = Settings(home=tmp_path)
    with Database(settings, "keys", MIGRATIONS).writing() as connection:
        connection.execute(sa.text("UPDATE keys_format SET version_num = '9999'"))
    with pytest.raises(PreconditionError, match="newer Pictrait"):
        Database(settings, "keys", MIGRATIONS)


def test_a_transaction_that_fails_leaves_nothing(tmp_path, storage):
    database = Database(Settings(home=tmp_path, database_url=storage.get("PICTRAIT_DATABASE_URL")), "any")

    def half_done():
        with database.writing() as connection:
            connection.execute(sa.text("CREATE TABLE half (x INTEGER)"))
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        half_done()
    with database.reading() as connection:
        assert sa.inspect(connection).get_table_names() == []


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        (f"INSERT INTO names VALUES ('{secrets.token_hex(5000)}')", InvalidInputError),
        ("SET TRANSACTION READ ONLY; INSERT INTO names VALUES ('as after a failover')", UnavailableError),
    ],
    ids=["too long to index", "read only"],
)
def test_postgresqls_refusals_are_told_apart(postgres, statement, error):
    database = Database(Settings(database_url=postgres.new_database()), "any")
    with pytest.raises(error), database.writing() as connection:
        connection.exec_driver_sql(f"CREATE TABLE names (name TEXT PRIMARY KEY); {statement}")


@pytest.mark.parametrize(("name", "value"), [("PORTS__QUIZ", "99999"), ("DATABASE_URL", ""), ("ADMIN_KEY", "short")])
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"PICTRAIT_{name}", value)
    with pytest.raises(InvalidInputError, match=f"PICTRAIT_{name}"):
        Settings.load()


def test_replicas_that_start_at_once_all_find_the_tables_ready(tmp_path, storage):
    start = "from pictrait.quiz.schema import *; from pictrait.runtime.database.connecting import *; input(); "
    start += "Database(Settings(), 'crowded', MIGRATIONS).check()"
    environment = {**os.environ, **storage, "PICTRAIT_HOME": str(tmp_path)}
    replicas = [
        subprocess.Popen([sys.executable, "-c", start], stdin=subprocess.PIPE, env=environment) for _ in range(3)
    ]
    time.sleep(1)
    for replica in replicas:
        replica.stdin.write(b"\n")
        replica.stdin.close()
    assert [replica.wait() for replica in replicas] == [0, 0, 0]
