"""Options on how a table is read, and on the words for its traits."""

from collections.abc import Sequence
from typing import Annotated

import typer

from pictrait.api.quiz.v1.content_pb2 import Trait
from pictrait.cli.options import names_in, text
from pictrait.runtime.errors import InvalidInputError

IdColumn = Annotated[str, text("NAME", "The column of people's ids, if it is not `person`.")]
Missing = Annotated[list[str] | None, text("CODES", "Codes for a missing answer: 997,999, or mood=99 for one column.")]
Ranges = Annotated[
    list[str] | None,
    typer.Option("--range", metavar="LOW:HIGH", help="The range of real values: 1:7, or age=18:99 for one column."),
]
Describe = Annotated[list[str] | None, text("TRAIT=TEXT", "What respondents read about a trait. Can be repeated.")]
Poles = Annotated[list[str] | None, text("TRAIT=LOW,HIGH", "A word for each end of a trait's scale. Can be repeated.")]


def trait_words(descriptions: Sequence[str], poles: Sequence[str]) -> list[Trait]:
    """From options of the forms TRAIT=TEXT and TRAIT=LOW,HIGH."""
    traits: dict[str, Trait] = {}

    def split(option: str) -> tuple[Trait, str]:
        name, equals, words = map(str.strip, option.partition("="))
        if not (equals and words):
            raise InvalidInputError(f'"{option}" needs a trait\'s name, "=" and the words.')
        return traits.setdefault(name, Trait(name=name)), words

    for trait, words in map(split, descriptions):
        trait.description = words
    for trait, words in map(split, poles):
        if len(ends := names_in(words)) != 2:
            raise InvalidInputError(f'The poles of {trait.name} must be two, with a comma between, not "{words}".')
        trait.low_pole, trait.high_pole = ends
    return list(traits.values())
