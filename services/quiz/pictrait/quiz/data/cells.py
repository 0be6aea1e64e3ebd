"""Parts of a CSV row that both layouts share. Text is made safe here, so rows can be put together by joining."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from pictrait.quiz.data.batch import Batch
from pictrait.quiz.data.careless import flags_of
from pictrait.quiz.notices import IN_EXPORTS
from pictrait.tables.writing import more_csv


def written(cells: Sequence[object]) -> str:
    """Part of a row."""
    return more_csv([cells]).decode().removesuffix("\r\n")


@lru_cache(4096)
def text_cell(text: str | None) -> str:
    return written([text]) if text else ""


def attempt_cells(batch: Batch, link_parameters: Sequence[str]) -> list[str]:
    """For each attempt, a layout's `of_attempt`. Truth is 1 or 0, which every program reads as a number."""
    version, columns = batch.version, batch.columns
    evidence = written([version.evidence, IN_EXPORTS.get(version.evidence)])
    truths = np.column_stack([batch.is_finished, flags_of(batch)]).astype(int).astype(str).tolist()
    starts = zip(columns["participant_id"], columns["take_number"], columns["link_parameters"], strict=True)
    ends = [
        f"{take_number if participant_id else ''}{_link_cells(values or {}, link_parameters)}"
        for participant_id, take_number, values in starts
    ]
    rows = zip(columns["id"], columns["participant_id"], columns["form"], map(",".join, truths), ends, strict=True)
    return [
        f"{attempt_id},{text_cell(participant_id)},{version.number},{text_cell(form)},{flags},{evidence},{end}"
        for attempt_id, participant_id, form, flags, end in rows
    ]


def _link_cells(values: Mapping[str, str], names: Sequence[str]) -> str:
    return "".join(f",{text_cell(values.get(name))}" for name in names)
