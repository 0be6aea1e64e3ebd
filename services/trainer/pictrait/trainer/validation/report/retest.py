"""Retest reliability, from the participants who have taken a version again. It is worked out whenever it is read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from pictrait.api.quiz.v1 import report_pb2 as pb
from pictrait.api.quiz.v1.quizzes_pb2 import AttemptRecord, StreamAttemptsRequest, Version
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.runtime.channels import Connection, domain_errors
from pictrait.trainer.studies.quiz_client import is_careless, is_simulated
from pictrait.trainer.validation.algorithms.groups import MIN_GROUP
from pictrait.trainer.validation.algorithms.reliability import absolute_agreement
from pictrait.trainer.validation.algorithms.statistics import correlation

_SECONDS_A_DAY = 86_400


def read_retest(quiz_service: Connection, version: Version) -> pb.Retest:
    request = StreamAttemptsRequest(
        quiz=version.quiz, version=version.number, finished_only=True, full=True, retakers_only=True
    )
    with domain_errors():
        batches = quiz_service.stub(QuizzesServiceStub).StreamAttempts(request)
        attempts = (attempt for batch in batches for attempt in batch.attempts)
        return retest(attempts, [trait.name for trait in version.content.traits])


def retest(attempts: Iterable[AttemptRecord], traits: Sequence[str]) -> pb.Retest:
    """Compares each participant's first two attempts. attempts: finished ones, the oldest first."""
    takes = defaultdict(list)
    for attempt in attempts:
        # A copy without the answers, which are most of its size.
        attempt.ClearField("answers")
        takes[attempt.participant_id.casefold()].append(AttemptRecord.FromString(attempt.SerializeToString()))
    pairs = [own[:2] for participant, own in takes.items() if participant and len(own) > 1]
    real = [pair for pair in pairs if not is_simulated(pair[0].participant_id)]
    pairs = real or pairs
    kept = [pair for pair in pairs if not any(map(is_careless, pair))]
    found = pb.Retest(people=len(kept), careless=len(pairs) - len(kept), simulated=bool(pairs) and not real)
    if len(kept) < MIN_GROUP:
        return found

    seconds = [second.consent_time.seconds - first.finish_time.seconds for first, second in kept]
    found.median_days = max(float(np.median(seconds)), 0) / _SECONDS_A_DAY
    found.other_form = sum(first.form != second.form for first, second in kept)
    for trait in traits:
        first, second = np.array([[take.scores[trait].score for take in pair] for pair in kept]).T
        found.traits.add(
            trait=trait,
            correlation=pb.Correlation(**vars(correlation(first, second))),
            icc=absolute_agreement(first, second),
        )
    return found
