"""A questionnaire as a quiz version holds it."""

from collections.abc import Mapping, Sequence

from pictrait.api.quiz.v1 import content_pb2 as pb
from pictrait.scoring.formats import TEXT
from pictrait.trainer.studies.questionnaires.instrument import LOWEST, Instrument, Item


def to_messages(instrument: Instrument) -> tuple[pb.Questionnaire, list[pb.FormQuestion]]:
    """Its key, and its items as follow-up questions."""
    key, questions = pb.Questionnaire(name=instrument.name, lowest=LOWEST), []
    for number, item in enumerate(instrument.items, 1):
        question = pb.FormQuestion(
            id=f"{instrument.name}.{number}", format=TEXT.name, text=item.text, prompt=instrument.instruction
        )
        for value, label in enumerate(instrument.answers, LOWEST):
            question.options.add(id=f"{question.id}-{value}", text=label)
        key.items.add(question_id=question.id, scale=item.scale, reversed=item.reversed)
        questions.append(question)
    return key, questions


class AskedQuestionnaire:
    """A questionnaire that every form of a version ends with."""

    def __init__(self, content: pb.QuizContent, key: pb.Questionnaire) -> None:
        follow_up = {question.id: question for question in content.forms[0].follow_up}
        questions = [follow_up[item.question_id] for item in key.items]
        self._values = [
            (question.id, {option.id: value for value, option in enumerate(question.options, LOWEST)})
            for question in questions
        ]
        self.instrument = Instrument(
            key.name,
            questions[0].prompt,
            tuple(option.text for option in questions[0].options),
            tuple(Item(one.text, item.scale, item.reversed) for one, item in zip(questions, key.items, strict=True)),
        )

    def responses(self, chosen: Mapping[str, Sequence[str]]) -> bytes:
        """A value for each item. chosen: a finished attempt's option ids, by question id."""
        return bytes(values[chosen[question][0]] for question, values in self._values)
