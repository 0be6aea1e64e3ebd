"""The erasing of attempts that are past their time."""

from functools import partial

from pictrait.quiz.attempts.store import AttemptStore
from pictrait.quiz.attempts.stored import PREVIEW_LIFETIME
from pictrait.quiz.fieldwork.expired_counts import count_expired
from pictrait.quiz.fieldwork.store import FieldworkStore
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.quiz.schema import attempts
from pictrait.runtime import clock

_DAY = 86_400 * clock.SECOND


class Expiry:
    def __init__(self, fieldwork: FieldworkStore, store: AttemptStore, versions: VersionStore) -> None:
        self._fieldwork = fieldwork
        self._store = store
        self._count = partial(count_expired, versions.by_id)

    def erase_expired(self) -> None:
        now = clock.now()
        self._store.erase_all(None, attempts.c.consent_time < now - PREVIEW_LIFETIME)
        for quiz, settings in self._fieldwork.all_settings().items():
            if days := settings.unfinished_days:
                is_idle = attempts.c.answer_time < now - days * _DAY
                self._store.erase_all(quiz, attempts.c.finish_time.is_(None), is_idle, count=self._count)
            if days := settings.retention_days:
                self._store.erase_all(quiz, attempts.c.consent_time < now - days * _DAY, count=self._count)
