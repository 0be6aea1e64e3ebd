"""Numbers as people write them: 2.5, 2,5, 1,234.5, 1 234,5."""

import math
import re
from collections.abc import Iterable

MISSING = frozenset({"", "na", "n/a", "#n/a", "#nv", "#null!", "nan", "null", "none", ".", "-"})

_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group} ][0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
        r"(?:[eE][+-]?[0-9]+)?"
    )
    for mark, group in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}", "-   ")
_TYPOGRAPHY |= {code + 0xFEE0: code for code in b"0123456789+-.,"}  # the full-width forms


def readings(text: str) -> dict[str, float]:
    """The finite value of `text` under each decimal mark that it can be read with; empty when it is no number."""
    text = text if text.isascii() else text.translate(_TYPOGRAPHY)
    values = {
        mark: float(text.replace(" ", "").replace(group, "").replace(mark, "."))
        for mark, group in (".,", ",.")
        if _SPELLINGS[mark].fullmatch(text)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def rough_value(text: str) -> float:
    """1,234 counts as a decimal, and what is no number as NaN."""
    return min(readings(text).values(), key=abs, default=math.nan)


def marks_shown(cells: Iterable[dict[str, float]]) -> set[str]:
    """The decimal marks that some cell cannot be read without. Takes results of `readings`."""
    return {mark for values in cells if len(values) == 1 for mark in values}


def settle(values: dict[str, float], marks: set[str]) -> float | None:
    """The one value of a cell whose neighbors use `marks`, or None.

    A cell such as 1,234 is read only as a decimal, and only where its neighbors agree:
    a wrong guess would be out by a factor of a thousand.
    """
    smallest = min(values.values(), key=abs, default=None)
    if len(set(values.values())) == 1 or (values and {values[mark] for mark in marks} == {smallest}):
        return smallest
    return None
