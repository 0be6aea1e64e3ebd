"""Fit the deck to the inventory's people, and write fitted.json. Run it as `make deck DATA=FOLDER`."""

import argparse
import json
from pathlib import Path

import numpy as np
from google.protobuf.json_format import MessageToDict

from pictrait.api.quiz.v1 import content_pb2 as pb
from pictrait.api.quiz.v1.report_pb2 import Report
from pictrait.scoring.formats import RATE
from pictrait.scoring.stored import scorer_message
from pictrait.trainer.builds.algorithms.build import build_quiz
from pictrait.trainer.builds.messages import findings, question_id
from pictrait.trainer.deck.cards import FITTED, LENGTH, read_cards
from pictrait.trainer.deck.content import with_words
from pictrait.trainer.deck.inventory import Inventory, read_inventory
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.validation.report.provenance import build_provenance
from pictrait.trainer.validation.report.psychometrics import add_psychometrics

SETTINGS = BuildSettings(questions=LENGTH, format=RATE.name, adaptive=True)
CREDIT = (
    "Fitted to answers to the SAPA Personality Inventory (Condon 2018), from the R package psychTools. Its statements "
    "are in the public domain."
)
_DECIMALS = 5


def fit_deck(inventory: Inventory) -> pb.QuizContent:
    """The version without its words and pictures. Each question names its card's file."""
    cards = read_cards()
    items = [card.item for card in cards]
    study = inventory.study(items)
    quiz = build_quiz(study, SETTINGS)
    (built,) = quiz.forms
    form = pb.Form(id=built.id, scorer=scorer_message(built.scorer))
    for number, question in enumerate(built.questions, 1):
        picture = pb.FormOption(image=cards[question.pictures[0]].image)
        form.questions.add(id=question_id(built, number), format=built.format, picture=picture)

    report = findings(quiz)
    report.people = len(study.traits)
    report.images = len(cards)
    report.preferences = len(study.person)
    report.build_count = 1
    _describe_sample(report, np.median(np.asarray(study.covariates["age"])))
    report.provenance.CopyFrom(build_provenance(study, SETTINGS, items, items))
    content = pb.QuizContent(traits=[pb.Trait(name=name) for name in study.trait_names], forms=[form], report=report)
    # A form can be scored only once it has its answers.
    worded = with_words(content)
    add_psychometrics(worded, quiz.tested, SETTINGS.seed)
    content.report.CopyFrom(worded.report)
    return content


def _describe_sample(report: Report, median_age: float) -> None:
    """Respondents read `sample` with their result, and researchers read the notes."""
    report.sample = (
        f"These are estimates, tested on {report.people:,} online volunteers with a median age of {median_age:g}, who "
        "answered the words alone, in English, without the pictures. You are compared with them. The ranges show how "
        "unsure the estimates are."
    )
    report.notes.extend(
        [
            f"The people were online volunteers with a median age of {median_age:g}. They answered the words alone, in "
            "English. Nobody has tested whether the pictures change the answers; an evaluation does, and renorms it.",
            "Accuracy is agreement with 14-item scales that share items with the quiz, which flatters it. Agreement "
            "with separate items is lower.",
            CREDIT,
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds items.csv and answers.csv.gz")
    folder = parser.parse_args().folder
    try:
        inventory = read_inventory(folder)
    except OSError as error:
        parser.error(f"{error}. Give the folder that holds items.csv and answers.csv.gz.")
    content = fit_deck(inventory)
    # Rounded, since the last digits would only make the file larger.
    exact = json.dumps(MessageToDict(content, preserving_proto_field_name=True))
    rounded = json.loads(exact, parse_float=lambda number: round(float(number), _DECIMALS))
    FITTED.write_text(json.dumps(rounded, separators=(",", ":")) + "\n", encoding="utf-8")
    for trait in content.report.forms[0].traits:
        print(f"{trait.trait}: r = {trait.r:.3f} on held-out people")


if __name__ == "__main__":
    main()
