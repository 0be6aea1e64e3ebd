"""What the screen shows is what is stored."""

import pytest
from playwright.async_api import expect

from pictrait.trainer.collecting.questionnaire_questions import to_messages
from pictrait.trainer.studies.questionnaires.built_in import BUILT_IN
from tests.browser.quiz_model import Walk
from tests.browser.samples import at_question, attempts, button, choices, publish, settled, tap
from tests.quiz.samples import publish_sample, sample_content

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("kind", ["fixed", "adaptive", "cards"])
@pytest.mark.parametrize("seed", range(2))
async def test_screen_and_export_agree_through_taps_back_reloads_and_network_cuts(page, quizzes, kind, seed):
    await Walk(page, quizzes, kind, seed).run(steps=40)


async def test_the_last_answer_is_final_offline_as_it_is_online(page, quizzes):
    publish_sample(quizzes.connect("quiz"), "final", formats=("pick-one",) * 2)
    await page.route("**/answers/a2", lambda route: route.abort())
    await page.goto("/q/final")
    await tap(page, "I agree", "a1-0", "a2-0")
    await expect(page.get_by_role("status")).to_contain_text("No connection")
    await page.go_back()
    await at_question(page, 2)
    await expect(page.locator(".question")).to_have_attribute("inert", "")
    await page.unroute("**/answers/a2")
    await expect(page.locator(".mosaic img").last).to_have_attribute("alt", "A plain color, a2-0")
    assert choices(attempts(quizzes, "final")[0]) == [["a1-0"], ["a2-0"]]


@pytest.mark.parametrize("gesture", ["tap", "Enter"])
async def test_a_second_tap_or_enter_does_not_answer_a_question_unseen(page, quizzes, gesture):
    publish_sample(quizzes.connect("quiz"), "twice", formats=("like-any",) * 3)
    await page.clock.install(time=0)
    await page.goto("/q/twice")
    await tap(page, "I agree", "a1-0")
    box = await button(page, "Next").bounding_box()
    await page.clock.pause_at(3600)
    for _ in range(2):
        if gesture == "tap":
            await page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        else:
            await page.keyboard.press("Enter")
        await at_question(page, 2)
        await expect(button(page, "None of these")).to_be_enabled()
        await page.clock.run_for(250)
    await page.clock.resume()
    await tap(page, "a2-1", "Next", "None of these")
    await expect(page.locator(".trait")).to_have_count(5)
    assert choices(attempts(quizzes, "twice")[-1]) == [["a1-0"], ["a2-1"], []]


async def test_neither_a_held_enter_nor_a_second_one_confirms_erasing(page, quizzes):
    await page.goto("/q/picks")
    await tap(page, "I agree", "My answers")
    await button(page, "Erase my answers").focus()
    for _ in range(6):
        await page.keyboard.down("Enter")
    await page.keyboard.up("Enter")
    await settled(page)
    await expect(button(page, "Yes, erase")).to_be_visible()
    await page.keyboard.press("Enter")
    await expect(button(page, "Yes, erase")).to_have_count(0)
    await page.reload()
    await at_question(page, 1)


async def test_a_question_cannot_be_answered_until_all_its_pictures_have_come(page, quizzes):
    content = sample_content(quizzes.connect("quiz"), formats=("pick-one", "like-any"))
    publish(quizzes, "unloaded", content)
    missing = f"**/{content.forms[0].questions[1].options[3].renditions[0].sha256}.webp"
    await page.route(missing, lambda route: route.abort())
    await page.goto("/q/unloaded")
    await tap(page, "I agree", "a1-0")
    await expect(page.get_by_text("Waiting for the pictures")).to_be_visible()
    await settled(page)
    for key in ("1", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator(".option:enabled, .question > .button:enabled, [aria-pressed=true]")).to_have_count(0)
    await page.unroute(missing)
    await tap(page, "a2-3", "Next")
    await expect(page.locator(".trait")).to_have_count(5)
    assert choices(attempts(quizzes, "unloaded")[0]) == [["a1-0"], ["a2-3"]]


async def test_every_answer_of_a_questionnaire_is_above_the_fold(page, quizzes):
    content = sample_content(quizzes.connect("quiz"), formats=("pick-one",), evidence="simulated")
    key, items = to_messages(BUILT_IN["tipi"].instrument)
    content.questionnaires.append(key)
    content.forms[0].follow_up.extend(items)
    publish(quizzes, "tipi", content)
    await page.set_viewport_size({"width": 360, "height": 600})
    await page.goto("/q/tipi")
    await tap(page, "I agree", "a1-0")
    for number in range(2, 2 + len(items)):
        await at_question(page, number)
        await expect(page.locator(".option").last).to_be_in_viewport(ratio=1)
        assert await page.evaluate("scrollY") == 0
        await page.locator(".option").last.evaluate("(option) => option.click()")
