"""An authored quiz's result: what the respondent chose, and which way that leans."""

from collections.abc import Iterator, Sequence

from pictrait.api.quiz.v1.attempts_pb2 import Lean, Pole, Result
from pictrait.api.quiz.v1.content_pb2 import FormOption, Trait
from pictrait.quiz.attempts.reading import headline_of
from pictrait.quiz.attempts.trait_words import words_for
from pictrait.quiz.quizzes.served import ServedForm
from pictrait.scoring.formats import format_named
from pictrait.scoring.forms import Answer, responses_of

# Below this, which two choices in three give, a lean is called slight and stays out of the headline.
_CLEAR_LEAN = 0.33


def add_leans(result: Result, traits: Sequence[Trait], form: ServedForm, answers: Sequence[Answer]) -> None:
    """answers: those of a finished attempt at a form that has a key."""
    assert form.key
    chosen = responses_of([answers], form.rules.option_starts).chosen
    (leans,) = form.key.leans(chosen).tolist()
    for position, (trait, lean) in enumerate(zip(traits, leans, strict=True)):
        result.leans[trait.name].CopyFrom(_in_words(trait, position, lean))
    for picture_id, picture, is_chosen in _pictures(form, answers):
        if picture.trait:
            of_trait = result.leans[picture.trait]
            end = of_trait.high_end if picture.direction > 0 else of_trait.low_end
            end.pictures += 1
            if is_chosen:
                end.chosen.append(picture_id)
    strongest_first = sorted(zip(traits, leans, strict=True), key=lambda pair: -abs(pair[1]))
    clear = [trait.name for trait, lean in strongest_first if abs(lean) >= _CLEAR_LEAN]
    names, result.headline = headline_of({name: result.leans[name].summary for name in clear})
    result.headline_traits.extend(names)


def _in_words(trait: Trait, position: int, lean: float) -> Lean:
    words = words_for(trait)
    side = "" if not lean else "high" if lean > 0 else "low"
    return Lean(
        label=words.label,
        position=position,
        side=side,
        summary=side and words.summary(side),
        text=words.about_lean(side, abs(lean) >= _CLEAR_LEAN),
        low_end=Pole(name=words.low_pole),
        high_end=Pole(name=words.high_pole),
    )


def _pictures(form: ServedForm, answers: Sequence[Answer]) -> Iterator[tuple[str, FormOption, bool]]:
    """Each picture with the id that respondents know it by, and whether it was chosen."""
    for position, chosen in answers:
        question = form.questions[position]
        if format_named(question.format).has_one_picture:
            yield question.id, question.picture, 2 * chosen[0] > len(question.options) - 1
        else:
            yield from ((option.id, option, place in chosen) for place, option in enumerate(question.options))
