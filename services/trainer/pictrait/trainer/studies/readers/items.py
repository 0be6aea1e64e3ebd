"""Columns of answers to a questionnaire's items, and the traits that they give."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.declarations import Declarations
from pictrait.tables.scores import without_codes
from pictrait.tables.table import Table, header_key, listed
from pictrait.trainer.studies.questionnaires.instrument import LOWEST, Instrument
from pictrait.trainer.studies.questionnaires.trait_names import scale_for

# Such as bfi1, Q3_12 or E2r.
_NUMBERED = re.compile(r"(?P<stem>.+?)[ .]*(?P<number>\d{1,6})[ .]?(?P<reversed>r|rev)?")
_LEAST_ITEMS = 6
_HIGHEST_ANSWER = 11
_LEAST_SHARE_ANSWERED = 0.8
# Among this many answers, some are the highest.
_MANY_ANSWERS = 200


def with_answers_as_numbers(table: Table, instrument: Instrument) -> Table:
    """Survey tools can export an answer's label in place of its number."""
    number_of = {label.casefold(): str(number) for number, label in enumerate(instrument.answers, LOWEST)}
    return replace(
        table, texts=[text if text.isdigit() else number_of.get(text.casefold(), text) for text in table.texts]
    )


def likely_items(table: Table, columns: Sequence[int]) -> list[int]:
    """Those of the numeric `columns` that are numbered under a shared name, and hold small whole numbers."""
    families = _families(table, columns).values()
    items = [column for family in families if len(family) > 1 for column in family if _holds_answers(table, column)]
    return sorted(items) if len(items) >= _LEAST_ITEMS else []


def items_in_order(table: Table, columns: Sequence[int], instrument: Instrument) -> list[int]:
    """The column of each item. They are numbered throughout, as bfi1 to bfi10, or by scale, as E1 to E10."""
    families = _families(table, [column for column in columns if not _numbered(table, column)["reversed"]])
    orders = [family for family in families.values() if len(family) == len(instrument.items)]
    by_scale = {scale_for(stem, instrument): family for stem, family in families.items()}
    scale_of_item = [instrument.scales.index(item.scale) for item in instrument.items]
    if not orders and all(len(by_scale.get(scale, ())) == scale_of_item.count(scale) for scale in scale_of_item):
        remaining = {scale: iter(family) for scale, family in by_scale.items()}
        orders = [[next(remaining[scale]) for scale in scale_of_item]]
    if len(orders) != 1:
        found = listed([table.header[column] for column in columns]) or "none"
        raise InvalidInputError(
            f"{table.name}: it is not clear which columns are the {len(instrument.items)} items of {instrument.name}. "
            f"These look like items: {found}. Name them in the questionnaire's order, none yet reversed (--items)."
        )
    return orders[0]


def score_items(
    table: Table, columns: Sequence[int], instrument: Instrument, declared: Declarations
) -> tuple[dict[str, NDArray[np.float64]], list[str]]:
    """Each scale's scores, and notes. columns: one for each item, in order."""
    if len(columns) != len(instrument.items):
        raise InvalidInputError(
            f"{table.name}: {instrument.name} has {len(instrument.items)} items, but {len(columns)} columns are "
            "named as items (--items). Name one for each."
        )
    answers = [_answers(table, column, instrument, declared) for column in columns]
    responses = np.column_stack([values for values, _ in answers])
    if np.isfinite(responses).sum() >= _MANY_ANSWERS and (highest := np.nanmax(responses)) < instrument.highest:
        raise InvalidInputError(
            f"{table.name}: the answers to {instrument.name} run from {LOWEST} to {instrument.highest}, but none is "
            f"above {highest:g}. Check the questionnaire, or give a table of your own items (--questionnaire FILE)."
        )
    names = listed([table.header[column] for column in columns])
    note = f"Scored as the items of {instrument.name}, in this order and not yet reversed: {names}."
    scores = {scale: _mean_of_answered(instrument.keyed(responses, scale)) for scale in instrument.scales}
    return scores, [note, *(note for _, notes in answers for note in notes)]


def _answers(
    table: Table, column: int, instrument: Instrument, declared: Declarations
) -> tuple[NDArray[np.float64], list[str]]:
    item = without_codes(table, [column], table.header[column], declared)
    faulty = np.isfinite(item.values) & ~np.isin(item.values, range(LOWEST, instrument.highest + 1))
    if faulty.any():
        raise item.error(
            faulty,
            f"{item.values[faulty][0]:g} is not an answer to {instrument.name}, which run from {LOWEST} to "
            f"{instrument.highest}. Recode the answers or, if it marks a missing one, say so (--missing).",
        )
    return item.values[:, 0], item.notes


def _mean_of_answered(keyed: NDArray[np.float64]) -> NDArray[np.float64]:
    """keyed: (n_people, n_items). NaN for a person who answered too few."""
    answered = np.isfinite(keyed).sum(axis=1)
    enough = answered >= _LEAST_SHARE_ANSWERED * keyed.shape[1]
    return np.asarray(np.nansum(keyed, axis=1) / np.where(enough, answered, np.nan))


def _families(table: Table, columns: Sequence[int]) -> dict[str, list[int]]:
    """The numbered columns by the name that they share, in the order of their numbers."""
    families = defaultdict(list)
    for column in columns:
        if name := _numbered(table, column):
            families[name["stem"]].append((int(name["number"]), column))
    return {stem: [column for _, column in sorted(family)] for stem, family in families.items()}


def _numbered(table: Table, column: int) -> dict[str, str]:
    match = _NUMBERED.fullmatch(header_key(table.header[column]))
    return match.groupdict("") if match else {}


def _holds_answers(table: Table, column: int) -> bool:
    """The median passes over codes for a missing answer."""
    values = table.rough_numbers(column)
    values = values[np.isfinite(values)]
    return not (values % 1).any() and bool(np.median(values) <= _HIGHEST_ANSWER)
