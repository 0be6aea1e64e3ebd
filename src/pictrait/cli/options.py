"""Arguments and options that several commands share."""

import csv
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from pictrait.runtime.errors import InvalidInputError

_LARGEST_NUMBER = 2**31 - 1
_FORMATS = {".csv", ".docx", ".gz", ".html", ".json", ".ods", ".parquet", ".pdf", ".sav", ".tsv", ".xls", ".xlsx"}


def number(meaning: str, least: int = 1, most: int | None = None) -> Any:
    return typer.Option(metavar="N", min=least, max=most, callback=_fits_in_a_message, help=meaning)


def text(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning)


def file_to_read(meaning: str) -> Any:
    return typer.Option(metavar="FILE", exists=True, dir_okay=False, help=meaning)


def file_to_write(meaning: str) -> Any:
    return typer.Option(metavar="FILE", dir_okay=False, help=meaning)


def photo_folder(meaning: str = "A folder of photos; subfolders count too.") -> Any:
    return typer.Option(metavar="DIR", exists=True, file_okay=False, help=meaning)


def names_in(*lists: str) -> list[str]:
    """Names with commas between them. One that holds a comma goes in quotation marks."""
    rows = csv.reader("\n".join(lists).splitlines(), skipinitialspace=True)
    return [name for row in rows for name in map(str.strip, row) if name]


def check_extension(out: Path | None, *written: str) -> None:
    """A name that promises another format would make a file that its program refuses."""
    if out and out.suffix.lower() in _FORMATS and out.suffix.lower() not in written:
        raise InvalidInputError(f"{out}: this command writes {' or '.join(written)}. Give a name that ends so.")


def chosen_or_all(chosen: list[str] | None, known: Collection[str], kind: str) -> list[str]:
    for unknown in set(chosen or ()).difference(known):
        raise InvalidInputError(f'"{unknown}" is not a {kind}. Choose from: {", ".join(known)}.')
    return list(dict.fromkeys(chosen or known))


def _fits_in_a_message(value: int | None) -> int | None:
    """In place of a `max`, which the help would show."""
    if value and value > _LARGEST_NUMBER:
        raise typer.BadParameter(f"{value} is too large.")
    return value


Server = Annotated[
    str | None,
    typer.Option(
        envvar="PICTRAIT_SERVER", metavar="URL", help="Use the Pictrait at this address, with the key in PICTRAIT_KEY."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON for programs, a line for each result.")]
Port = Annotated[int | None, number("The HTTP port. By default 8000, or a free one if that is taken.", 0, 65535)]
Seed = Annotated[int, number("The same seed gives the same result.", 0)]

PhotoPaths = Annotated[list[Path], typer.Argument(metavar="PATH", help="Photos, or folders of them.")]
ImageFolder = Annotated[Path, photo_folder()]
OutFolder = Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The folder to write to.")]
Captions = Annotated[Path | None, file_to_read("A table with `image` and any of `credit` and `alt`.")]
RateAnswers = Annotated[list[str] | None, text("TEXT", "For rate: one answer. Repeat it, from lowest to highest.")]
RatePrompt = Annotated[str, text("TEXT", "For rate: what to ask about each picture.")]
RateCaptions = Annotated[Path | None, file_to_read("For rate: a table with `image` and `text`, its caption.")]

StudyName = Annotated[str, typer.Argument(metavar="STUDY", help="The study's name.")]
QuizName = Annotated[str, typer.Argument(metavar="QUIZ", help="The quiz's name.")]
VersionNumber = Annotated[int | None, number("The quiz's version. By default the newest.")]
Title = Annotated[str, text("TEXT", "What respondents see at the top of the page.")]
Consent = Annotated[str, text("TEXT", "What respondents agree to before they start.")]
Rehearsal = Annotated[
    bool, typer.Option("--simulated", help="Mark it as a rehearsal, whose answers are never real evidence.")
]
KeepCareless = Annotated[bool, typer.Option("--keep-careless", help="Also use attempts flagged as careless.")]
QUESTIONNAIRE_HELP = "mini-ipip (the default), ipip-50, tipi, a table of your own items, or bfi-10=FILE or bfi-44=FILE."
