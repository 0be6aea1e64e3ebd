"""Shows the columns of a table of people, with the role that an import would give each."""

import numpy as np

from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.tables.numbers import MISSING
from pictrait.tables.reading import read_table
from pictrait.tables.table import Table
from pictrait.trainer.studies.readers.people import as_wide
from pictrait.trainer.studies.readers.persons import id_titles, with_person_column
from pictrait.trainer.studies.readers.roles import ID, Guess, guess_roles
from pictrait.trainer.studies.workbench import Workbench

_EXAMPLES, _EXAMPLE_CHARACTERS = 3, 40


def list_columns(bench: Workbench, request: pb.ListColumnsRequest) -> pb.ListColumnsResponse:
    data, limit = bench.table(request.people), bench.settings.max_table_bytes
    table = read_table(data, request.people.name, likely=id_titles(request.id_column), max_bytes=limit)
    table = with_person_column(table, request.id_column)
    if request.id_column:
        table.position(request.id_column)  # refuses a misspelled name
    guesses: dict[int, Guess] = {}
    if table.has("person"):
        table = as_wide(table)
        guesses[table.position("person")] = Guess(ID)
    guesses |= guess_roles(table, [at for at, title in enumerate(table.header) if title and at not in guesses])
    columns = [_described(table, column, guesses[column]) for column in sorted(guesses)]
    return pb.ListColumnsResponse(columns=columns, rows=len(table), notes=table.notes)


def _described(table: Table, column: int, guess: Guess) -> pb.Column:
    texts, of_row = table.distinct(column)
    is_filled = np.array([text.lower() not in MISSING for text in texts])
    filled = [text for text, keep in zip(texts, is_filled, strict=True) if keep]
    described = pb.Column(
        name=table.header[column],
        role=guess.role,
        reason=guess.reason,
        filled=int(is_filled[of_row].sum()),
        examples=[text[:_EXAMPLE_CHARACTERS] for text in filled[:_EXAMPLES]],
    )
    if guess.role != ID and table.is_numeric(column):
        numbers = table.rough_numbers(column)
        described.least, described.greatest = np.nanmin(numbers), np.nanmax(numbers)
    return described
