"""What the exports' columns and values mean, as a table of its own."""

from collections.abc import Iterator, Sequence
from itertools import product

from pictrait.api.quiz.v1.wording_pb2 import Wording
from pictrait.quiz.data import columns
from pictrait.quiz.notices import IN_EXPORTS
from pictrait.quiz.quizzes.served import ServedForm, ServedVersion
from pictrait.scoring.formats import format_named
from pictrait.tables.writing import more_csv, write_csv

_HEADER = (
    *("file", "column", "meaning", "version", "form", "question", "format", "wording", "repeats"),
    *("questionnaire", "scale", "reversed", "value", "option", "label", "alt", "credit", "picture"),
)


def codebook(versions: Sequence[ServedVersion], layout: columns.Layout, wordings: Sequence[Wording]) -> Iterator[bytes]:
    scores = zip(layout.score_names, product(layout.traits, columns.OF_SCORE.values()), strict=True)
    rows: list[Sequence[object]] = [
        *(("both", *column) for column in layout.of_attempt.items()),
        *(("long", *column) for column in columns.OF_LONG_ROW.items()),
        *(("wide", *column) for column in columns.OF_WIDE_ROW.items()),
        *(("wide", name, f"{trait}: {meaning}") for name, (trait, meaning) in scores),
        *(("wide", name, f"{trait}: {columns.LEAN}") for trait, name in layout.lean_names.items()),
        *(("wide", *column) for column in layout.scales.meanings.items()),
        *(("both", "notice", IN_EXPORTS[one.evidence], one.number) for one in versions if one.evidence in IN_EXPORTS),
        *map(_wording_row, wordings),
    ]
    yield write_csv(_HEADER, map(_padded, rows))
    for version in versions:
        places = iter(layout.of_version[version.id])
        for form in version.forms.values():
            yield more_csv(map(_padded, _question_rows(version, form, places)))


def _wording_row(wording: Wording) -> list[object]:
    cells = {
        "file": "wide",
        "column": "wording_revision",
        "meaning": "The consent text, under `wording`, and the title, under `label`.",
        "version": wording.version,
        "wording": wording.consent,
        "value": wording.revision,
        "label": wording.title,
    }
    return [cells.get(name) for name in _HEADER]


def _question_rows(
    version: ServedVersion, form: ServedForm, places: Iterator[columns.QuestionColumns]
) -> Iterator[Sequence[object]]:
    keys = {
        item.question_id: (questionnaire.name, item.scale, int(item.reversed))
        for questionnaire in version.content.questionnaires
        for item in questionnaire.items
    }
    for question in form.questions:
        place = next(places)
        wording = " ".join(filter(None, [question.prompt, question.text or question.concept]))
        about = version.number, form.id, question.id, question.format, wording
        details = *about, question.repeats, *keys.get(question.id, (None, None, None))
        question_format = format_named(question.format)
        for number, option in enumerate(question.options):
            column = place.names[number if question_format.has_taps else 0], question_format.column_meaning
            label = option.text or option.image
            shown = question.picture if question_format.has_one_picture else option
            value = place.first_value + number
            keyed = (*about, question.repeats, None, shown.trait, int(shown.direction < 0)) if shown.trait else details
            yield "wide", *column, *keyed, value, option.id, label, shown.alt, shown.credit, shown.image
        yield "wide", place.names[-1], "The response time in milliseconds. Empty if there is no answer.", *details


def _padded(row: Sequence[object]) -> list[object]:
    return [*row, *[None] * (len(_HEADER) - len(row))]
