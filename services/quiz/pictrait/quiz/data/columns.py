"""The columns of the exports, each with its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from pictrait.api.quiz.v1.content_pb2 import FormQuestion
from pictrait.quiz.data.scales import ScaleColumns
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.scoring.formats import format_named
from pictrait.scoring.keyed import AUTHORED

OF_ATTEMPT = {
    "attempt": "The attempt's id. Read it as text.",
    "participant_id": "The id from the respondent's link, if the quiz asks for one. Read it as text.",
    "version": "The quiz's version.",
    "form": "The form that was given.",
    "finished": "1 if every question was answered. Otherwise any score rests on the answers so far.",
    "too_fast": "1 if at least half of five or more answers took under a second.",
    "same_position": "1 if the pictures chosen were always in one place, or ten or more items or cards got one answer.",
    "failed_repeat": "1 if most judgments changed when questions were asked again.",
    "evidence": "What the scores rest on: observed, unverified, replayed, inferred, simulated or authored (untested).",
    "notice": "A warning about the scores, if there is one.",
    "take_number": "Which of the participant's attempts this is: 1 for the first. Empty with no participant id.",
}
OF_WIDE_ROW = {
    "consent_time": "When the respondent agreed to the consent text and started, in UTC.",
    "finish_time": "When the last answer arrived, in UTC.",
    "seconds": "From consent_time to finish_time.",
    "answered": "The number of questions answered.",
    "fit_rating": "How well the respondent thought the result fits, from 1 (not at all) to 7 (very well).",
    "group": "The group whose norms give the percentiles. Empty for everyone's.",
    "unusual_tap_rate": "1 if the share of pictures liked lies outside the range of 95% of the study's people.",
    "wording_revision": "Which of the version's consent texts was agreed to: 0 as made, 1 more for each correction.",
}
OF_SCORE = {
    "score": "The estimate, on the scale of the study's trait.",
    "standard_error": "The standard error of the score as an estimate of the trait.",
    "low": "The low end of the 90% interval.",
    "high": "The high end of the 90% interval.",
    "percentile": "The share of the study's people below the score, from 0 to 100.",
    "raw": "The score before calibration.",
    "validated": "1 if the form beat guessing the mean on held-out people. Respondents see only such scores.",
}
LEAN = "The keyed sum of a finished attempt, from -1 (every choice low) to 1 (every choice high). It is untested."
OF_LONG_ROW = {
    "question": "The question's id in its form.",
    "format": "pick-one, like-any, rate or text.",
    "option": "The option's id. A rate or text question has one row, for its answer; others have one a picture.",
    "label": "The picture's name in its study, or the wording of the answer.",
    "value": "The option's number in its question, as in the wide file. Reversed items are not yet reversed.",
    "turn": "When the question was asked: 1 for the first.",
    "position": "Where the option was shown: 1 for the first.",
    "chosen": "1 if the option was chosen.",
    "milliseconds": "The question's response time.",
}


@dataclass(frozen=True)
class QuestionColumns:
    """A question's place in the wide file. `names` has one for its answer, or in `like-any` one for each picture, and
    then one for its response time. first_value: the number of its first option."""

    start: int
    names: tuple[str, ...]
    first_value: int


class Layout:
    """Has columns for every version given. Questions share theirs only if they are the same in all that was asked.

    of_attempt: the columns that begin a row in both layouts, with their meanings.
    of_version: by a version's id, the columns of its questions, through its forms in order.
    """

    def __init__(self, versions: Sequence[ServedVersion], link_parameters: Sequence[str]) -> None:
        self.link_parameters = link_parameters
        self.of_attempt = OF_ATTEMPT | {
            f"link_{name}": f"The {name} in the respondent's link. Read it as text." for name in link_parameters
        }
        named = [(trait.name, one.evidence == AUTHORED) for one in versions for trait in one.content.traits]
        self.traits = list(dict.fromkeys(trait for trait, is_authored in named if not is_authored))
        self.lean_names = {trait: f"{trait}_lean" for trait, is_authored in named if is_authored}
        self.score_names = [f"{trait}_{part}" for trait in self.traits for part in OF_SCORE]
        self.scales = ScaleColumns(versions)
        self.question_names: list[str] = []
        self.of_version: dict[str, list[QuestionColumns]] = {}
        self._taken = {*self.score_names, *self.lean_names.values(), *self.scales.meanings}
        self._known: dict[object, QuestionColumns] = {}
        for version in versions:
            lowest = {item.question_id: each.lowest for each in version.content.questionnaires for item in each.items}
            self.of_version[version.id] = [
                self._columns(question, lowest.get(question.id, 1), f"_v{version.number}_{form.id}")
                for form in version.forms.values()
                for question in form.questions
            ]
        self.wide_header = [
            *self.of_attempt,
            *OF_WIDE_ROW,
            *self.score_names,
            *self.lean_names.values(),
            *self.scales.meanings,
            *self.question_names,
        ]

    def _columns(self, question: FormQuestion, first_value: int, place: str) -> QuestionColumns:
        options = tuple((one.image, one.text, *(size.sha256 for size in one.renditions)) for one in question.options)
        picture = question.picture.image, *(size.sha256 for size in question.picture.renditions)
        key = question.id, question.format, question.prompt, question.text, picture, options, first_value
        if key not in self._known:
            stem = f"q_{question.id}"
            endings = format_named(question.format).column_endings(len(options))
            while self._taken.intersection(names := tuple(stem + ending for ending in (*endings, "_ms"))):
                stem += place
            self._known[key] = QuestionColumns(len(self.question_names), names, first_value)
            self._taken.update(names)
            self.question_names += names
        return self._known[key]
