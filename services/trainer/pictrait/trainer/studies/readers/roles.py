"""What each column of a table of people is for: as the user chose, or else as its name and values suggest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pictrait.tables.bookkeeping import bookkeeping_in
from pictrait.tables.numbers import MISSING, readings
from pictrait.tables.table import Table, quoted, words_of
from pictrait.trainer.studies.readers.items import likely_items

ID, TRAIT, COVARIATE, ITEM, IGNORED = "id", "trait", "covariate", "item", "ignored"

# Matched against the whole name, since "gender roles" and "sex drive" are traits.
_AGE_OR_GENDER = re.compile(
    r"((participant|respondent|subject|demo|dem|your) )?"
    r"(age|gender|sex|âge|sexe|alter|geschlecht|edad|idade|età|leeftijd|geslacht|sexo|sesso|g[eéê]nero|(is )?(fe)?male)"
    r"( (in )?(years|yrs|group|band|code|num|identity|at birth))?|birth ?year|year of birth"
)


@dataclass(frozen=True)
class ColumnChoices:
    """Names of columns. Where `traits` or `items` is empty, they are found among the columns that are not named."""

    traits: Sequence[str] = ()
    covariates: Sequence[str] = ()
    items: Sequence[str] = ()
    ignored: Sequence[str] = ()


@dataclass(frozen=True)
class Guess:
    """reason: why a column is ignored."""

    role: str
    reason: str = ""


def guess_roles(table: Table, columns: Sequence[int]) -> dict[int, Guess]:
    guesses = {column: _guess(table, column) for column in columns}
    scores = [column for column, guess in guesses.items() if guess.role == TRAIT]
    return guesses | dict.fromkeys(likely_items(table, scores), Guess(ITEM))


def _is_age_or_gender(table: Table, column: int) -> bool:
    is_filled = any(text.lower() not in MISSING for text in table.distinct(column)[0])
    return is_filled and bool(_AGE_OR_GENDER.fullmatch(words_of(table.header[column])))


def _guess(table: Table, column: int) -> Guess:
    if _is_age_or_gender(table, column):
        return Guess(COVARIATE)
    reason = bookkeeping_in(table, column) if table.is_numeric(column) else _too_few_numbers(table, column)
    return Guess(IGNORED, reason) if reason else Guess(TRAIT)


def _too_few_numbers(table: Table, column: int) -> str:
    texts, of_row = table.distinct(column)
    counts = dict(zip(texts, np.bincount(of_row).tolist(), strict=True))
    if not (numbers := sum(count for text, count in counts.items() if readings(text))):
        return "no numbers"
    other = next(text for text in texts if text.lower() not in MISSING and not readings(text))
    return f"numbers in only {numbers:,} of {len(table):,} cells, beside such cells as {quoted(other)}"
