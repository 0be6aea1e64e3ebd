"""The reference of commands, from their help texts."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import typer

from pictrait.cli.app import COMMANDS, build_app
from scripts.manual.markup import one_line, paragraphs


def blocks() -> Iterator[str]:
    yield "# Commands"
    yield "Any command prints its part of this page if you add `--help`."
    yield from _command(typer.Context(typer.main.get_command(build_app(COMMANDS)), info_name="pictrait"))


def _command(context: typer.Context) -> Iterator[str]:
    command: Any = context.command
    subcommands = getattr(command, "commands", {})
    yield f"{'##' if context.command_path.count(' ') < 2 else '###'} {context.command_path}"
    yield from paragraphs(inspect.cleandoc(command.help or "").replace("\b\n", ""))
    if not subcommands:
        yield f"```text\nUsage: {context.command_path} {' '.join(command.collect_usage_pieces(context))}\n```"
    if records := [record for parameter in command.params if (record := parameter.get_help_record(context))]:
        yield "\n".join(_parameter(*record) for record in records)
    for name, subcommand in subcommands.items():
        if not subcommand.hidden:
            yield from _command(typer.Context(subcommand, parent=context, info_name=name))


def _parameter(names: str, meaning: str) -> str:
    without_python_type = re.sub(r" <(list\[\w+\]|str|path|file|dir|int|float)>$", "", names)
    return f"- `{without_python_type}`: {one_line(meaning)}".removesuffix(": ")
