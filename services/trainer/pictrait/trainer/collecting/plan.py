"""A calibration's plan, for the researcher to read before launching it: its length, and the people it needs."""

from collections import defaultdict

import numpy as np

from pictrait.api.trainer.v1 import calibration_pb2 as pb
from pictrait.runtime.errors import InvalidInputError
from pictrait.trainer.collecting.algorithms import sizing
from pictrait.trainer.collecting.blueprint import Blueprint, draw_up
from pictrait.trainer.methods.preparation.settings import TASTE_QUESTIONS
from pictrait.trainer.studies.pictures.concept_labels import concept_label
from pictrait.trainer.studies.workbench import Workbench

_WANTED_SHARE = 0.5


def plan_calibration(bench: Workbench, request: pb.PlanCalibrationRequest) -> pb.CalibrationPlan:
    if request.people < 0:
        raise InvalidInputError("The number of people cannot be negative.")
    blueprint = draw_up(bench, request.study, request.design)
    forms, instrument = blueprint.forms, blueprint.instrument
    questions = [question for form in forms for question in form]
    shares = np.array(list(blueprint.shares.values()))
    needed = blueprint.people_needed(len(instrument.scales))
    people, length = request.people or needed, max(map(len, forms)) + 1
    seconds = length * sizing.question_seconds(blueprint.format, blueprint.options)
    members: dict[str, set[int]] = defaultdict(set)
    for question in questions:
        members[question.concept].update(question.pictures)
    items = len(instrument.items) + len(blueprint.covariates)
    plan = pb.CalibrationPlan(
        concepts=[
            pb.PlannedConcept(
                id=concept, name=concept_label(blueprint.analyzed, concept, sorted(shown)), pictures=len(shown)
            )
            for concept, shown in sorted(members.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        ],
        pictures=len(shares),
        unused_pictures=sum(not image.excluded for image in blueprint.stored.images) - len(shares),
        forms=len(forms),
        picture_questions=length,
        text_items=items,
        minutes=round((seconds + sizing.other_seconds(items)) / 60, 1),
        traits=instrument.scales,
        people_needed=needed,
        people=people,
        views_per_picture=people * shares.mean(),
        least_views=people * shares.min(),
    )
    if blueprint.keyed:
        plan.ClearField("concepts")
    plan.notes.extend(_notes(plan, blueprint, float(shares.mean())))
    return plan


def _notes(plan: pb.CalibrationPlan, blueprint: Blueprint, seen: float) -> list[str]:
    notes = [
        f"The people needed assume that the quiz will correlate {sizing.ASSUMED_R} with a trait. A weaker link needs "
        "many more: about four times as many for half that correlation."
    ]
    if blueprint.keyed:
        notes += ["Everyone is asked the key's questions, as they were written.", *blueprint.keyed.notes(plan.traits)]
    else:
        notes += _notes_on_pool(plan, blueprint.options, seen)
    if plan.people < plan.people_needed:
        notes.append(f"With {plan.people:,} people, a quiz that works may well fail to be validated.")
    return notes


def _notes_on_pool(plan: pb.CalibrationPlan, options: int, seen: float) -> list[str]:
    notes = []
    smaller = max(round(plan.pictures * seen / _WANTED_SHARE), 2 * TASTE_QUESTIONS * options)
    if smaller < plan.pictures:
        notes.append(
            f"Each person sees {seen:.0%} of the pictures, and validation can use only that part of the final quiz. "
            f"A smaller pool, of about {smaller:,} pictures, would need fewer people."
        )
    if plan.unused_pictures:
        notes.append(f"{plan.unused_pictures:,} pictures are not shown: too few others are related to them.")
    if plan.pictures < (wanted := TASTE_QUESTIONS * options):
        notes.append(f"A quiz of {TASTE_QUESTIONS} questions needs {wanted} pictures, and a second form as many again.")
    return notes
