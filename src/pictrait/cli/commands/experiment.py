"""pictrait experiment"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from pictrait.api.trainer.v1 import experiments_pb2 as pb
from pictrait.api.trainer.v1.experiments_pb2_grpc import ExperimentsServiceStub
from pictrait.cli.deployment import connected, reach
from pictrait.cli.job_progress import run_job
from pictrait.cli.options import Json, OutFolder, Seed, Server, StudyName, number, photo_folder, text
from pictrait.cli.output import print_json, remark, say, show_table, warn
from pictrait.cli.output_files import download
from pictrait.cli.uploads import send_photos
from pictrait.runtime.errors import InvalidInputError

app = typer.Typer()

_FILES = ("report.html", "results.json", "single-concepts.csv", "methods.csv", "sweeps.csv")


@app.command()
def paper(
    study: StudyName,
    out: OutFolder,
    complete_people: Annotated[
        bool, typer.Option("--complete-people", help="As in the paper, keep only people who have every concept.")
    ] = False,
    repeats: Annotated[int, number("How many times to repeat the ten folds.", most=10)] = 10,
    seed: Seed = 0,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Run the paper's experiments on a study. It writes Table 1, Table 2 and Figure 5 as a report, CSV and JSON."""
    # First, so that a folder that cannot be made does not cost a whole run.
    out.mkdir(parents=True, exist_ok=True)
    request = pb.RunPaperExperimentsRequest(study=study, complete_people=complete_people, repeats=repeats, seed=seed)
    with connected(server, "trainer") as connection:
        files = run_job(connection, connection.stub(ExperimentsServiceStub).RunPaperExperiments, request)
        for name in _FILES:
            download(connection, files[name], out / name)
    results = json.loads((out / "results.json").read_bytes())
    for note in results["notes"]:
        remark(note)
    if as_json:
        print_json(results)
        return
    say(f"Held-out accuracy for {results['people']:,} {'simulated ' * results['simulated']}people:\n")
    rows = [
        (row["trait"], row["method"], *(f"{row[field]:.3f}" for field in ("rmse", "baseline_rmse", "r", "p_value")))
        for row in results["methods"]
    ]
    show_table(("trait", "method", "RMSE", "guessing the mean", "r", "p"), rows)
    say(f"\nThe report is {out / 'report.html'}.")


@app.command()
def plan(
    images: Annotated[Path | None, photo_folder()] = None,
    study: Annotated[str, text("STUDY", "A stored study whose photos to use instead.")] = "",
    effect: Annotated[
        list[float] | None,
        typer.Option(
            min=0.1,
            max=0.6,
            metavar="R",
            help="The r that a full-length quiz would reach if it were built from a very large study. "
            "Can be repeated. By default 0.15, 0.2 and 0.3.",
        ),
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Estimate the people and questions that a study needs. It simulates studies of these photos."""
    if bool(images) == bool(study):
        raise InvalidInputError("Give either --images or --study.")
    request = pb.PlanStudyRequest(study=study, effects=effect, seed=seed)
    with reach(server, "trainer", *(["concepts"] if images else [])) as deployment:
        connection = deployment.connect("trainer")
        if images:
            request.images.extend(send_photos(connection, images))
            deployment.connect("concepts")
        result = run_job(connection, connection.stub(ExperimentsServiceStub).PlanStudy, request)
    for error in result["left_out"].splitlines():
        warn(f"Left out: {error}")
    planned = json.loads(result["plan"])
    if as_json:
        print_json(planned)
        return
    say(planned["notice"])
    say(
        f"With {planned['photos']:,} photos and {planned['traits']} traits: the people that give a trait an "
        f"{planned['power']:.0%} chance of being validated, and that chance at other sizes (95% intervals)."
    )
    for collection in planned["collections"]:
        _show_collection(collection, planned["effects"])


def _show_collection(collection: dict[str, Any], effects: list[float]) -> None:
    say(
        f"\nFrom {collection['collection']}, a {collection['format']} quiz ({collection['studies']} simulated studies):"
    )
    if needs := collection["needs"]:
        rows = [
            (
                f"{need['effect']:g}",
                need["questions"],
                _interval(need["people"], ",") if need["people"] else "too many to simulate",
                f"{need['reached_r']:.2f}" if need["people"] else "",
                *(_interval(power, ".0%") for power in need["power"].values()),
            )
            for need in needs
        ]
        sizes = (f"at {int(size):,}" for size in needs[0]["power"])
        show_table(("assumed r", "questions", "people", "r reached", *sizes), rows)
        say(f"{collection['enough_questions']} questions is the shortest length that keeps 90% of the assumed r.")
    if max(effects) > collection["greatest_effect"]:
        say(
            f"With these photos such a quiz cannot reach an r above {collection['greatest_effect']:.2f} on every trait."
        )


def _interval(estimate: dict[str, float], style: str) -> str:
    return f"{estimate['value']:{style}} ({estimate['low']:{style}}-{estimate['high']:{style}})"
