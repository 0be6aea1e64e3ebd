"""Counts over a quiz's attempts, for watching answers arrive."""

import threading
import time
from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np
from cachetools import TLRUCache

from pictrait.api.quiz.v1 import fieldwork_pb2 as pb
from pictrait.quiz.data.batch import Batch
from pictrait.quiz.data.careless import FLAGS, flags_of
from pictrait.quiz.data.questions import questions_in
from pictrait.quiz.data.reader import AttemptReader
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.runtime import clock
from pictrait.runtime.database.connecting import Row

# A count is reused for this many times as long as it took, so polling takes a twentieth of a core at any size.
_REUSE = 20
_CHEAP_SECONDS = 0.02
_BEST_FIT = 7


class Counts:
    """Its results are shared, so copy one to change it."""

    def __init__(self, reader: AttemptReader) -> None:
        self._reader = reader
        self._counting = threading.Lock()
        self._recent: TLRUCache[Hashable, tuple[pb.Statistics, float]] = TLRUCache(
            64, lambda _, entry, now: now + _REUSE * (entry[1] - _CHEAP_SECONDS)
        )

    def of(self, version: ServedVersion) -> pb.Statistics:
        return self._recent_count(version.id, lambda: self._count([version], _Totals(), _ByQuestion(version)))

    def totals_of(self, versions: Sequence[ServedVersion]) -> pb.Statistics:
        return self._recent_count(tuple(version.id for version in versions), lambda: self._count(versions, _Totals()))

    def _recent_count(self, key: Hashable, count: Callable[[], pb.Statistics]) -> pb.Statistics:
        with self._counting:
            if entry := self._recent.get(key):
                return entry[0]
            start = time.thread_time()
            counted = count()
            self._recent[key] = counted, time.thread_time() - start
            return counted

    def _count(self, versions: Sequence[ServedVersion], *tallies: "_Totals | _ByQuestion") -> pb.Statistics:
        counted = pb.Statistics(count_time=clock.timestamp(clock.now()))
        expired = self._reader.expired_counts(versions)
        for batch in self._reader.batches(versions):
            for tally in tallies:
                tally.add(batch)
        for tally in tallies:
            tally.add_expired(expired)
            counted.MergeFrom(tally.statistics())
        return counted


class _Totals:
    """What can be added up over versions."""

    def __init__(self) -> None:
        self._counted = pb.Statistics()
        self._flags = np.zeros(len(FLAGS), np.int64)
        self._ratings = np.zeros(1 + _BEST_FIT, np.int64)
        self._durations = array("q")

    def add(self, batch: Batch) -> None:
        self._counted.started += len(batch)
        self._counted.finished += int(batch.is_finished.sum())
        np.add.at(self._ratings, [rating for rating in batch.columns["fit_rating"] if rating], 1)
        flags = flags_of(batch)[batch.is_finished]
        self._flags += flags.sum(axis=0)
        self._counted.flagged += int(flags.any(axis=1).sum())
        times = zip(batch.columns["consent_time"], batch.columns["finish_time"], strict=True)
        self._durations.extend([finish - consent for consent, finish in times if finish is not None])

    def add_expired(self, rows: Sequence[Row]) -> None:
        for row in rows:
            self._counted.expired += row.started
            self._counted.started += row.started
            self._counted.finished += row.finished

    def statistics(self) -> pb.Statistics:
        counted = self._counted
        counted.flags.update(dict(zip(FLAGS, self._flags.tolist(), strict=True)))
        counted.fit_ratings.extend(self._ratings[1:].tolist())
        if self._durations:
            counted.median_seconds = float(np.median(self._durations)) / clock.SECOND
        return counted


class _ByQuestion:
    """One version's forms and questions. The exact medians need four bytes of memory an answer."""

    def __init__(self, version: ServedVersion) -> None:
        self._number = version.number
        self._questions = questions = questions_in(version)
        self._started, self._finished = np.zeros((2, len(questions.forms)), np.int64)
        self._stopped, self._expired_answers = np.zeros((2, len(questions.stored)), np.int64)
        self._chosen = np.zeros(questions.first_option[-1], np.int64)
        self._milliseconds = [array("I") for _ in questions.stored]

    def add(self, batch: Batch) -> None:
        np.add.at(self._started, batch.form, 1)
        np.add.at(self._finished, batch.form[batch.is_finished], 1)
        np.add.at(self._chosen, batch.shown_options, batch.shown.is_chosen.astype(np.int64))
        self._add_times(batch)
        self._add_stops(batch)

    def add_expired(self, rows: Sequence[Row]) -> None:
        for row in rows:
            form = self._questions.form_numbers[row.form]
            self._started[form] += row.started
            self._finished[form] += row.finished
            questions = slice(*self._questions.first_question[form : form + 2])
            self._expired_answers[questions] += row.answered
            self._stopped[questions] += row.stopped

    def statistics(self) -> pb.Statistics:
        counted = pb.Statistics(version=self._number, questions=self._of_questions())
        for form, started, finished in zip(self._questions.forms, self._started, self._finished, strict=True):
            counted.forms.add(form=form.id, started=started, finished=finished)
        return counted

    def _add_times(self, batch: Batch) -> None:
        # In one number, so that a plain sort groups the times by question.
        keyed = np.sort(batch.question << 32 | batch.milliseconds)
        questions, times = keyed >> 32, keyed.astype(np.uint32)
        starts = np.flatnonzero(np.diff(questions, prepend=-1))
        for question, run in zip(questions[starts].tolist(), np.split(times, starts)[1:], strict=True):
            self._milliseconds[question].frombytes(run.tobytes())

    def _add_stops(self, batch: Batch) -> None:
        unfinished = np.flatnonzero(~batch.is_finished)
        for form in np.unique(batch.form[unfinished]).tolist():
            answers = list(map(batch.answers_of, unfinished[batch.form[unfinished] == form].tolist()))
            positions = np.array(self._questions.forms[form].rules.stops(answers), np.int64)
            np.add.at(self._stopped, self._questions.first_question[form] + positions, 1)

    def _of_questions(self) -> Iterator[pb.QuestionStatistics]:
        forms = [form.id for form in self._questions.forms for _ in form.questions]
        for number, (stored, times) in enumerate(zip(self._questions.stored, self._milliseconds, strict=True)):
            counts = self._chosen[slice(*self._questions.first_option[number : number + 2])].tolist()
            yield pb.QuestionStatistics(
                form=forms[number],
                question_id=stored.id,
                format=stored.format,
                label=stored.text or stored.picture.image or stored.concept,
                answered=len(times),
                stopped=self._stopped[number],
                reached=len(times) + self._expired_answers[number] + self._stopped[number],
                median_seconds=float(np.median(times)) / 1000 if times else None,
                options=[
                    pb.OptionStatistics(
                        option_id=option.id,
                        label=option.text or option.image,
                        sha256=option.renditions[0].sha256 if option.renditions else "",
                        chosen=chosen,
                        share=chosen / max(len(times), 1),
                    )
                    for option, chosen in zip(stored.options, counts, strict=True)
                ],
            )
