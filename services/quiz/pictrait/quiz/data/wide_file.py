"""The wide layout: a row for each attempt."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pictrait.quiz.data.batch import Batch
from pictrait.quiz.data.cells import attempt_cells, text_cell
from pictrait.quiz.data.columns import OF_SCORE, Layout
from pictrait.quiz.data.questions import Numbers
from pictrait.quiz.data.scores import leans_of, scores_of, unusual_tap_rates
from pictrait.runtime.errors import TooLargeError
from pictrait.tables.writing import write_csv

_EXCELS_COLUMNS = 16_384
_TRUTHS = np.array(["0", "1"], object)

Cells = NDArray[np.object_]
"""(n_attempts, n_columns), each of which `str` turns into what the file holds."""


def wide_file(layout: Layout, batches: Iterable[Batch]) -> Iterator[bytes]:
    @cache
    def places_in(version_id: str) -> Numbers:
        places = layout.of_version[version_id]
        return np.array([(each.start, each.start + len(each.names) - 1, each.first_value) for each in places])

    if len(layout.wide_header) > _EXCELS_COLUMNS:
        raise TooLargeError(
            f"The wide file would have {len(layout.wide_header):,} columns, and a spreadsheet holds "
            f"{_EXCELS_COLUMNS:,}. Export the long layout, or one version."
        )
    yield write_csv(layout.wide_header, [])
    for batch in batches:
        means = layout.scales.means(batch)
        scores = _scores(batch, layout.traits), _leans(batch, list(layout.lean_names))
        about = np.hstack([_details(batch), *scores, _where(~np.isnan(means), means)])
        answers = _answers(batch, places_in(batch.version.id), len(layout.question_names))
        rows = zip(attempt_cells(batch, layout.link_parameters), about.tolist(), answers.tolist(), strict=True)
        lines = [f"{first},{','.join(map(str, then))},{','.join(last)}\r\n" for first, then, last in rows]
        yield "".join(lines).encode()


def _where(is_known: NDArray[np.bool_], values: NDArray[Any]) -> Cells:
    return np.where(is_known, values.astype(object), "")


def _details(batch: Batch) -> Cells:
    """For OF_WIDE_ROW. Excel takes a time as Python prints it for a time, and ISO 8601's T and Z for text."""
    consent, finish = (np.array(batch.columns[name], "datetime64[us]") for name in ("consent_time", "finish_time"))
    seconds = (finish.astype("datetime64[ms]") - consent.astype("datetime64[ms]")) / np.timedelta64(1, "s")
    columns = [
        consent.astype("datetime64[s]").astype(object),
        _where(batch.is_finished, finish.astype("datetime64[s]")),
        _where(batch.is_finished, seconds),
        batch.answered,
        np.array([rating or "" for rating in batch.columns["fit_rating"]], object),
        np.array(list(map(text_cell, batch.columns["norm_group"])), object),
        unusual_tap_rates(batch).astype(int),
        np.array(batch.columns["wording_revision"]),
    ]
    return np.column_stack(columns)


def _scores(batch: Batch, traits: list[str]) -> Cells:
    """For OF_SCORE of each trait."""
    scores, has_scores = scores_of(batch)
    cells = np.full((len(batch), len(traits), len(OF_SCORE)), "", object)
    for form in np.unique(batch.form[has_scores]).tolist():
        attempts, scorer = np.flatnonzero(has_scores & (batch.form == form)), batch.questions.forms[form].scorer
        assert scorer
        own = [traits.index(trait.name) for trait in batch.version.content.traits]
        cells[attempts[:, None], own, :-1] = scores[attempts]
        cells[attempts[:, None], own, -1] = list(map(int, scorer.validated))
    return cells.reshape(len(batch), -1)


def _leans(batch: Batch, traits: list[str]) -> Cells:
    leans, has_leans = leans_of(batch)
    cells = np.full((len(batch), len(traits)), "", object)
    if has_leans.any():
        own = [traits.index(trait.name) for trait in batch.version.content.traits]
        cells[:, own] = _where(has_leans[:, None], leans)
    return cells


def _answers(batch: Batch, places: Numbers, width: int) -> Cells:
    """places: for each question, its first column, the column of its time, and the value of its first option."""
    cells, shown = np.full((len(batch), width), "", object), batch.shown
    first_column, time_column, first_value = places[batch.question].T
    cells[batch.attempt, time_column] = np.array(list(map(str, batch.milliseconds.tolist())), object)
    by_picture = batch.questions.has_taps[batch.question][shown.answer]
    answers, options = shown.answer[by_picture], shown.option[by_picture]
    cells[batch.attempt[answers], first_column[answers] + options] = _TRUTHS[shown.is_chosen[by_picture].astype(int)]
    answers, options = shown.answer[shown.is_chosen & ~by_picture], shown.option[shown.is_chosen & ~by_picture]
    values = (first_value[answers] + options).tolist()
    cells[batch.attempt[answers], first_column[answers]] = np.array(list(map(str, values)), object)
    return cells
