"""A respondent's main journey in Debian's Firefox, driven over WebDriver BiDi."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.browser.samples import at_question, attempts, button, choices, set_fieldwork, settled
from tests.quiz.samples import publish_sample
from tests.server import running

# Firefox has no command to emulate these.
_NOT_EMULATED = dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")


async def click(page, *names):
    for name in names:
        await settled(page)
        await button(page, name).click()


async def test_a_participant_answers_corrects_reloads_rates_shares_and_erases(tmp_path):
    firefox = shutil.which("firefox-esr")
    if not firefox:
        pytest.skip("install firefox-esr to run this test")
    with running(tmp_path, "quiz", "gateway") as server:
        publish_sample(server.connect("quiz"), "journey", formats=("like-any", "pick-one", "text", "pick-one"))
        onward = "https://panel.example/done?id="
        set_fieldwork(server, "journey", participant_ids="required", redirect_urls=[onward + "{participant_id}"])
        async with async_playwright() as playwright:
            browser = await playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
            page = await browser.new_page(viewport={"width": 360, "height": 600}, **_NOT_EMULATED)
            faults = []
            page.on("pageerror", lambda error: faults.append(error.message))
            await page.goto(f"{server.url}/q/journey?PROLIFIC_PID=p1")
            await click(page, "I agree", "a1-0", "a1-2", "Next", "a2-1", "Back", "Back", "a1-0", "a1-4")
            await page.reload()
            await at_question(page, 3)
            await settled(page)
            await page.keyboard.press("2")
            await click(page, "a4-3")

            await expect(page.locator(".trait")).to_have_count(5)
            finish = page.get_by_role("link", name="Finish the study")
            await expect(finish).to_be_in_viewport()
            await expect(finish).to_have_attribute("href", onward + "p1")
            await click(page, "6")
            await expect(page.get_by_text("Thank you")).to_be_visible()
            [attempt] = attempts(server, "journey")
            assert (choices(attempt), attempt.fit_rating) == ([["a1-2", "a1-4"], ["a2-1"], ["a3-1"], ["a4-3"]], 6)

            await click(page, "Share your result")
            await expect(page.get_by_role("dialog").get_by_role("img")).to_have_js_property("naturalWidth", 1080)
            await click(page, "Close", "My answers", "Erase my answers", "Yes, erase")
            await expect(page.get_by_role("status")).to_have_text("Your answers are erased.")
            assert (len(attempts(server, "journey")), faults) == (0, [])
            await browser.close()
