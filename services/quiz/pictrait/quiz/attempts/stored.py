"""An attempt as the service holds it, and as a row."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import starmap
from typing import Any

import numpy as np
import sqlalchemy as sa

from pictrait.quiz.schema import attempts
from pictrait.runtime import clock
from pictrait.runtime.errors import NotFoundError
from pictrait.scoring.forms import Answer

PREVIEW_LIFETIME = 2 * 3600 * clock.SECOND
_ANSWER = struct.Struct("<HI")
ANSWER_FIELDS = np.dtype([("question", "<u2"), ("chosen", "<u4")])


@dataclass(slots=True)
class StoredAttempt:
    """The fields are the table's columns. Never changed in place."""

    id: str
    version_id: str
    quiz: str | None
    form: str
    option_order: bytes
    consent_time: int
    answer_time: int
    answers: list[Answer]
    milliseconds: tuple[int, ...]
    finish_time: int | None = None
    fit_rating: int | None = None
    participant_id: str | None = None
    norm_group: str | None = None
    redirect_url: str | None = None
    wording_revision: int = 0
    link_parameters: dict[str, str] | None = None
    take_number: int = 1

    @property
    def is_preview(self) -> bool:
        return self.quiz is None


_FIELDS = tuple(StoredAttempt.__dataclass_fields__)
SELECT_ATTEMPTS = sa.select(*(attempts.c[name] for name in _FIELDS))


def from_row(row: Sequence[Any]) -> StoredAttempt:
    """row: of SELECT_ATTEMPTS."""
    attempt = StoredAttempt(*row)
    answers, times = row[7:9]
    attempt.answers = unpacked_answers(answers)
    attempt.milliseconds = struct.unpack(f"<{len(times) // 4}I", times)
    return attempt


def unpacked_answers(column: bytes) -> list[Answer]:
    return list(starmap(_unpacked, _ANSWER.iter_unpack(column)))


def new_row(attempt: StoredAttempt) -> dict[str, Any]:
    row = {name: getattr(attempt, name) for name in _FIELDS} | changing_columns(attempt)
    row["participant_key"] = attempt.participant_id and participant_key(attempt.participant_id)
    return row


def participant_key(participant_id: str) -> str:
    """Ids that differ only in case are one person's."""
    return participant_id.casefold()


def changing_columns(attempt: StoredAttempt) -> dict[str, Any]:
    return {
        "answers": b"".join(map(_packed, attempt.answers)),
        "milliseconds": struct.pack(f"<{len(attempt.milliseconds)}I", *attempt.milliseconds),
        "answer_time": attempt.answer_time,
        "finish_time": attempt.finish_time,
        "fit_rating": attempt.fit_rating,
    }


def existing(attempt: StoredAttempt | None) -> StoredAttempt:
    if attempt is None:
        raise no_such_attempt()
    if attempt.is_preview and attempt.consent_time < clock.now() - PREVIEW_LIFETIME:
        raise NotFoundError("This preview has expired. Start another.")
    return attempt


def no_such_attempt() -> NotFoundError:
    return NotFoundError("There is no such attempt. It may have been erased, or have expired.")


@lru_cache(16384)
def _packed(answer: Answer) -> bytes:
    question, options = answer
    return _ANSWER.pack(question, sum(1 << option for option in options))


@lru_cache(16384)
def _unpacked(question: int, bits: int) -> Answer:
    return question, tuple(option for option in range(bits.bit_length()) if bits >> option & 1)
