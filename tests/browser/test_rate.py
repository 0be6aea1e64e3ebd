"""Cards to rate, and the result that they lead to."""

import pytest
from playwright.async_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.samples import at_question, attempts, button, choices, publish, set_fieldwork, settled, tap
from tests.quiz.samples import publish_sample, sample_content, sample_deck

pytestmark = pytest.mark.asyncio(loop_scope="session")

SMALL_PHONE = {"width": 360, "height": 600}


async def is_all_in_view(page):
    for each in await page.locator(".option, .figure img, h1").all():
        await expect(each).to_be_in_viewport(ratio=0.99)
    assert await page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [360, 600]


@pytest.mark.parametrize(("answers", "words"), [(2, "Level {}"), (7, "Level {}"), (11, "{}"), (11, "Moderately so {}")])
async def test_every_answer_is_in_view_and_in_order_on_a_small_phone(page, quizzes, answers, words):
    content = sample_content(quizzes.connect("quiz"), formats=("rate",), options=answers)
    [card] = content.forms[0].questions
    card.text, card.prompt = "I have a caption that is long enough to need a second line.", "Is this like you?"
    labels = [words.format(level) for level in range(answers)]
    for option, label in zip(card.options, labels, strict=True):
        option.text = label
    publish(quizzes, "levels", content)
    await page.set_viewport_size(SMALL_PHONE)
    await page.goto("/q/levels")
    await tap(page, "I agree")
    await expect(page.locator(".option span")).to_have_text(labels)
    await is_all_in_view(page)
    assert (await page.locator(".figure").bounding_box())["height"] > 120
    assert await serious_violations(page) == []


async def test_the_next_card_and_its_picture_are_there_with_the_network_down(page, quizzes):
    publish(quizzes, "ahead", sample_deck(quizzes.connect("quiz")))
    await page.goto("/q/ahead")
    async with page.expect_response("**/attempts") as started:
        await tap(page, "I agree")
    attempt = await (await started.value).json()
    following = attempt["next_questions"][attempt["question"]["options"][5]["id"]]
    await settled(page)
    loaded = "(url) => performance.getEntriesByType('resource').some((entry) => entry.name.endsWith(url))"
    while not await page.evaluate(loaded, following["picture"]["image_url"]):
        await page.wait_for_timeout(50)
    await page.context.set_offline(True)
    await tap(page, "Level 6")
    await expect(page.get_by_role("heading")).to_have_text(following["text"])
    await expect(page.get_by_role("heading")).to_be_focused()
    await tap(page, "Level 1")
    await page.context.set_offline(False)
    await at_question(page, 3)
    assert choices(attempts(quizzes, "ahead")[0]) == [[f"{attempt['question']['id']}-5"], [f"{following['id']}-0"]]


async def test_a_double_tap_answers_one_card_and_keys_answer_the_rest(page, quizzes):
    publish(quizzes, "keyed", sample_deck(quizzes.connect("quiz"), length=3))
    await page.clock.install(time=0)
    await page.goto("/q/keyed")
    await tap(page, "I agree")
    await expect(button(page, "Level 2")).to_be_enabled()
    await settled(page)
    box = await button(page, "Level 2").bounding_box()
    await page.clock.pause_at(3600)
    for _ in range(2):
        await page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        await at_question(page, 2)
        await expect(button(page, "Level 2")).to_be_enabled()
    await page.clock.resume()
    for number, keys in ((2, ["6"]), (3, ["ArrowRight", "ArrowRight", "ArrowRight", "Enter"])):
        await at_question(page, number)
        await expect(button(page, "Level 2")).to_be_enabled()
        await settled(page)
        for key in keys:
            await page.keyboard.press(key)
    await expect(page.locator(".trait")).to_have_count(5)
    assert [chosen[-1] for [chosen] in choices(attempts(quizzes, "keyed")[0])] == ["1", "5", "2"]


async def test_a_participant_retakes_a_quiz_that_allows_it_and_is_led_back_to_the_app(page, quizzes):
    publish_sample(quizzes.connect("quiz"), "retaken", formats=("rate",))
    settings = {"participant_ids": "required", "redirect_urls": ["myapp://done?id={attempt_id}"]}
    set_fieldwork(quizzes, "retaken", retakes=True, allowed_origins=["myapp://"], **settings)
    reply = await page.goto("/q/retaken?PROLIFIC_PID=ada")
    assert reply.headers["content-security-policy"].endswith("frame-ancestors myapp:")
    await tap(page, "I agree", "Level 1", "Take it again", "I agree", "Level 5")
    await expect(page.locator(".trait")).to_have_count(5)
    await page.reload()
    first, second = attempts(quizzes, "retaken")
    assert (first.take_number, second.take_number, choices(second)) == (1, 2, [["a1-4"]])
    link = page.get_by_role("link", name="Back to the app")
    await expect(link).to_have_attribute("href", f"myapp://done?id={second.id}")
