"""Questions in the format `rate`, from their content to what a respondent is sent."""

import pytest

from pictrait.api.quiz.v1 import quizzes_pb2 as pb
from tests.quiz.respondent import Respondent
from tests.quiz.samples import publish, sample_content, sample_deck
from tests.server import refused


def test_a_card_has_a_picture_a_caption_and_its_answers_in_order(server, admin, name):
    publish(admin, name, sample_content(admin, formats=["rate"] * 3, options=11))
    attempt = Respondent(server, name).attempt
    for card in (attempt.question, *attempt.upcoming):
        assert (card.text, card.picture.alt) == (f"I like card {card.id}.", f"A plain color, {card.id}")
        assert card.picture.image_url.startswith("/pictures/")
        assert [option.text for option in card.options] == [f"Level {level}" for level in range(1, 12)]
    assert not attempt.next_questions


def test_the_card_named_for_an_answer_is_the_one_that_follows_it(server, admin, name):
    publish(admin, name, sample_deck(admin, cards=20, length=6))
    paths = set()
    for answer in (0, 2, 5):
        respondent = Respondent(server, name)
        for _ in range(5):
            card, named = respondent.attempt.question, respondent.attempt.next_questions
            assert set(named) == {option.id for option in card.options}
            assert respondent.answer(card.id, answer, minimal=True).question == named[f"{card.id}-{answer}"]
        assert not respondent.attempt.next_questions
        assert respondent.finish(answer).traits
        paths.add(tuple(card.id for card in respondent.attempt.history))
    assert len(paths) > 1


def test_unscored_pictures_can_follow_the_cards(server, admin, name):
    content = sample_deck(admin, length=1)
    content.forms[0].follow_up.extend(sample_content(admin, forms="B", formats=["like-any"]).forms[0].questions)
    publish(admin, name, content)
    respondent = Respondent(server, name)
    assert {question.id for question in respondent.attempt.next_questions.values()} == {"b1"}
    assert not respondent.answer(respondent.attempt.question.id, 3).next_questions
    assert respondent.finish(0).traits


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda form: form.questions[0].ClearField("picture"), "has a picture of its own"),
        (lambda form: form.questions[0].options[1].ClearField("text"), "answers with a text"),
        (lambda form: form.questions[0].options.add(id="more", text="More"), "give 2 to 11"),
        (lambda form: form.scorer.taste.offsets.reverse(), "must fall"),
    ],
)
def test_a_faulty_card_is_refused(admin, quizzes, name, spoil, words):
    content = sample_deck(admin, cards=5, answers=11)
    spoil(content.forms[0])
    with refused("INVALID_ARGUMENT", words):
        quizzes.CreateVersion(pb.CreateVersionRequest(quiz=name, content=content))


def test_the_headline_is_illustrated_by_highly_rated_cards_that_speak_for_it(server, admin, name):
    content = sample_content(admin, formats=["rate"] * 4, options=3)
    first, *others = content.forms[0].scorer.traits
    for trait in others:
        trait.validated = False
        trait.weights[:] = [0] * 12
    # The first card speaks against the trait, and the others for it.
    first.weights[:] = [0.1, 0, -0.1, -1, 0, 1, -1, 0, 1, -2, 0, 2]
    publish(admin, name, content)
    respondent = Respondent(server, name)
    for card, answer in (("a1", 2), ("a2", 2), ("a3", 1), ("a4", 2)):
        result = respondent.answer(card, answer).result
    assert [trait.side for trait in result.traits.values()] == ["high"]
    assert result.headline_questions == ["a4", "a2"]
