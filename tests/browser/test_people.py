"""A browser is not a person: who reaches which attempt, by id and by tab."""

import json
from urllib.parse import quote

import pytest
from playwright.async_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.samples import at_question, attempts, button, choices, publish, set_fieldwork, tap
from tests.quiz.samples import UNFILLED_IDS, publish_sample, sample_content
from tests.server import eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")

DONE = "https://panel.example/done"


def publish_short(quizzes, name, length=1, **fieldwork):
    publish_sample(quizzes.connect("quiz"), name, formats=("pick-one",) * length)
    set_fieldwork(quizzes, name, **fieldwork)


async def new_tab(page, path):
    tab = await page.context.new_page()
    await tab.goto(path)
    return tab


async def type_id(page, participant, label="I agree"):
    await page.locator("section:not([inert])").get_by_label("Your participant id").fill(participant)
    await tap(page, label)


async def sees_result(page):
    await expect(page.locator(".trait")).to_have_count(5)


async def is_a_stranger(page):
    await expect(button(page, "I agree")).to_be_visible()
    await expect(button(page, "My answers")).to_have_count(0)


async def test_a_typed_id_reaches_only_its_own_attempt(page, quizzes):
    publish_short(quizzes, "typed", participant_ids="required", redirect_urls=[DONE + "?id={participant_id}"], quota=2)
    await page.goto("/q/typed")
    await type_id(page, "alice")
    await tap(page, "a1-0", "Take it again")
    await is_a_stranger(page)
    await tap(page, "Back to my result", "Take it again")
    await type_id(page, "bob")
    await tap(page, "a1-1")
    await sees_result(page)

    # The quota is now full, and Alice can still get to her completion link.
    tab = await new_tab(page, "/q/typed")
    await type_id(tab, "ALICE", "Resume")
    await expect(tab.get_by_role("link", name="Finish the study")).to_have_attribute("href", f"{DONE}?id=alice")

    await tap(page, "My answers")
    async with page.expect_download() as download:
        await tap(page, "Download my answers")
    copies = json.loads((await (await download.value).path()).read_text())["attempts"]
    assert [copy["participant_id"] for copy in copies] == ["bob"]
    await tap(page, "Erase my answers", "Yes, erase")
    await is_a_stranger(page)
    assert [attempt.participant_id for attempt in attempts(quizzes, "typed")] == ["alice"]


async def test_an_id_in_the_link_keeps_people_apart_even_while_ids_are_off(page, quizzes):
    publish_short(quizzes, "unnamed", redirect_urls=[DONE])
    await page.goto("/q/unnamed?PROLIFIC_PID=alice")
    await tap(page, "I agree", "a1-0")
    await sees_result(page)
    for link in ("/q/unnamed", "/q/unnamed?PROLIFIC_PID=bob"):
        await page.goto(link)
        await is_a_stranger(page)
    await sees_result(await new_tab(page, "/q/unnamed?PROLIFIC_PID=alice"))
    assert [attempt.participant_id for attempt in attempts(quizzes, "unnamed")] == [""]


async def test_a_new_tab_offers_to_resume_and_one_tab_at_a_time_holds_the_attempt(page, quizzes):
    publish_short(quizzes, "tabs", length=3)
    await page.goto("/q/tabs")
    await tap(page, "I agree", "a1-0")
    eventually(lambda: choices(attempts(quizzes, "tabs")[0]))
    await page.wait_for_function("() => JSON.parse(Object.values(localStorage)[0]).unsent.length === 0")
    tab = await new_tab(page, "/q/tabs")
    await expect(button(tab, "Start afresh")).to_be_visible()
    assert await serious_violations(tab) == []
    await tap(tab, "Resume", "Back", "a1-3")
    await expect(page.get_by_role("heading")).to_have_text("This quiz is open in another tab.")
    await tap(page, "Continue here", "Back")
    await expect(button(page, "a1-3")).to_have_attribute("aria-pressed", "true")
    await expect(button(tab, "Continue here")).to_be_visible()


async def test_starting_afresh_forgets_earlier_attempts_but_still_delivers_their_answers(page, quizzes):
    publish_short(quizzes, "afresh")
    await page.route("**/answers/*", lambda route: route.abort())
    await page.goto("/q/afresh")
    await tap(page, "I agree", "a1-2")
    await page.close()
    tab = await new_tab(page, "/q/afresh")
    async with tab.expect_response("**/answers/a1"):
        await tap(tab, "Start afresh")
    await is_a_stranger(tab)
    await is_a_stranger(await new_tab(page, "/q/afresh"))
    assert choices(attempts(quizzes, "afresh")[0]) == [["a1-2"]]


async def test_a_result_outlives_its_tab_only_on_request(page, quizzes):
    publish_short(quizzes, "kept")
    await page.goto("/q/kept")
    await tap(page, "I agree", "a1-0")
    await sees_result(page)
    await page.reload()
    await sees_result(page)
    await is_a_stranger(await new_tab(page, "/q/kept"))
    await page.get_by_label("Keep my result").check()
    tab = await new_tab(page, "/q/kept")
    await tap(tab, "Resume")
    await sees_result(tab)


async def test_a_link_with_an_unfilled_placeholder_asks_for_the_id(page, quizzes):
    publish_short(quizzes, "unfilled", participant_ids="optional")
    for placeholder in UNFILLED_IDS:
        await page.goto(f"/q/unfilled?PROLIFIC_PID={quote(placeholder)}")
        await expect(page.get_by_label("Your participant id")).to_be_visible()
    await type_id(page, "[ID]")
    await expect(page.get_by_role("alert")).to_contain_text("placeholder")
    await type_id(page, "p1")
    await at_question(page, 1)
    assert [attempt.participant_id for attempt in attempts(quizzes, "unfilled")] == ["p1"]


async def test_a_link_survives_a_visit_to_the_about_page_and_its_parameters_are_passed_on(page, quizzes):
    content = sample_content(quizzes.connect("quiz"), formats=("pick-one",), forms="AB")
    content.report.forms.add(form="A")
    publish(quizzes, "linked", content, listed=True)
    onward = DONE + "?id={participant_id}&study={STUDY_ID}"
    set_fieldwork(quizzes, "linked", participant_ids="required", link_parameters=["STUDY_ID"], redirect_urls=[onward])
    await page.goto("/q/linked?PROLIFIC_PID=p1&STUDY_ID=s%261&lang=es&form=B")
    await page.get_by_role("link", name="How well it works").tap()
    await page.get_by_role("link", name="Take the quiz").first.tap()
    await tap(page, "Acepto", "b1-0")
    await expect(page.locator(".finish a")).to_have_attribute("href", f"{DONE}?id=p1&study=s%261")
