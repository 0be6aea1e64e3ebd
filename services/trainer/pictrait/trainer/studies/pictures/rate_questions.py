"""A study's pictures as `rate` questions: their answers, their prompt and their captions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from pictrait.api.quiz.v1.content_pb2 import FormQuestion, QuizContent
from pictrait.api.trainer.v1.calibration_pb2 import RateWording
from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.formats import RATE
from pictrait.scoring.formats.rate import MAX_ANSWERS
from pictrait.tables.images import ImageIndex
from pictrait.tables.reading import read_table
from pictrait.trainer.studies.storage.pictures import StudyImage
from pictrait.trainer.studies.workbench import Workbench


@dataclass(frozen=True)
class RateWords:
    """answers: from lowest to highest; numbers if there are none. captions: by a picture's name."""

    answers: Sequence[str] = ()
    prompt: str = ""
    captions: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_version(cls, content: QuizContent) -> Self:
        """Empty unless it has `rate` questions."""
        questions = [one for form in content.forms for one in form.questions if one.format == RATE.name]
        if not questions:
            return cls()
        answers = [option.text for option in questions[0].options]
        return cls(answers, questions[0].prompt, {one.picture.image: one.text for one in questions})

    def updated(self, bench: Workbench, wording: RateWording, images: Sequence[StudyImage]) -> Self:
        """With whatever a request gives in place of its own."""
        captions = _read_captions(bench, wording, images) if wording.HasField("captions") else self.captions
        answers = list(wording.answers) or self.answers
        return replace(self, answers=answers, prompt=wording.prompt or self.prompt, captions=captions)

    def apply(self, question: FormQuestion, n_answers: int) -> None:
        """Turn a question whose only option is a picture into one that asks to rate it."""
        question.picture.CopyFrom(question.options.pop())
        question.picture.ClearField("id")
        question.text = self.captions.get(question.picture.image, "")
        question.prompt = self.prompt
        for number in range(1, n_answers + 1):
            text = self.answers[number - 1] if self.answers else str(number)
            question.options.add(id=f"{question.id}-{number}", text=text)


def check_rate_wording(wording: RateWording, format_name: str) -> None:
    if wording.ByteSize() and format_name != RATE.name:
        raise InvalidInputError(f"Answers, captions and their prompt are for the format {RATE.name}. Ask for that too.")
    answers = [answer.strip() for answer in wording.answers]
    if answers and not 2 <= len(answers) <= MAX_ANSWERS:
        raise InvalidInputError(f"A question cannot have {len(answers)} answers. Give 2 to {MAX_ANSWERS}.")
    if not all(answers) or len(set(answers)) < len(answers):
        raise InvalidInputError("An answer is empty or given twice. Give each its own words, from lowest to highest.")


def pictures_named(question: FormQuestion) -> list[str]:
    """The names of a question's pictures, in any format."""
    return [one.image for one in (question.picture, *question.options) if one.image]


def _read_captions(bench: Workbench, wording: RateWording, images: Sequence[StudyImage]) -> dict[str, str]:
    data, limit = bench.table(wording.captions), bench.settings.max_table_bytes
    table = read_table(data, wording.captions.name, expect=["image", "text"], max_bytes=limit)
    positions = ImageIndex([image.name for image in images]).find_all(table, "image")
    table.refuse_repeats(positions, "image", "image")
    return {images[position].name: text for position, text in zip(positions.tolist(), table.text("text"), strict=True)}
