"""The life of an attempt: started with consent, answered, rated, and erased if its respondent wishes."""

import asyncio
import hmac
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pictrait.quiz.attempts.store import AttemptStore
from pictrait.quiz.attempts.stored import StoredAttempt
from pictrait.quiz.fieldwork.admission import Arrival, admit, new_attempt
from pictrait.quiz.fieldwork.store import not_published
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.runtime import clock
from pictrait.runtime.admission import RateLimit
from pictrait.runtime.errors import ForbiddenError, InvalidInputError, PreconditionError, UnauthenticatedError
from pictrait.runtime.keys.credentials import secret_hash

_MIN_REQUEST_ID_LENGTH = 20
# A program may answer a whole long form in a moment; only one that keeps it up is refused.
_BURST_SECONDS = 20
_MAX_MILLISECONDS = 2**31 - 1


class Attempts:
    def __init__(self, store: AttemptStore, versions: VersionStore, calls_per_second: float) -> None:
        self._store = store
        self._versions = versions
        refusal = "This attempt is making too many calls. Wait a moment and try again."
        self._rate = RateLimit(calls_per_second, _BURST_SECONDS * calls_per_second, refusal)

    async def start(self, arrival: Arrival, consent: bool, request_id: str) -> tuple[StoredAttempt, str]:
        """Returns the attempt and its token."""
        if not consent:
            raise InvalidInputError('Show the respondent the consent text, and send "consent": true if they agree.')
        if 0 < len(request_id) < _MIN_REQUEST_ID_LENGTH:
            raise InvalidInputError("request_id is too short to be secret. Use a random UUID.")
        if request_id and request_id == arrival.participant_id:
            raise InvalidInputError("request_id must be secret, so it cannot be the participant id. Use a random UUID.")
        # Refused here, since a value that the database cannot take would fail all that share its transaction.
        if not arrival.quiz.isprintable():
            raise not_published(arrival.quiz)
        token = secret_hash(f"{arrival.quiz}/{request_id}") if request_id else secrets.token_hex(32)
        attempt_id = _id_of(token)
        admitting = partial(admit, attempt_id, arrival, self._versions.by_id)
        return await self._store.start(attempt_id, arrival.quiz, admitting), token

    async def preview(self, version: ServedVersion, form_id: str) -> tuple[StoredAttempt, str]:
        token = secrets.token_hex(32)
        attempt = new_attempt(_id_of(token), version, version.choose_form(form_id), quiz=None)
        return await self._store.start(attempt.id, version.quiz, lambda _: attempt), token

    async def get(self, attempt_id: str, token: str) -> StoredAttempt:
        def read() -> StoredAttempt:
            attempt = self._store.get(attempt_id)
            # Into the cache now, or the event loop would have to load it.
            self._versions.by_id(attempt.version_id)
            return attempt

        self._admit(attempt_id, token)
        return await asyncio.to_thread(read)

    async def answer(
        self, attempt_id: str, token: str, question_id: str, option_ids: Sequence[str], milliseconds: int | None
    ) -> StoredAttempt:
        def answered(attempt: StoredAttempt) -> StoredAttempt:
            rules = self._versions.by_id(attempt.version_id).forms[attempt.form].rules
            answers = rules.with_answer(attempt.answers, question_id, option_ids)
            if answers == attempt.answers:
                return attempt
            # Otherwise a respondent could work out the weights by watching the result change.
            if attempt.finish_time is not None:
                raise PreconditionError("The attempt is finished, so its answers cannot change. Start another.")
            times = attempt.milliseconds[: len(answers)]
            if len(times) < len(answers):
                taken = (now - attempt.answer_time) // 1000 if milliseconds is None else milliseconds
                times += (min(max(taken, 0), _MAX_MILLISECONDS),)
            finish_time = None if rules.remaining(answers) else now
            return replace(attempt, answers=answers, milliseconds=times, answer_time=now, finish_time=finish_time)

        self._admit(attempt_id, token)
        if milliseconds is not None and milliseconds < 0:
            raise InvalidInputError("milliseconds cannot be negative. Leave it out to have the server time the answer.")
        now = clock.now()
        return await self._store.change(attempt_id, answered)

    async def rate_fit(self, attempt_id: str, token: str, rating: int) -> StoredAttempt:
        def rated(attempt: StoredAttempt) -> StoredAttempt:
            if attempt.finish_time is None:
                raise PreconditionError("The attempt has no result to rate yet. Answer its questions first.")
            scorer = self._versions.by_id(attempt.version_id).forms[attempt.form].scorer
            if scorer is None or not any(scorer.validated):
                raise PreconditionError("This attempt's result has no score, so there is no fit to rate.")
            return replace(attempt, fit_rating=rating)

        self._admit(attempt_id, token)
        if not 1 <= rating <= 7:
            raise InvalidInputError(f"A fit rating is a whole number from 1 to 7, not {rating}.")
        return await self._store.change(attempt_id, rated)

    async def erase(self, attempt_id: str, token: str) -> None:
        self._admit(attempt_id, token)
        await asyncio.to_thread(self._store.erase, id=attempt_id)

    def _admit(self, attempt_id: str, token: str) -> None:
        if not token:
            raise UnauthenticatedError(
                'This call needs the attempt\'s token. Send it as "Authorization: Bearer TOKEN".'
            )
        if not hmac.compare_digest(attempt_id.encode(), _id_of(token).encode()):
            raise ForbiddenError("The token is not this attempt's.")
        self._rate.spend(attempt_id)


def _id_of(token: str) -> str:
    """An attempt's id is a hash of its token, so the token need not be stored, and checking it reads nothing."""
    return secret_hash(token)[:32]
