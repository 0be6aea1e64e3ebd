"""Launching a calibration a first and a second time."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.console.researcher import JOB_MILLISECONDS, follow, press, sees, sign_in
from tests.trainer.service.calls import CAT, ESPRESSO, add, finish

pytestmark = pytest.mark.asyncio(loop_scope="session")

SCALE = {"name": "grit.csv", "mimeType": "text/csv", "buffer": b"text,scale,reversed\nI finish things.,grit,no\n"}


async def test_a_launch_outlives_its_tab_and_is_replaced_only_on_purpose(page, quizzes, api):
    await asyncio.to_thread(add, api, "twice-launched", {"a.png": CAT, "b.png": ESPRESSO})
    api.post("studies/twice-launched/questions", json={"pictures": ["a", "b"], "prompt": "Which?"}).raise_for_status()
    launches = []
    page.on("request", lambda request: request.url.endswith("/calibrations") and launches.append(request))

    await sign_in(page, quizzes.admin_key, "/console/studies/twice-launched/invite")
    await page.get_by_role("combobox", name="Questionnaire").select_option("own")
    await page.get_by_label("Table of items").set_input_files(SCALE)
    await page.get_by_text("Questions about the person").click()
    await page.get_by_label("Ask their gender").check()
    await page.get_by_label("Others, one to a line").fill("pet | Cat or dog? | Cat | Dog")
    await page.get_by_text("Title, consent and link").click()
    await page.get_by_label("Consent text").fill("Our own words.")
    await page.get_by_label("Minutes for each person").fill("7")
    await page.keyboard.press("Enter")
    await sees(page, "3 questionnaire items", JOB_MILLISECONDS)
    assert launches == []

    async with page.expect_response("**/calibrations") as launched:
        await press(page, "Launch and get the link")
    job = await (await launched.value).json()
    await page.evaluate("sessionStorage.clear()")
    await page.goto("about:blank")
    await asyncio.to_thread(finish, api, api.get(f"jobs/{job['id']}"))
    assert api.get("quizzes/twice-launched-calibration").json()["consent"] == "Our own words."

    await page.goto("/console/studies/twice-launched/invite")
    await sees(page, "3 questionnaire items")
    await expect(page.get_by_label("Minutes for each person")).to_have_value("7")
    await expect(page.get_by_label("Consent text")).to_have_value("Our own words.")
    await press(page, "Launch and get the link")
    await sees(page, "Version 1 is running")
    assert len(launches) == 1
    await page.get_by_label("Change what people are asked").check()
    await press(page, "Replace it")
    await sees(page, "Send out this link", JOB_MILLISECONDS)
    first, second = api.get("studies/twice-launched").json()["calibrations"]
    assert (second["version"], second["design"]) == (2, first["design"])

    await follow(page, "Invite people")
    await page.get_by_label("This is a rehearsal").check()
    await press(page, "Launch and get the link")
    await sees(page, "Rehearse with this link", JOB_MILLISECONDS)
    await page.get_by_label("Showing").select_option("twice-launched-calibration")
    await expect(page.get_by_label("Calibration link")).to_have_value(f"{quizzes.url}/q/twice-launched-calibration")
