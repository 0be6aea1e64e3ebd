"""Collecting a study's people."""

from typing import Annotated

import typer

from pictrait.api.quiz.v1.content_pb2 import ScaleNorms
from pictrait.api.trainer.v1 import calibration_pb2 as pb
from pictrait.api.trainer.v1.calibration_pb2_grpc import CalibrationServiceStub
from pictrait.cli.deployment import calling, reach
from pictrait.cli.job_progress import run_job
from pictrait.cli.options import (
    QUESTIONNAIRE_HELP,
    Consent,
    Json,
    RateAnswers,
    RateCaptions,
    RatePrompt,
    Rehearsal,
    Seed,
    Server,
    StudyName,
    Title,
    names_in,
    number,
    text,
)
from pictrait.cli.output import as_dict, print_json, remark, say, show_list, show_table
from pictrait.cli.uploads import send_file, send_questionnaire
from pictrait.runtime.channels import LONG_CALL_SECONDS
from pictrait.runtime.errors import InvalidInputError

app = typer.Typer()

_CONCEPTS_SHOWN = 12
_NORMS_HELP = "For --show-scores, once for each scale. Those of mini-ipip and ipip-50 are built in."
_COVARIATE_HELP = "Also ask age, gender, or your own, as in 'country|Where do you live?|Spain|Peru'. Can be repeated."


@app.command()
def questionnaires(as_json: Json = False, server: Server = None) -> None:
    """List the text questionnaires that are built in."""
    with calling(server, CalibrationServiceStub, "trainer") as service:
        found = service.ListQuestionnaires(pb.ListQuestionnairesRequest()).questionnaires
    show_list(
        found,
        as_json,
        ("questionnaire", "items", "wording", "source"),
        lambda each: [(each.name, each.items, "yours" if each.needs_wording else "built in", each.source)],
    )


@app.command()
def calibrate(
    name: StudyName,
    plan: Annotated[bool, typer.Option("--plan", help="Only print the plan.")] = False,
    questionnaire: Annotated[str, text("WHICH", QUESTIONNAIRE_HELP)] = "",
    question_format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="like-any (the default), pick-one or rate.")
    ] = "",
    minutes: Annotated[float | None, text("N", "How long it may take each respondent. By default ten.")] = None,
    options: Annotated[int | None, number("Pictures in a question. By default five.")] = None,
    question: Annotated[
        list[str] | None, text("A.jpg,B.jpg", "A question that everyone gets. Can be repeated.")
    ] = None,
    prompt: Annotated[str, text("TEXT", "What each --question asks, in place of the usual words.")] = "",
    answer: RateAnswers = None,
    ask: RatePrompt = "",
    statements: RateCaptions = None,
    covariate: Annotated[list[str] | None, text("WHICH", _COVARIATE_HELP)] = None,
    show_scores: Annotated[
        bool, typer.Option("--show-scores", help="Show participants their questionnaire scores, with intervals.")
    ] = False,
    norms: Annotated[list[str] | None, text("SCALE=MEAN,SD,ALPHA", _NORMS_HELP)] = None,
    people: Annotated[int | None, number("How many people you expect, for the plan.")] = None,
    quiz: Annotated[
        str, typer.Option("--name", metavar="QUIZ", help="By default STUDY-calibration, or STUDY-rehearsal.")
    ] = "",
    title: Title = "",
    consent: Consent = "",
    simulated: Rehearsal = False,
    seed: Seed = 0,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Make a quiz that collects a study's people. They answer picture questions, then a trait questionnaire."""
    if prompt and not question:
        raise InvalidInputError("--prompt is what a --question asks. Give a --question too, or leave --prompt out.")
    with reach(server, "trainer", *["quiz"] * (not plan)) as deployment:
        trainer = deployment.connect("trainer")
        design = pb.CalibrationDesign(
            questionnaire=send_questionnaire(trainer, questionnaire),
            format=question_format,
            rate=pb.RateWording(answers=answer, prompt=ask, captions=send_file(trainer, statements)),
            minutes=minutes,
            options=options,
            questions=[pb.ComposedQuestion(pictures=names_in(one), prompt=prompt) for one in question or ()],
            seed=seed,
            show_scores=show_scores,
            norms=map(_scale_norms, norms or ()),
            covariates=map(_covariate_question, covariate or ()),
        )
        service, made = trainer.stub(CalibrationServiceStub), {}
        planned = service.PlanCalibration(
            pb.PlanCalibrationRequest(study=name, design=design, people=people or 0), timeout=LONG_CALL_SECONDS
        )
        if not as_json:
            _show_plan(planned)
        if not plan:
            deployment.connect("quiz")
            request = pb.CreateCalibrationRequest(
                study=name, design=design, quiz=quiz, title=title, consent=consent, simulated=simulated
            )
            result = run_job(trainer, service.CreateCalibration, request)
            made = {"quiz": result["quiz"], "version": int(result["version"])}
            remark(f"\nNext: pictrait quiz publish {result['quiz']}")
    if as_json:
        print_json({**made, **as_dict(planned)})


@app.command()
def progress(name: StudyName, as_json: Json = False, server: Server = None) -> None:
    """Sum up the answers to a study's calibrations so far."""
    with calling(server, CalibrationServiceStub, "trainer", "quiz") as service:
        found = service.GetCalibrationProgress(pb.GetCalibrationProgressRequest(study=name), timeout=LONG_CALL_SECONDS)
    if as_json:
        print_json(found)
        return
    say(f"{found.real_people:,} real people so far.")
    if found.people_needed:
        say(f"The plan asks for {found.people_needed:,}, so {found.people_still_needed:,} more are needed.")
    if found.simulated:
        say(f"The figures below are those of {found.people:,} simulated people.")
    say(f"A picture has had {found.views_per_picture:,.0f} views on average, and at least {found.least_views:,}.\n")
    rows = [
        (one.questionnaire, one.scale, f"{one.mean:.2f}", f"{one.sd:.2f}", f"{one.alpha:.2f}" * one.HasField("alpha"))
        for one in found.scales
    ]
    if rows:
        show_table(("questionnaire", "scale", "mean", "SD", "alpha"), rows)
    for note in found.notes:
        say(note)


def _covariate_question(option: str) -> pb.CovariateQuestion:
    name, *rest = map(str.strip, option.split("|"))
    return pb.CovariateQuestion(name=name, text="".join(rest[:1]), answers=rest[1:])


def _scale_norms(option: str) -> ScaleNorms:
    scale, _, numbers = option.rpartition("=")
    try:
        mean, sd, reliability = map(float, numbers.split(","))
    except ValueError:
        raise InvalidInputError(f'--norms "{option}" needs three numbers, as in grit=3.4,0.7,0.82.') from None
    return ScaleNorms(scale=scale.strip(), mean=mean, sd=sd, reliability=reliability)


def _show_plan(plan: pb.CalibrationPlan) -> None:
    concepts = ", ".join(f"{concept.name} ({concept.pictures})" for concept in plan.concepts[:_CONCEPTS_SHOWN])
    say(
        f"Each person answers {plan.picture_questions} picture questions and {plan.text_items} text items, in about "
        f"{plan.minutes:.0f} minutes."
    )
    if plan.concepts:
        say(f"{plan.forms} forms cover {plan.pictures:,} pictures.")
        say(f"Usable concepts: {len(plan.concepts):,}. The largest: {concepts}.")
    say(
        f"People needed: {plan.people_needed:,}. With {plan.people:,}, a picture gets {plan.views_per_picture:,.0f} "
        f"views on average, and at least {plan.least_views:,.0f}."
    )
    for note in plan.notes:
        say(note)
