"""The Visual BFI paper's live evaluation."""

import re
from typing import Annotated

import typer

from pictrait.api.trainer.v1 import evaluation_pb2 as pb
from pictrait.api.trainer.v1.evaluation_pb2_grpc import EvaluationServiceStub
from pictrait.cli.deployment import calling, connected
from pictrait.cli.job_progress import every, run_job
from pictrait.cli.options import (
    QUESTIONNAIRE_HELP,
    Consent,
    Json,
    KeepCareless,
    QuizName,
    Rehearsal,
    Server,
    number,
    text,
)
from pictrait.cli.output import print_json, remark, say, show_table, warn
from pictrait.cli.uploads import send_questionnaire
from pictrait.runtime.errors import InvalidInputError

app = typer.Typer()

_RANGE_HELP = "The ends of a trait's scale in the study. Give it for each trait; not needed after a calibration."


@app.command()
def evaluate(
    quiz: QuizName,
    version: Annotated[int | None, number("The version to test. By default the live one, or else the newest.")] = None,
    name: Annotated[str, text("QUIZ", "Its name. By default QUIZ-evaluation-VERSION, or QUIZ-rehearsal-VERSION.")] = "",
    both_forms: Annotated[bool, typer.Option("--both-forms", help="Ask everyone forms A and B.")] = False,
    questionnaire: Annotated[list[str] | None, text("WHICH", f"{QUESTIONNAIRE_HELP} Give it twice for two.")] = None,
    ranges: Annotated[list[str] | None, typer.Option("--range", metavar="TRAIT=LOW:HIGH", help=_RANGE_HELP)] = None,
    consent: Consent = "",
    simulated: Rehearsal = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Make a quiz that tests this one on new people. They take it, and then one or two text questionnaires.

    Only participant ids can show that people are new. Without them, here or in the study, the evidence is `unverified`.
    """
    with connected(server, "trainer", "quiz") as trainer:
        request = pb.CreateEvaluationRequest(
            quiz=quiz,
            version=version or 0,
            name=name,
            both_forms=both_forms,
            questionnaires=[send_questionnaire(trainer, one) for one in questionnaire or ()],
            ranges=map(_trait_range, ranges or ()),
            consent=consent,
            simulated=simulated,
        )
        service = trainer.stub(EvaluationServiceStub)
        name = run_job(trainer, service.CreateEvaluation, request)["quiz"]
        evaluation = service.GetEvaluation(pb.GetEvaluationRequest(evaluation=name))
    if evaluation.simulated and not simulated:
        warn(f"Version {evaluation.version} rests on simulated people, so its evidence will stay simulated.")
    _show(evaluation, as_json)
    remark(f"\nNext: pictrait quiz publish {name}, and when the answers are in, pictrait quiz analyze {name}")


@app.command()
def analyze(
    evaluation: Annotated[str, typer.Argument(metavar="EVALUATION", help="Its name, from `quiz evaluations`.")],
    recalibrate: Annotated[bool, typer.Option("--recalibrate", help="Fit scores and norms to these people.")] = False,
    keep_careless: KeepCareless = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Analyze an evaluation's answers.

    It prints the paper's Table 3, and adds a version of the evaluated quiz that rests on those people.
    """
    request = pb.AnalyzeEvaluationRequest(evaluation=evaluation, recalibrate=recalibrate, keep_careless=keep_careless)
    with connected(server, "trainer", "quiz") as trainer:
        service = trainer.stub(EvaluationServiceStub)
        result = run_job(trainer, service.AnalyzeEvaluation, request)
        _show(service.GetEvaluation(pb.GetEvaluationRequest(evaluation=evaluation)), as_json)
    remark(f"\nNext: pictrait quiz publish {result['quiz']} --version {result['version']}")


@app.command()
def evaluations(quiz: QuizName, as_json: Json = False, server: Server = None) -> None:
    """Print a quiz's evaluations, each with its latest analysis."""
    with calling(server, EvaluationServiceStub, "trainer", "quiz") as service:
        for evaluation in every(service.ListEvaluations, pb.ListEvaluationsRequest(quiz=quiz), "evaluations"):
            _show(evaluation, as_json)


def _trait_range(option: str) -> pb.EvaluatedTrait:
    name, _, ends = option.rpartition("=")
    try:
        # A colon is what `study import` takes. Scripts written for 0.1.0 have a comma.
        lowest, highest = map(float, re.split("[:,]", ends))
    except ValueError:
        raise InvalidInputError(f'--range "{option}" needs a trait and two numbers, as in openness=1:5.') from None
    return pb.EvaluatedTrait(name=name.strip(), lowest=lowest, highest=highest)


def _show(evaluation: pb.Evaluation, as_json: bool) -> None:
    if as_json:
        print_json(evaluation)
        return
    say(
        f"{evaluation.name} evaluates version {evaluation.version} of {evaluation.quiz}, form "
        f"{' and '.join(evaluation.forms)}, against {' and '.join(evaluation.questionnaires)}."
    )
    if not evaluation.HasField("result"):
        return
    result = evaluation.result
    if result.verdict:
        say("\n" + "\n".join(result.verdict))
    _show_table("Everyone", result.everyone, evaluation.questionnaires[0])
    if result.HasField("consistent"):
        _show_table("Those whose questionnaires agree", result.consistent, evaluation.questionnaires[0])
    say(f"\nVersion {result.new_version} of {evaluation.quiz} rests on these people. Evidence: {result.evidence}.")
    for note in result.notes:
        say(note)


def _show_table(who: str, table: pb.EvaluationTable, questionnaire: str) -> None:
    say(f"\n{who} ({table.people:,} people), on the scale of -4 to 4:")
    rows = [
        (
            row.trait,
            *(f"{figure:.2f}" for figure in (row.r, row.rmse, row.baseline_rmse)),
            f"{row.forms_rmse:.2f}" * row.HasField("forms_rmse"),
        )
        for row in table.traits
    ]
    show_table(("trait", "r", f"RMSE against {questionnaire}", "guessing the mean", "RMSE of A against B"), rows)
    if table.HasField("fit_sd"):
        say(f"Fit, from 1 to 7: mean {table.fit_mean:.2f}, SD {table.fit_sd:.2f}, from {table.fit_ratings:,} people.")
