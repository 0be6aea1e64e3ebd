"""A quiz's attempts as CSV files, a piece at a time."""

from collections.abc import Iterator, Sequence

from pictrait.quiz.data.codebook import codebook
from pictrait.quiz.data.columns import Layout
from pictrait.quiz.data.long_file import long_file
from pictrait.quiz.data.reader import AttemptReader
from pictrait.quiz.data.wide_file import wide_file
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.runtime.errors import InvalidInputError


def export(kind: str, versions: Sequence[ServedVersion], reader: AttemptReader) -> Iterator[bytes]:
    layout = Layout(versions, reader.link_parameters(versions[0].quiz))
    if kind in ("", "wide"):
        yield from wide_file(layout, reader.batches(versions, columns=len(layout.wide_header)))
    elif kind == "long":
        yield from long_file(layout, reader.batches(versions))
    elif kind == "codebook":
        yield from codebook(versions, layout, reader.wordings(versions))
    elif kind == "held-out":
        raise InvalidInputError(
            "Held-out rows have a call of their own: ExportHeldOut, at /v1/quizzes/QUIZ/heldOut:export."
        )
    else:
        raise InvalidInputError(f'"{kind[:80]}" is not a layout. Choose wide, long or codebook, or held-out.')
