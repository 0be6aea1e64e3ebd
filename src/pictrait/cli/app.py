"""The tree of commands. Only the branch that is named gets imported, so that each one starts quickly."""

import importlib
import os
from collections.abc import Container
from itertools import pairwise
from types import ModuleType
from typing import Annotated

import typer

from pictrait.cli.options import Server

# Each one's summary, and its modules in `commands`. A module has a `command`, or an `app` that holds several.
COMMANDS = {
    "demo": ("Build two quizzes on simulated people, and serve them.", ["demo.command"]),
    "serve": ("Run the services until stopped.", ["serve"]),
    "concepts": ("See what photos show and how they look.", ["concepts"]),
    "images": ("Prepare photos for a study.", ["images"]),
    "study": (
        "Gather the photos and people from which a quiz is built.",
        ["study.pictures", "study.calibration", "study.studies", "study.export"],
    ),
    "quiz": (
        "Build, publish, export and evaluate quizzes.",
        ["quiz.new", "quiz.building", "quiz.reports", "quiz.publishing", "quiz.fieldwork", "quiz.evaluation"],
    ),
    "experiment": ("Run the Visual BFI paper's experiments, or plan a study.", ["experiment"]),
    "faces": (
        "Predict and explain first impressions of faces.",
        ["faces.predict", "faces.explain", "faces.compare", "faces.models", "faces.reports"],
    ),
    "job": ("Follow and cancel long work.", ["job"]),
    "key": ("Manage API keys.", ["key"]),
    "migrate": ("Bring the stored tables to this release's format.", ["migrate"]),
    "triton": ("Prepare the models for a Triton server.", ["triton"]),
}


def branch_of(arguments: list[str]) -> list[str]:
    """The first command that is named, if any. A later word, as in `quiz show demo`, is only an argument."""
    for before, word in pairwise(["", *arguments]):
        if word in COMMANDS and before != "--server":
            return [word]
    return []


def build_app(named: Container[str]) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    app.callback()(_shared_options)
    for name, (summary, paths) in COMMANDS.items():
        modules = [importlib.import_module(f"pictrait.cli.commands.{path}") for path in paths if name in named]
        if modules and hasattr(modules[0], "command"):
            app.command(name, short_help=summary)(modules[0].command)
        else:
            app.add_typer(_group(modules), name=name, help=summary)
    return app


def _group(modules: list[ModuleType]) -> typer.Typer:
    group = typer.Typer(no_args_is_help=True)
    for module in modules:
        group.add_typer(module.app)
    return group


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("pictrait"))
        raise typer.Exit


def _shared_options(
    server: Server = None,
    _version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Picture quizzes that measure traits, and first impressions of faces. Start with `pictrait demo`.

    Data is kept in the folder PICTRAIT_HOME, by default in your user's data folder. A command uses the server that is
    running there, or else starts what it needs.
    """
    if server:
        os.environ["PICTRAIT_SERVER"] = server
