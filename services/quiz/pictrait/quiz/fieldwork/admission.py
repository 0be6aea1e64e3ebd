"""Who may start an attempt, and on which form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import sqlalchemy as sa

from pictrait.quiz import notices
from pictrait.quiz.attempts.participants import last_take_number
from pictrait.quiz.attempts.stored import StoredAttempt
from pictrait.quiz.fieldwork import links, store
from pictrait.quiz.quizzes.served import ServedForm, ServedVersion
from pictrait.quiz.quizzes.wording import revision_agreed_to
from pictrait.runtime import clock
from pictrait.runtime.errors import AlreadyExistsError, InvalidInputError, PreconditionError
from pictrait.runtime.names import SIMULATED_ID_PREFIX


@dataclass(frozen=True)
class Arrival:
    """What a respondent sends to start. Any but the quiz may be empty."""

    quiz: str
    form: str
    participant_id: str
    redirect_url: str
    group: str
    consent_id: str = ""
    link_parameters: Mapping[str, str] = field(default_factory=dict)


def admit(
    attempt_id: str, arrival: Arrival, version_of: Callable[[str], ServedVersion], connection: sa.Connection
) -> StoredAttempt:
    """Runs in the transaction that stores the attempt. Between replicas, a unique index decides who has an id."""
    standing = store.standing(connection, arrival.quiz)
    if standing.live_version_id is None:
        raise store.not_published(arrival.quiz)
    version, settings = version_of(standing.live_version_id), standing.settings
    if standing.closed_by:
        raise PreconditionError(notices.when_closed(settings, standing.closed_by))
    if arrival.redirect_url and arrival.redirect_url not in settings.redirect_urls:
        raise InvalidInputError("This link leads on to an address that the quiz does not list. Ask for a new link.")
    if arrival.group and arrival.group not in version.groups:
        choices = f"Choose from: {', '.join(version.groups)}" if version.groups else "Leave the group out"
        raise InvalidInputError(f'The quiz has no norms for the group "{arrival.group[:80]}". {choices}.')
    participant_id = links.participant_id_from(settings, arrival.participant_id)
    if participant_id is None:
        _refuse_lost_mark(arrival.participant_id, version)
    link_parameters = links.parameters_from(settings, arrival.link_parameters)
    last_take = last_take_number(connection, arrival.quiz, participant_id) if participant_id else 0
    if last_take and not settings.retakes:
        raise AlreadyExistsError(notices.ID_IS_TAKEN)
    wording_revision = revision_agreed_to(connection, version, arrival.consent_id)
    if version.content.rotate_forms and arrival.form in ("", "random"):
        form = list(version.forms.values())[store.take_turn(connection, version.id) % len(version.forms)]
    else:
        form = version.choose_form(arrival.form)
    attempt = new_attempt(attempt_id, version, form, arrival.quiz)
    attempt.participant_id = participant_id
    attempt.take_number = last_take + 1
    attempt.link_parameters = link_parameters or None
    attempt.wording_revision = wording_revision
    attempt.norm_group = arrival.group or None
    attempt.redirect_url = arrival.redirect_url or None
    return attempt


def new_attempt(attempt_id: str, version: ServedVersion, form: ServedForm, quiz: str | None) -> StoredAttempt:
    """quiz: None for a preview."""
    now = clock.now()
    return StoredAttempt(attempt_id, version.id, quiz, form.id, form.draw_option_order(), now, now, [], ())


def _refuse_lost_mark(unstored_id: str, version: ServedVersion) -> None:
    """Without its id, a simulated attempt at a calibration or an evaluation would pass for a real person's."""
    content = version.content
    is_marked = unstored_id.strip().lower().startswith(SIMULATED_ID_PREFIX)
    if is_marked and (content.questionnaires or content.calibrated_study) and content.report.evidence != "simulated":
        raise InvalidInputError(
            "This quiz stores no participant ids, so a simulated attempt would count as real. Use a rehearsal, or "
            "turn participant ids on."
        )
