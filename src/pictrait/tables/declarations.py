"""What a user says of a table's numbers: which are codes for a missing answer, and which range is real."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.table import header_key, listed, quoted

EVERY_COLUMN = ""


@dataclass(frozen=True)
class Declarations:
    """Both are by the `header_key` of a column's name, or by EVERY_COLUMN."""

    missing: Mapping[str, Sequence[float]] = field(default_factory=dict)
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def codes_for(self, name: str) -> list[float]:
        return [*self.missing.get(header_key(name), ()), *self.missing.get(EVERY_COLUMN, ())]

    def refuse_other_names(self, known: Sequence[str]) -> None:
        """known: the names of the columns that were read."""
        for name in sorted({*self.missing, *self.ranges} - {EVERY_COLUMN, *map(header_key, known)}):
            raise InvalidInputError(
                f"--missing or --range names {quoted(name)}, but no such column is used. Choose from {listed(known)}."
            )


NOTHING_DECLARED = Declarations()


def parse_declarations(missing: Iterable[str], ranges: Iterable[str]) -> Declarations:
    """missing: such as "997,999" or "mood=99". ranges: such as "1:7" or "income=0:1e6"."""
    codes: dict[str, list[float]] = {}
    for text in missing:
        column, numbers = _split(text, ",")
        if not numbers:
            raise InvalidInputError(f"{quoted(text)} is not a list of codes (--missing). Write 997,999 or mood=99.")
        codes.setdefault(column, []).extend(numbers)
    ends: dict[str, tuple[float, float]] = {}
    for text in ranges:
        column, numbers = _split(text, ":")
        if len(numbers) != 2 or numbers[0] >= numbers[1]:
            raise InvalidInputError(f"{quoted(text)} is not a range (--range). Write 1:7 or income=0:500000.")
        if column in ends:
            raise InvalidInputError(f"{quoted(text)} is a second range for the same columns (--range). Give one.")
        ends[column] = (numbers[0], numbers[1])
    return Declarations(codes, ends)


def _split(text: str, separator: str) -> tuple[str, list[float]]:
    """The column's key and the numbers, of which there are none if any is faulty."""
    column, _, rest = text.rpartition("=")
    try:
        numbers = [float(part) for part in rest.split(separator)]
    except ValueError:
        numbers = []
    return header_key(column), numbers if all(map(math.isfinite, numbers)) else []
