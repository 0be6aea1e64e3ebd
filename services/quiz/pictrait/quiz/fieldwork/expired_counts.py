"""Counts of the attempts that have expired, so that erasing them changes no completion or drop-off rate."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import sqlalchemy as sa

from pictrait.quiz.attempts.stored import StoredAttempt, participant_key
from pictrait.quiz.quizzes.served import ServedForm, ServedVersion
from pictrait.quiz.schema import expired_counts, quizzes
from pictrait.runtime.names import SIMULATED_ID_PREFIX


def count_expired(
    version_of: Callable[[str], ServedVersion], connection: sa.Connection, expired: Sequence[StoredAttempt]
) -> None:
    """Runs in the transaction that erases the attempts, so that each is counted once."""
    by_form: dict[tuple[str, str], list[StoredAttempt]] = defaultdict(list)
    for attempt in expired:
        by_form[attempt.version_id, attempt.form].append(attempt)
        if attempt.finish_time and participant_key(attempt.participant_id or "").startswith(SIMULATED_ID_PREFIX):
            # Once its id is gone, nothing else could keep it out of the quota.
            connection.execute(quizzes.update().filter_by(name=attempt.quiz).values(finished=quizzes.c.finished - 1))
    for (version_id, form_id), attempts in by_form.items():
        key = {"version_id": version_id, "form": form_id}
        counts = _counts_of(attempts, version_of(version_id).forms[form_id])
        if earlier := connection.execute(expired_counts.select().filter_by(**key)).mappings().first():
            sums = {name: np.add(count, earlier[name]).tolist() for name, count in counts.items()}
            connection.execute(expired_counts.update().filter_by(**key).values(sums))
        else:
            connection.execute(expired_counts.insert().values(key | counts))


def _counts_of(attempts: Sequence[StoredAttempt], form: ServedForm) -> dict[str, int | list[int]]:
    unfinished = [attempt.answers for attempt in attempts if attempt.finish_time is None]
    answered = [position for attempt in attempts for position, _ in attempt.answers]
    return {
        "started": len(attempts),
        "finished": len(attempts) - len(unfinished),
        "answered": _by_question(answered, form),
        "stopped": _by_question(form.rules.stops(unfinished) if unfinished else [], form),
    }


def _by_question(positions: Sequence[int], form: ServedForm) -> list[int]:
    counts: list[int] = np.bincount(np.array(positions, np.int64), minlength=len(form.questions)).tolist()
    return counts
