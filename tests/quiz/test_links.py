"""Links to and from recruiting platforms."""

import csv
import io

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from pictrait.api.quiz.v1 import fieldwork_pb2 as pb
from pictrait.api.quiz.v1 import quizzes_pb2
from pictrait.quiz.fieldwork.settings import updated, with_defaults
from pictrait.quiz.schema import MIGRATIONS
from tests.quiz.respondent import Respondent
from tests.quiz.samples import UNFILLED_IDS, publish_sample
from tests.server import refused


@pytest.fixture
def configure(admin, field, name):
    publish_sample(admin, name, formats=("pick-one",))
    return lambda *mask, **values: field.UpdateFieldwork(
        pb.UpdateFieldworkRequest(quiz=name, fieldwork=pb.Fieldwork(**values), update_mask=mask)
    )


def records(quizzes, name):
    return quizzes.ListAttempts(quizzes_pb2.ListAttemptsRequest(quiz=name)).attempts


def exported(quizzes, name, layout):
    parts = quizzes.ExportAttempts(quizzes_pb2.ExportAttemptsRequest(quiz=name, layout=layout))
    return list(csv.DictReader(io.StringIO(b"".join(part.chunk for part in parts).decode("utf-8-sig"))))


def test_an_unfilled_placeholder_is_no_participant_id(server, quizzes, name, configure):
    configure(participant_ids="optional")
    for placeholder in UNFILLED_IDS:
        with refused("INVALID_ARGUMENT", "placeholder"):
            Respondent(server, name, participant_id=placeholder)
    real = ["{6F9619FF-8B86-D011-B42D-00C04FC964FF}", "#12", "nullah", "a[1]"]
    for participant_id in real:
        Respondent(server, name, participant_id=participant_id)
    assert [record.participant_id for record in records(quizzes, name)] == real


@pytest.mark.parametrize(("first", "second"), [("abc123", "ABC123"), ("Émile", "éMILE")])
def test_ids_that_differ_only_in_case_are_one_person(server, quizzes, name, configure, first, second):
    configure(participant_ids="required")
    Respondent(server, name, participant_id=first)
    with refused("ALREADY_EXISTS", "already been used"):
        Respondent(server, name, participant_id=second)
    assert [record.participant_id for record in records(quizzes, name)] == [first]
    quizzes.EraseAttempt(quizzes_pb2.EraseAttemptRequest(quiz=name, participant_id=second))
    Respondent(server, name, participant_id=second)
    assert [record.participant_id for record in records(quizzes, name)] == [second]


def test_old_ids_that_differ_only_in_case_are_all_kept(tmp_path):
    with sa.create_engine(f"sqlite:///{tmp_path}/old.db").begin() as connection:
        config = Config(attributes={"connection": connection, "version_table": MIGRATIONS.version_table})
        config.set_main_option("script_location", "pictrait.runtime.database:environment")
        config.set_main_option("version_locations", str(MIGRATIONS.folder))
        config.set_main_option("path_separator", "newline")
        command.upgrade(config, "0001")
        insert = sa.text(
            "INSERT INTO attempts (id, version_id, quiz, form, option_order, answers, milliseconds, consent_time, "
            "answer_time, participant_id) VALUES (:id, 'v', 'quiz', 'A', x'', x'', x'', 0, 0, :participant)"
        )
        ids = ["Abc", "ABC", None, "Émile"]
        connection.execute(insert, [{"id": number, "participant": one} for number, one in enumerate(ids)])
        MIGRATIONS.upgrade(connection)
        rows = connection.exec_driver_sql("SELECT participant_id, participant_key FROM attempts ORDER BY number")
        assert rows.all() == [("Abc", "abc"), ("ABC", None), (None, None), ("Émile", "émile")]


@pytest.mark.parametrize("hole", ["{participant_id}", "{STUDY_ID}", "{{%PROLIFIC_PID%}}", "{participant_id", "x}"])
def test_a_completion_link_that_cannot_be_filled_in_is_refused(configure, hole):
    with refused("INVALID_ARGUMENT", "redirect_urls", "filled in"):
        configure(redirect_urls=[f"https://panel.example/done?id={hole}"])


def test_what_a_completion_link_needs_cannot_be_turned_off(configure):
    url = "https://panel.example/{participant_id}/{STUDY_ID}"
    configure(participant_ids="required", link_parameters=["STUDY_ID"], redirect_urls=[url])
    for setting, hole in (("participant_ids", "{participant_id}"), ("link_parameters", "{STUDY_ID}")):
        with refused("INVALID_ARGUMENT", hole):
            configure(setting)


def test_a_broken_link_that_is_already_stored_does_not_stop_the_quiz_from_closing():
    stored = pb.Fieldwork(redirect_urls=["https://panel.example/{name}"]).SerializeToString()
    assert with_defaults(updated(stored, pb.Fieldwork(closed=True), [])).closed


def test_the_parameters_that_a_quiz_names_are_stored_exported_and_passed_on(server, quizzes, name, configure):
    url = "https://panel.example/?study={STUDY_ID}&session={SESSION_ID}"
    configure(link_parameters=["STUDY_ID", "SESSION_ID"], redirect_urls=[url])
    link = {"STUDY_ID": "=a&{SESSION_ID}", "SESSION_ID": "{{%SESSION_ID%}}", "email": "a@example.org"}
    result = Respondent(server, name, link_parameters=link).finish(0)
    assert result.redirect_url == "https://panel.example/?study=%3Da%26%7BSESSION_ID%7D&session="
    assert dict(records(quizzes, name)[0].link_parameters) == {"STUDY_ID": "=a&{SESSION_ID}"}
    with refused("INVALID_ARGUMENT", "STUDY_ID"):
        Respondent(server, name, link_parameters={"STUDY_ID": "x" * 129})

    # What was collected stays in the exports after its name is taken off the list.
    configure("redirect_urls", "link_parameters", link_parameters=["SESSION_ID"])
    for layout in ("wide", "long"):
        row = exported(quizzes, name, layout)[0]
        assert (row["link_STUDY_ID"], row["link_SESSION_ID"], None in row) == ("'=a&{SESSION_ID}", "", False)
    assert "link_STUDY_ID" in [row["column"] for row in exported(quizzes, name, "codebook")]
