"""Attempts as researchers see them: every answer, and every score with a flag for whether it is validated."""

from functools import lru_cache
from itertools import compress, pairwise

import numpy as np

from pictrait.api.quiz.v1.quizzes_pb2 import AnswerRecord, AttemptRecord
from pictrait.quiz.data.batch import Batch
from pictrait.quiz.data.careless import FLAGS, flags_of
from pictrait.quiz.data.questions import Questions
from pictrait.quiz.data.scores import leans_of, scores_of, unusual_tap_rates
from pictrait.runtime.clock import SECOND


def attempt_records(batch: Batch, full: bool) -> list[AttemptRecord]:
    """full: with scores, the order in which options were shown, and response times."""
    records = _summaries(batch)
    _add_answers(records, batch, full)
    if full:
        _add_scores(records, batch)
    return records


def _summaries(batch: Batch) -> list[AttemptRecord]:
    names = "id", "form", "fit_rating", "participant_id", "norm_group", "consent_time", "finish_time"
    rows = zip(*map(batch.columns.__getitem__, names), flags_of(batch).tolist(), unusual_tap_rates(batch), strict=True)
    records = []
    for attempt_id, form, fit_rating, participant_id, group, consent_time, finish_time, flags, is_unusual in rows:
        record = AttemptRecord(
            id=attempt_id,
            version=batch.version.number,
            form=form,
            fit_rating=fit_rating,
            evidence=batch.version.evidence,
            participant_id=participant_id,
            group=group,
            flags=compress(FLAGS, flags) if True in flags else None,
            unusual_tap_rate=bool(is_unusual),
        )
        for field, time in ((record.consent_time, consent_time), (record.finish_time, finish_time)):
            if time is not None:
                field.seconds, field.nanos = time // SECOND, time % SECOND * 1000
        records.append(record)
    starts = zip(records, batch.columns["link_parameters"], batch.columns["wording_revision"], strict=True)
    for record, link_parameters, wording_revision in starts:
        record.link_parameters.update(link_parameters or {})
        record.wording_revision = wording_revision
    for record, take_number in zip(records, batch.columns["take_number"], strict=True):
        record.take_number = take_number if record.participant_id else 0
    return records


def _add_scores(records: list[AttemptRecord], batch: Batch) -> None:
    scores, has_scores = scores_of(batch)
    names = [trait.name for trait in batch.version.content.traits]
    for record, rows in compress(zip(records, scores.tolist(), strict=True), has_scores):
        scorer = batch.version.forms[record.form].scorer
        assert scorer
        for name, validated, row in zip(names, scorer.validated, rows, strict=True):
            score = record.scores[name]
            score.score, score.standard_error, score.low, score.high, score.percentile, score.raw = row
            score.validated = validated
    leans, has_leans = leans_of(batch)
    for record, row in compress(zip(records, leans.tolist(), strict=True), has_leans):
        record.leans.update(zip(names, row, strict=True))


def _add_answers(records: list[AttemptRecord], batch: Batch, full: bool) -> None:
    answers = [records[attempt].answers.add() for attempt in batch.attempt.tolist()]
    for answer, question, bits in zip(answers, batch.question.tolist(), batch.bits.tolist(), strict=True):
        answer.CopyFrom(_choice(batch.questions, question, bits))
    if not full:
        return
    option_ids = np.array([option.id for question in batch.questions.stored for option in question.options], object)
    shown_ids = option_ids[batch.shown_options].tolist()
    spans = pairwise(batch.shown.starts.tolist())
    for answer, (start, end), milliseconds in zip(answers, spans, batch.milliseconds.tolist(), strict=True):
        answer.shown.extend(shown_ids[start:end])
        answer.milliseconds = milliseconds


@lru_cache(16384)
def _choice(questions: Questions, number: int, bits: int) -> AnswerRecord:
    """bits: one for each chosen option of the version's question with this number."""
    question = questions.stored[number]
    chosen = [option.id for position, option in enumerate(question.options) if bits >> position & 1]
    return AnswerRecord(question_id=question.id, chosen=chosen)
