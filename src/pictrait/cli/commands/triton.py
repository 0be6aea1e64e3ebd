"""pictrait triton"""

import pkgutil
from pathlib import Path
from typing import Annotated

import typer

from pictrait.cli.options import chosen_or_all, text
from pictrait.cli.output import say
from pictrait.runtime.settings import Settings

app = typer.Typer()

# By name, since the command line must install and run without the services.
_SPECS = {"concepts": "pictrait.concepts.settings:configured_spec", "faces": "pictrait.faces.settings:configured_spec"}


@app.command()
def repository(
    out: Annotated[
        Path, typer.Argument(metavar="DIR", file_okay=False, help="The folder to give Triton as --model-repository.")
    ],
    models: Annotated[
        list[str] | None, typer.Argument(metavar="MODEL", help="concepts or faces. By default both.")
    ] = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="Run on the GPU, through TensorRT.")] = False,
    engine_cache: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            file_okay=False,
            help="With --gpu, a folder in which TensorRT keeps what it compiles. Triton must see it at the same path.",
        ),
    ] = None,
    backend: Annotated[str, text("NAME", "onnxruntime, or python for a Triton without it.")] = "onnxruntime",
) -> None:
    """Write the models as a Triton repository. The settings say which weights to convert."""
    from pictrait.runtime.inference.triton.repository import Target, write_model

    target, cache = Target(backend, gpu, engine_cache), Settings.load().cache
    for model in chosen_or_all(models, _SPECS, "model"):
        say(f"Wrote {write_model(pkgutil.resolve_name(_SPECS[model])(), cache, out, target)}")
