"""A version made ready to serve."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pictrait.api.quiz.v1 import attempts_pb2, content_pb2
from pictrait.quiz.quizzes.content import picture_hashes, pictures_of, questions_of
from pictrait.quiz.quizzes.course import Course
from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.formats import format_named
from pictrait.scoring.forms import Question
from pictrait.scoring.stored import key_of, rules_of, scorer_of


@dataclass(frozen=True)
class PublicQuestion:
    """A question as respondents see it. Its options are kept apart, since each attempt has its own order of them."""

    wording: attempts_pb2.Question
    options: list[attempts_pb2.Option]


class ServedForm:
    """key: on an authored form, in place of a scorer."""

    def __init__(
        self, form: content_pb2.Form, traits: Sequence[str] = (), *, has_private_pictures: bool = False
    ) -> None:
        self.id = form.id
        self.has_private_pictures = has_private_pictures
        self.questions = questions_of(form)
        follow_up = [Question(each.id, each.format, tuple(one.id for one in each.options)) for each in form.follow_up]
        self.rules = Course(rules_of(form), follow_up)
        self.scorer = scorer_of(form)
        self.key = key_of(form, traits)
        positions = {question.id: position for position, question in enumerate(self.questions)}
        self.repeats = {positions[each.id]: positions[each.repeats] for each in self.questions if each.repeats}

    @cached_property
    def pictures(self) -> set[str]:
        return {size.sha256 for each in self.questions for one in pictures_of(each) for size in one.renditions}

    @cached_property
    def public_questions(self) -> list[PublicQuestion]:
        return [public_question(question) for question in self.questions]

    def draw_option_order(self) -> bytes:
        """In the layout of the `option_order` column. Answers that form a scale keep their order."""
        order = bytearray()
        for question in self.rules.questions:
            positions = list(range(len(question.options)))
            if not format_named(question.format).has_ordered_options:
                random.shuffle(positions)
            order.extend(positions)
        return bytes(order)


@dataclass(eq=False)
class ServedVersion:
    id: str
    quiz: str
    number: int
    create_time: int
    content: content_pb2.QuizContent

    def __post_init__(self) -> None:
        traits = [trait.name for trait in self.content.traits]
        self.forms = {
            form.id: ServedForm(form, traits, has_private_pictures=self.content.rating_task)
            for form in self.content.forms
        }
        self.evidence = self.content.report.evidence
        scorers = [form.scorer for form in self.forms.values() if form.scorer]
        self.groups = list(dict.fromkeys(group for scorer in scorers for group in scorer.group_norms))

    @cached_property
    def pictures(self) -> set[str]:
        return picture_hashes(self.content)

    def choose_form(self, wanted: str) -> ServedForm:
        if wanted == "random":
            return secrets.choice(list(self.forms.values()))
        form = self.forms.get(wanted or self.content.forms[0].id)
        if form is None:
            raise InvalidInputError(f'The quiz has no form "{wanted[:80]}". Choose {", ".join(self.forms)} or random.')
        return form

    def is_unusual_tap_rate(self, liked: ArrayLike, shown: ArrayLike) -> NDArray[np.bool_]:
        """Whether so many likes among so many pictures are more or fewer than the scorer's own people gave."""
        usual, liked, shown = self.content.report.tap_rates, np.asarray(liked), np.asarray(shown)
        return np.asarray((usual.low < usual.high) & ((liked < usual.low * shown) | (liked > usual.high * shown)))


def picture_name(sha256: str) -> str:
    """A published picture's name, under the blob store's public prefix and the gateway's `/pictures/`."""
    return f"{sha256}.webp"


def public_question(question: content_pb2.FormQuestion, private_to: str = "") -> PublicQuestion:
    wording = attempts_pb2.Question(
        id=question.id, format=question.format, text=question.text or None, prompt=question.prompt or None
    )
    if question.HasField("picture"):
        wording.picture.CopyFrom(public_option(question.picture, private_to))
        wording.picture.id = question.id
    return PublicQuestion(wording, [public_option(option, private_to) for option in question.options])


def public_option(option: content_pb2.FormOption, private_to: str = "") -> attempts_pb2.Option:
    """private_to: the id of the one attempt that may load the picture, if it is not published."""

    def url(sha256: str) -> str:
        return f"/v1/previews/{private_to}/pictures/{sha256}" if private_to else f"/pictures/{picture_name(sha256)}"

    sizes = [
        attempts_pb2.PictureSize(url=url(each.sha256), width=each.width, height=each.height)
        for each in option.renditions
    ]
    return attempts_pb2.Option(
        id=option.id,
        image_url=sizes[len(sizes) // 2].url if sizes else "",
        alt=option.alt,
        sizes=sizes,
        credit=option.credit,
        text=option.text or None,
    )
