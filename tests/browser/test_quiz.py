import json

import pytest
from PIL import Image
from playwright.async_api import expect

from pictrait.api.quiz.v1 import quizzes_pb2 as pb
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from tests.browser.accessibility import serious_violations
from tests.browser.samples import (
    MARKUP,
    adaptive_content,
    at_question,
    attempts,
    button,
    choices,
    publish,
    settled,
    tap,
)
from tests.quiz.samples import publish_sample, sample_content

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_quiz_is_taken_by_tap_with_back_and_reload_then_rated_and_shared(page, quizzes, tmp_path):
    await page.goto("/")
    await page.locator("a.button[href='/q/picks']").tap()
    await tap(page, "I agree", "a1-1", "a2-2")
    await page.reload()
    await at_question(page, 3)
    await tap(page, "Back")
    await expect(button(page, "a2-2")).to_have_attribute("aria-pressed", "true")
    await tap(page, "a2-4")
    await expect(page.get_by_role("note")).to_contain_text("simulated people")
    await tap(page, "a3-0", "a4-3")

    await expect(page.locator(".trait").nth(1)).to_contain_text("2.7 · range 2.2 to 3.2")
    await expect(page.get_by_role("note")).to_contain_text("simulated people")
    await page.locator(".ratings").get_by_text("6").tap()
    await expect(page.get_by_text("Thank you")).to_be_visible()
    attempt = attempts(quizzes, "picks")[-1]
    assert (choices(attempt), attempt.fit_rating) == ([["a1-1"], ["a2-4"], ["a3-0"], ["a4-3"]], 6)
    assert page.url == f"{quizzes.url}/q/picks"

    await tap(page, "Share your result")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Save picture").tap()
    await (await download.value).save_as(tmp_path / "card.jpg")
    with Image.open(tmp_path / "card.jpg") as card:
        # The first picture chosen is a plain color with these green and blue values.
        _, green, blue = card.getpixel((50, 50))
    assert max(abs(green - 40), abs(blue - 128)) < 5


async def test_after_taking_it_again_both_attempts_are_downloaded_and_erased(page, quizzes):
    before = len(attempts(quizzes, "picks"))
    await page.goto("/q/picks")
    await tap(page, "I agree", "a1-0", "a2-0", "a3-0", "a4-0", "Take it again", "I agree", "a1-3")
    await page.reload()
    await at_question(page, 2)
    made = [attempt.id for attempt in attempts(quizzes, "picks")[before:]]
    await tap(page, "My answers")
    async with page.expect_download() as download:
        await tap(page, "Download my answers")
    copies = json.loads((await (await download.value).path()).read_text())["attempts"]
    assert ([copy["attempt"]["id"] for copy in copies], len(made)) == (made, 2)

    await tap(page, "Erase my answers")
    await button(page, "Yes, erase").press("Enter")
    await expect(page.get_by_role("status")).to_have_text("Your answers are erased.")
    assert len(attempts(quizzes, "picks")) == before
    assert await page.evaluate("localStorage.length + sessionStorage.length") == 0


async def test_every_format_is_answered_by_keyboard_alone_and_no_validated_trait_means_no_score(page, quizzes):
    async def press(*keys):
        for key in keys:
            await settled(page)
            await page.keyboard.press(key)

    await page.goto("/q/mixed")
    await expect(button(page, "I agree")).to_be_visible()
    await press("Tab", "Tab", "Enter")
    await expect(page.get_by_role("heading", name="Tap all")).to_be_focused()
    await press("1", "3", "1", "ArrowRight", "ArrowRight", "Space", "Enter", "4", "Backspace")
    await at_question(page, 2)
    await press("ArrowRight", "ArrowRight", "Enter")
    await page.reload()
    await expect(page.get_by_text("In general, I…")).to_be_visible()
    await press("5")

    await expect(page.get_by_role("note")).to_contain_text("There is no score")
    await expect(page.locator(".mosaic img")).to_have_count(3)
    await expect(page.locator(".trait")).to_have_count(0)
    liked, picked, item = attempts(quizzes, "mixed")[-1].answers
    assert set(liked.chosen) == set(liked.shown[1:3])
    assert (picked.chosen, item.chosen) == ([picked.shown[1]], ["item-4"])


async def test_the_browsers_back_button_goes_back_one_question_and_from_the_result_leaves(page):
    await page.goto("/")
    await page.locator("a.button[href='/q/picks']").tap()
    await tap(page, "I agree", "a1-0", "a2-0")
    await page.go_back()
    await at_question(page, 2)
    await page.go_back()
    await at_question(page, 1)
    await page.go_forward()
    await tap(page, "a2-1", "a3-0", "a4-0")
    await expect(button(page, "Take it again")).to_be_visible()
    await page.evaluate("history.back()")
    await expect(page.get_by_role("heading", name="A portrait in pictures")).to_be_visible()


async def test_an_adaptive_form_waits_for_each_question_and_asks_before_it_drops_later_answers(page, quizzes):
    publish(quizzes, "adaptive", adaptive_content(quizzes))
    await page.goto("/q/adaptive")
    await expect(page.get_by_text("Up to 3 questions")).to_be_visible()
    await tap(page, "I agree")
    await expect(page.get_by_text("Question 1 of at most 3")).to_be_visible()
    for number in (2, 3):
        await button(page, "None of these").click()
        await at_question(page, number)
    await tap(page, "Back", "Back")
    await page.locator(".option").first.tap()
    await expect(page.get_by_role("dialog")).to_contain_text("will be discarded")
    await tap(page, "Close")
    await expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    await page.locator(".option").first.tap()
    await tap(page, "Yes, change it", "Next")
    await at_question(page, 2)
    assert [len(chosen) for chosen in choices(attempts(quizzes, "adaptive")[0])] == [1]
    await button(page, "None of these").click()
    await at_question(page, 3)
    await button(page, "None of these").click()
    await expect(page.locator(".trait")).to_have_count(5)


async def test_lost_replies_and_a_reload_while_offline_neither_lose_nor_double_anything(page, quizzes):
    async def lose_reply(route):
        await route.fetch()
        await route.abort()

    before, sent = len(attempts(quizzes, "picks")), []
    page.on("request", lambda request: request.method == "PUT" and sent.append(request.post_data_json))
    await page.route("**/attempts", lose_reply, times=1)
    await page.route("**/answers/*", lambda route: route.abort())
    await page.goto("/q/picks")
    await tap(page, "I agree")
    await expect(button(page, "a1-0")).to_be_enabled()
    await page.wait_for_timeout(700)
    await tap(page, "a1-0", "a2-1", "a3-2")
    await expect(page.get_by_role("status")).to_contain_text("No connection")
    await page.reload()
    await at_question(page, 4)
    await page.unroute("**/answers/*")
    await page.route("**/answers/a4", lose_reply, times=1)
    await tap(page, "a4-3")
    await expect(button(page, "Take it again")).to_be_visible()
    [attempt] = attempts(quizzes, "picks")[before:]
    assert choices(attempt) == [["a1-0"], ["a2-1"], ["a3-2"], ["a4-3"]]
    assert attempt.answers[0].milliseconds == sent[0]["milliseconds"] >= 700


async def test_an_attempt_can_finish_after_its_quiz_is_withdrawn_and_can_still_be_erased(page, quizzes):
    connection = quizzes.connect("quiz")
    publish_sample(connection, "withdrawn", formats=("pick-one",))
    await page.goto("/q/withdrawn")
    await tap(page, "I agree")
    await at_question(page, 1)
    connection.stub(QuizzesServiceStub).UnpublishQuiz(pb.UnpublishQuizRequest(quiz="withdrawn"))
    await page.reload()
    await tap(page, "a1-0", "Take it again")
    await expect(page.get_by_role("heading", name="This quiz is not open.")).to_be_visible()
    await tap(page, "Back to my result")
    await expect(button(page, "My answers")).to_be_visible()


async def test_markup_in_any_of_a_quizs_words_stays_text(page, quizzes):
    content = sample_content(quizzes.connect("quiz"), formats=("pick-one", "text"), traits=[MARKUP], validated=[MARKUP])
    content.title = content.consent = content.traits[0].description = MARKUP
    pictures, item = content.forms[0].questions
    pictures.prompt = pictures.options[4].alt = pictures.options[4].credit = MARKUP
    item.text = item.prompt = item.options[0].text = MARKUP
    publish(quizzes, "markup", content)

    async def shown_as_text(times):
        await expect(page.get_by_text(MARKUP)).to_have_count(times)
        await expect(page.locator("img[src=x]")).to_have_count(0)

    await page.goto("/q/markup")
    await shown_as_text(2)
    await tap(page, "I agree")
    await at_question(page, 1)
    await tap(page, "Picture credits")
    await shown_as_text(2)
    await tap(page, "Close", MARKUP)
    await shown_as_text(3)
    await tap(page, MARKUP)
    await expect(page.locator(".trait")).to_be_visible()
    await shown_as_text(2)


async def test_a_headline_names_traits_that_are_not_the_big_five_as_their_researcher_did(page, quizzes):
    traits = ["o", "emotional_stability"]
    content = sample_content(quizzes.connect("quiz"), formats=("pick-one",), traits=traits, validated=traits)
    for trait, intercept in zip(content.forms[0].scorer.traits, (7.5, 6), strict=True):
        trait.intercept = intercept
    publish(quizzes, "others", content)
    await page.goto("/q/others")
    await tap(page, "I agree", "a1-0")
    await expect(page.get_by_role("heading", level=1)).to_have_text("High on O and high on emotional stability")


async def test_the_home_page_hands_its_token_to_the_faces_page_alone(page):
    await page.goto("/#token=abc_123")
    await expect(page.get_by_role("link", name="Faces")).to_have_js_property("hash", "#token=abc_123")
    await expect(page.locator("a[href*='abc_123']")).to_have_count(1)


async def test_the_api_docs_work_with_nothing_from_another_host(page):
    await page.goto("/docs")
    await expect(page.get_by_text("Records consent and starts an attempt")).to_be_attached()
    assert await serious_violations(page) == []
