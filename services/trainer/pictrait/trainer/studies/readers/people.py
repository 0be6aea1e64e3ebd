"""The table of people: their trait scores and covariates."""

import unicodedata
from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np

from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_TABLE_BYTES
from pictrait.tables.declarations import NOTHING_DECLARED, Declarations
from pictrait.tables.long_tables import VALUE_COLUMNS, name_column, widened
from pictrait.tables.numbers import MISSING
from pictrait.tables.scores import Raters, Scores, read_scores, refuse_two_scales_among
from pictrait.tables.summary_rows import is_abbreviated_summary
from pictrait.tables.table import Table, header_key, listed
from pictrait.trainer.studies.questionnaires.instrument import Instrument
from pictrait.trainer.studies.readers.items import items_in_order, score_items, with_answers_as_numbers
from pictrait.trainer.studies.readers.persons import left_out_ids, persons_in, read_person_table
from pictrait.trainer.studies.readers.roles import COVARIATE, ITEM, TRAIT, ColumnChoices, Guess, guess_roles
from pictrait.trainer.studies.tables import Cell, People, Preferences

_NO_CHOICES = ColumnChoices()


@dataclass(frozen=True)
class _Columns:
    """Positions in the table. notes: on those that the user did not name."""

    traits: list[int]
    covariates: list[int]
    items: list[int]
    notes: list[str]


def read_people(
    data: bytes,
    name: str,
    choices: ColumnChoices = _NO_CHOICES,
    *,
    instrument: Instrument | None = None,
    id_column: str = "",
    declared: Declarations = NOTHING_DECLARED,
    max_bytes: int = MAX_TABLE_BYTES,
) -> People:
    """Read `person` and a column for each trait, or `person,trait,score`. `instrument` scores columns of items."""
    table = read_person_table(data, name, id_column, max_bytes)
    if id_column:
        table.position(id_column)  # refuses a misspelled name
    left_out = left_out_ids(table)
    table = as_wide(table)
    persons = persons_in(table)
    table.refuse_repeats(persons.of_row, "person", "person")

    coded = with_answers_as_numbers(table, instrument) if instrument else table
    columns = _choose_columns(coded, choices, instrument)
    traits, notes = score_items(coded, columns.items, instrument, declared) if instrument else ({}, [])
    for column in columns.traits:
        if header_key(table.header[column]) in map(header_key, traits):
            raise table.header_error(column, "the questionnaire gives this trait too. Leave it out (--ignore).")
    scored = [_scores(table, column, declared) for column in columns.traits]
    refuse_two_scales_among(scored, Raters(persons.ids, persons.of_row), declared)
    for scores in scored:
        traits[scores.name] = scores.values[:, 0]
        notes += scores.notes
    covariates = {}
    for column in columns.covariates:
        covariates[table.header[column]], covariate_notes = _covariate(table, column, declared)
        notes += covariate_notes
    return People(
        persons.ids,
        list(traits),
        np.array(list(traits.values())).reshape(len(traits), len(table)).T,
        covariates,
        [*table.notes, *columns.notes, *notes],
        left_out,
        [table.header[column] for column in (*columns.traits, *columns.covariates, *columns.items)],
    )


def study_people(people: People, preferences: Preferences) -> tuple[People, Preferences]:
    """Without the rows that are nobody, such as footnotes, and by id, so that folds do not follow a table's order."""
    chose = np.bincount(preferences.person, minlength=len(people.ids)) > 0
    empty = ~chose & np.isnan(people.traits).all(axis=1)
    summary = ~chose & ~empty & list(map(is_abbreviated_summary, people.ids))
    keep, notes = ~empty & ~summary, list(people.notes)
    for rows, note in (
        (empty, "These rows of people have no score and no preference, and were left out"),
        (summary, "These rows of people look like summaries and have no preference, so they were left out"),
        (keep & ~chose, "These people have scores but no preference"),
    ):
        if rows.any():
            notes.append(f"{note}: {listed(list(compress(people.ids, rows)), 5)}.")
    order = sorted(np.flatnonzero(keep).tolist(), key=people.ids.__getitem__)
    ids = [people.ids[row] for row in order]
    covariates = {name: [cells[row] for row in order] for name, cells in people.covariates.items()}
    place = np.zeros(len(keep), dtype=np.int32)
    place[order] = np.arange(len(order))
    return (
        replace(people, ids=ids, traits=people.traits[order], covariates=covariates, notes=notes),
        replace(preferences, person=place[preferences.person], people_ids=ids),
    )


def as_wide(table: Table) -> Table:
    score = next(filter(table.is_numeric, filter(table.has, VALUE_COLUMNS)), None)
    if score and (trait := name_column(table, table.distinct("person")[1])):
        return widened(table, "person", trait, score)
    return table


def _choose_columns(table: Table, choices: ColumnChoices, instrument: Instrument | None) -> _Columns:
    traits, covariates, items, ignored = _named_columns(table, choices)
    if items and not instrument:
        raise InvalidInputError("Items (--items) need the questionnaire that scores them (--questionnaire).")
    named = {table.position("person"), *traits, *covariates, *items, *ignored}
    guesses = guess_roles(table, [at for at, title in enumerate(table.header) if title and at not in named])
    likely = {role: [at for at, guess in guesses.items() if guess.role == role] for role in (TRAIT, COVARIATE, ITEM)}
    covariates += likely[COVARIATE]
    if instrument and not items:
        items = items_in_order(table, likely[ITEM], instrument)
    if traits:
        return _Columns(traits, covariates, items, [])

    traits = likely[TRAIT]
    not_taken = _with_reasons(table, {at: guess for at, guess in guesses.items() if at not in (*traits, *items)})
    if not traits and not instrument:
        _refuse_without_traits(table, likely[ITEM], covariates, not_taken)
    taken = listed([*(instrument.scales if instrument else ()), *(table.header[column] for column in traits)])
    note = (
        f"Taken as traits: {taken or 'none, so these people cannot build a quiz'}. Not taken: {not_taken or 'none'}. "
        "To choose others, name them (--traits)."
    )
    return _Columns(traits, covariates, items, [note] if not_taken or not taken else [])


def _named_columns(table: Table, choices: ColumnChoices) -> list[list[int]]:
    """The positions of the traits, covariates, items and ignored columns."""
    named = [
        list(dict.fromkeys(map(table.position, names)))
        for names in (choices.traits, choices.covariates, choices.items, choices.ignored)
    ]
    *used, ignored = named
    for column in chain(*used):
        if column == table.position("person"):
            raise table.header_error(column, "the ids cannot be a trait, a covariate or an item. Leave them out.")
        if column in ignored:
            raise table.header_error(column, "the column is both used and ignored (--ignore). Choose one.")
    return named


def _with_reasons(table: Table, guesses: dict[int, Guess]) -> str:
    titles_by_reason: dict[str, list[str]] = {}
    for column, guess in guesses.items():
        titles_by_reason.setdefault(guess.reason or f"{guess.role}s", []).append(table.header[column])
    return "; ".join(f"{listed(titles)} ({reason})" for reason, titles in titles_by_reason.items())


def _refuse_without_traits(table: Table, items: list[int], covariates: list[int], not_taken: str) -> None:
    """A table of covariates alone, such as Prolific's, passes."""
    if items:
        raise InvalidInputError(
            f"{table.name}: {listed([table.header[column] for column in items], 10)} look like the items of a "
            "questionnaire. Name it to have them scored (--questionnaire) or, if they are traits, say so (--traits)."
        )
    if not covariates:
        raise InvalidInputError(
            f"{table.name}: no column holds scores. Add a column of numbers for each trait"
            + (f", or name the traits (--traits). Not taken as traits: {not_taken}." if not_taken else ".")
        )


def _scores(table: Table, column: int, declared: Declarations) -> Scores:
    title = table.header[column]
    scores = read_scores(table, [title], title, declared)
    if np.isnan(scores.values).all():
        raise table.header_error(column, "nobody has a score. Fill the column, or leave it out (--ignore).")
    return scores


def _covariate(table: Table, column: int, declared: Declarations) -> tuple[list[Cell], list[str]]:
    """Each person's value, and notes."""
    if table.is_numeric(column):
        scores = _scores(table, column, declared)
        return [None if np.isnan(value) else value for value in scores.values[:, 0].tolist()], scores.notes
    # "None" may be a group, as for a religion.
    missing = (MISSING - {"none"}) | {f"{code:g}" for code in declared.codes_for(table.header[column])}
    texts = [" ".join(unicodedata.normalize("NFKC", text).split()) for text in table.text(column)]
    if all(text.lower() in missing for text in texts):
        raise table.header_error(column, "nobody has a value. Fill the column, or leave it out (--ignore).")
    # "Female" and "female." are one group, under the first spelling.
    spelling: dict[str, str] = {}
    groups = [spelling.setdefault(text.casefold().rstrip("."), text) for text in texts]
    return [None if text.lower() in missing else group for text, group in zip(texts, groups, strict=True)], []
