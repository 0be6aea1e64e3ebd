"""Questions about the respondent, whose answers become a study's covariates."""

from collections.abc import Collection, Mapping, Sequence

from pictrait.api.quiz.v1.content_pb2 import FormQuestion
from pictrait.api.trainer.v1.calibration_pb2 import CovariateQuestion
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.names import checked_name
from pictrait.scoring.formats import TEXT

_DECLINED = "Prefer not to say"
_MAX_ANSWERS, _MAX_TEXT = 23, 300
_BUILT_IN = {
    "age": ("How old are you?", ("Under 25", "25 to 34", "35 to 44", "45 to 54", "55 to 64", "65 or over")),
    "gender": ("What is your gender?", ("Woman", "Man", "Another gender")),
}


def covariate_questions(wanted: Sequence[CovariateQuestion], imported: Collection[str]) -> list[FormQuestion]:
    """imported: the covariates that the study has from a table, whose values need not match any answers."""
    questions: dict[str, FormQuestion] = {}
    for one in wanted:
        name = checked_name(one.name, "covariate")
        if name in questions or name in imported:
            raise InvalidInputError(f'The covariate "{name}" is already asked or imported. Give it another name.')
        usual_text, usual_answers = _BUILT_IN.get(name, ("", ()))
        text = one.text.strip() or usual_text
        given = dict.fromkeys(answer.strip() for answer in one.answers or usual_answers)
        answers = [answer for answer in given if answer and answer.casefold() != _DECLINED.casefold()]
        if not text or not 2 <= len(answers) <= _MAX_ANSWERS or max(map(len, [text, *answers])) > _MAX_TEXT:
            raise InvalidInputError(
                f'The covariate "{name}" needs a question and 2 to {_MAX_ANSWERS} different answers, each of at most '
                f"{_MAX_TEXT} characters. Only {' and '.join(_BUILT_IN)} are built in."
            )
        question = questions[name] = FormQuestion(id=f"about.{len(questions) + 1}", format=TEXT.name, text=text)
        question.covariate = name
        for number, answer in enumerate([*answers, _DECLINED], 1):
            question.options.add(id=f"{question.id}-{number}", text=answer)
    return list(questions.values())


def covariate_values(questions: Sequence[FormQuestion], chosen: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """chosen: a finished attempt's option ids, by question id. A question that was declined has no value."""
    return {
        question.covariate: option.text
        for question in questions
        for option in question.options
        if option.id in chosen[question.id] and option.text != _DECLINED
    }
