"""Reads columns of scores or ratings, and refuses numbers that cannot be such. A few of those ruin a model."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.cut_off import Floats, main_range
from pictrait.tables.declarations import EVERY_COLUMN, Declarations
from pictrait.tables.table import Column, Table, header_key, listed, quoted
from pictrait.tables.two_scales import find_two_scales

# Validation takes fourth powers of scores, and ratings are stored as float32.
_LARGEST = 1e18
_VALUES_NAMED = 8


@dataclass(frozen=True)
class Raters:
    """Who gave each row's ratings. of_row: indexes into `ids`, or -1 where that is unknown."""

    ids: Sequence[str]
    of_row: NDArray[np.integer]


@dataclass(frozen=True)
class Scores:
    """Columns that share one scale.

    name: what --missing and --range call them, if anything. values: (n_rows, n_columns), NaN where missing.
    """

    table: Table
    columns: Sequence[Column]
    name: str
    values: Floats
    notes: list[str]

    def error(self, faulty: NDArray[np.bool_], problem: str) -> InvalidInputError:
        """An error to raise at the first of the cells marked in `faulty`."""
        rows, places = np.nonzero(faulty)
        return self.table.error(np.unique(rows), self.columns[places[0]], problem)


def read_scores(
    table: Table, columns: Sequence[Column], name: str, declared: Declarations, raters: Raters | None = None
) -> Scores:
    """The columns' numbers without the declared codes, checked."""
    scores = without_codes(table, columns, name, declared)
    values = scores.values
    if (too_large := np.abs(values) > _LARGEST).any():
        raise scores.error(too_large, "the number is too large. Fix the cell, or use other units.")
    if own_range := declared.ranges.get(header_key(name)):
        _refuse_outside(scores, *own_range)
        return scores
    in_doubt = _in_doubt(values, declared)
    if not in_doubt.any():
        return scores

    _refuse_lost_decimal_marks(scores)
    low, high = main_range(values[np.isfinite(values)])
    cut_off = in_doubt & ((values < low) | (values > high))
    if raters is not None:
        _refuse_two_scales(scores, raters, any_cut_off=bool(cut_off.any()))
    if cut_off.any():
        raise scores.error(cut_off, _cut_off_problem(scores, np.unique(values[cut_off]), low, high))
    return scores


def refuse_two_scales_among(traits: Sequence[Scores], people: Raters, declared: Declarations) -> None:
    """A person has one score in each trait, but traits of a like range together show which scale that was on."""
    traits = [trait for trait in traits if header_key(trait.name) not in declared.ranges]
    spans = [np.nanmax(trait.values) - np.nanmin(trait.values) for trait in traits]
    if not (alike := [trait for trait, span in zip(traits, spans, strict=True) if 2 * span >= max(spans)]):
        return
    columns = [column for trait in alike for column in trait.columns]
    together = Scores(alike[0].table, columns, "", np.hstack([trait.values for trait in alike]), [])
    if _in_doubt(together.values, declared).any():
        _refuse_two_scales(together, people, any_cut_off=False)


def without_codes(table: Table, columns: Sequence[Column], name: str, declared: Declarations) -> Scores:
    """Unchecked. A code for every column spares those in which it lies among the other values, as 99 on a slider."""
    values = np.column_stack([table.numbers(column) for column in columns])
    is_code = np.isin(values, declared.missing.get(header_key(name), ()))
    may_be_code = np.isin(values, declared.missing.get(EVERY_COLUMN, ())) & ~is_code
    notes = []
    if may_be_code.any():
        others = values[np.isfinite(values) & ~is_code & ~may_be_code]
        among_others = may_be_code & (others.min(initial=np.inf) < values) & (values < others.max(initial=-np.inf))
        is_code |= may_be_code & ~among_others
        if spared := _joined(np.unique(values[among_others]), ","):
            notes.append(
                f"{table.name}: {spared} was kept in {quoted(name)}, where it lies among the other values. "
                f"If it is a code there too, say so (--missing {shlex.quote(name)}={spared})."
            )
    if is_code.any():
        codes = _joined(np.unique(values[is_code]), ", ")
        notes.append(f"{table.name}: {codes} counted as missing in {quoted(name)} ({is_code.sum():,} of its cells).")
        values[is_code] = np.nan
    return Scores(table, columns, name, values, notes)


def _in_doubt(values: Floats, declared: Declarations) -> NDArray[np.bool_]:
    """The values that no range for every column admits."""
    low, high = declared.ranges.get(EVERY_COLUMN, (np.inf, -np.inf))
    return (values < low) | (values > high)


def _refuse_outside(scores: Scores, low: float, high: float) -> None:
    if (outside := (scores.values < low) | (scores.values > high)).any():
        raise scores.error(
            outside,
            f"{_plain(scores.values[outside][0])} is outside the range given, {_plain(low)} to {_plain(high)}. "
            "Fix the cell or, if it marks a missing answer, say so (--missing).",
        )


def _cut_off_problem(scores: Scores, cut_off: Floats, low: float, high: float) -> str:
    named = _joined(cut_off[:_VALUES_NAMED], ", ")
    example = " " + _joined(cut_off, ",")
    if len(cut_off) > _VALUES_NAMED:
        named, example = f"{named} and {len(cut_off) - _VALUES_NAMED:,} more", ""
    return (
        f"{named} {'is' if len(cut_off) == 1 else 'are'} cut off from the other values of {quoted(scores.name)}, which "
        f"run from {_plain(low)} to {_plain(high)}. Name any codes for a missing answer (--missing{example}), fix any "
        f"slips or second scale, or admit real extremes ({_range_option(scores)})."
    )


def _refuse_two_scales(scores: Scores, raters: Raters, any_cut_off: bool) -> None:
    rows, places = np.nonzero(np.isfinite(scores.values) & (raters.of_row >= 0)[:, None])
    person, rating = raters.of_row[rows], scores.values[rows, places]
    found = find_two_scales(person, rating) if len(rows) else None
    if found is None:
        return
    # Codes also set apart the people who have them, but most of those people's ratings stay on the scale.
    if any_cut_off and (rating[found.on_longer] <= found.ceiling).mean() > 0.5:
        return

    def group(gave: NDArray[np.bool_]) -> str:
        ids = [raters.ids[index] for index in np.unique(person[gave]).tolist()]
        return (
            f"{len(ids):,} people ({listed(ids, 3)}) gave {_plain(rating[gave].min())} to {_plain(rating[gave].max())}"
        )

    names = [scores.name] if scores.name else list(map(str, scores.columns))
    raise InvalidInputError(
        f"{scores.table.name}: the values of {listed(names)} seem to be on two scales. "
        f"{group(found.on_shorter)}, and {group(found.on_longer)}. "
        f"Convert them to one scale or, if it is one, say so ({_range_option(scores)})."
    )


def _refuse_lost_decimal_marks(scores: Scores) -> None:
    """A spreadsheet that expects decimal commas makes 3125 of 3.125, and leaves 4 alone."""
    sizes = np.abs(scores.values)
    is_large = sizes >= 1000
    if np.count_nonzero(is_large) < 2 or not len(small := sizes[sizes < 1000]):
        return
    large = sizes[is_large]
    slack = np.ptp(small) / 2
    apart = large.min() >= 10 * small.max() and not (large % 1).any()
    fits = small.min() - slack <= large.min() / 1000 and large.max() / 1000 <= small.max() + slack
    # Among counts, a few large ones can be true.
    if apart and fits and ((small % 1).any() or 10 * len(large) > len(small)):
        value = scores.values[is_large][0]
        raise scores.error(
            is_large,
            f"{value:.0f} is about a thousand times the other values, and may be {value / 1000:g} with its decimal mark"
            f" lost in a spreadsheet. Use the original file or, if it is real, say so ({_range_option(scores)}).",
        )


def _range_option(scores: Scores) -> str:
    column = f"{shlex.quote(scores.name)}=" if scores.name else ""
    return f"--range {column}{_plain(np.nanmin(scores.values))}:{_plain(np.nanmax(scores.values))}"


def _joined(values: Iterable[float], separator: str) -> str:
    return separator.join(map(_plain, values))


def _plain(value: float) -> str:
    """With every digit, so that it can be typed back."""
    return repr(float(value)).removesuffix(".0")
