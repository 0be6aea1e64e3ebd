"""A quiz's pages tell the truth, and a tab that was left open undoes nothing."""

import pytest
from playwright.async_api import expect

from tests.browser.console.researcher import figure, follow, press, sees, sign_in
from tests.quiz.respondent import Respondent
from tests.quiz.samples import publish_sample

pytestmark = pytest.mark.asyncio(loop_scope="session")


def configure(api, quiz, **settings):
    return api.patch(f"quizzes/{quiz}/fieldwork", json={"fieldwork": settings}).raise_for_status().json()


async def test_an_older_tab_reopens_no_quiz_and_drops_no_setting(page, quizzes, api):
    publish_sample(quizzes.connect("quiz"), "stale")
    await sign_in(page, quizzes.admin_key, "/console/quizzes/stale/fieldwork")
    await page.get_by_label("What to tell latecomers").fill("Full.")
    elsewhere = configure(api, "stale", closed=True, quota=40, close_time="2099-01-02T03:04:05Z")
    await press(page, "Save the settings")
    await sees(page, "Saved.")
    assert api.get("quizzes/stale/fieldwork").json() == elsewhere | {"closed_message": "Full."}
    await expect(page.get_by_label("Closed now")).to_be_checked()
    await expect(page.locator(".quiz-state")).to_have_text("Closed")

    configure(api, "stale", quota=60)
    await page.get_by_label("Close after").fill("")
    await press(page, "Save the settings")
    await sees(page, "quota was changed since you read it")

    await follow(page, "Share")
    await page.get_by_label("Sites that may embed it").fill("https://mine.example")
    configure(api, "stale", allowed_origins=["https://theirs.example"])
    await press(page, "Save the sites")
    await sees(page, "allowed_origins was changed since you read it")

    await follow(page, "Publish")
    await sees(page, "published, but closed")
    api.post("quizzes/stale:unpublish").raise_for_status()
    await press(page, "Save the listing")
    await sees(page, "it is not published now")
    assert api.get("quizzes/stale/versions").json()["live_version"] == 0


async def test_she_corrects_the_consent_then_opens_and_erases_one_persons_attempt(page, quizzes, api):
    publish_sample(quizzes.connect("quiz"), "worded", formats=("like-any", "pick-one", "text"))
    configure(api, "worded", participant_ids="required", quota=2)
    Respondent(quizzes, "worded", participant_id="alice").finish(1, 2, 3)
    publish_sample(quizzes.connect("quiz"), "worded")
    first_text = api.get("quizzes/worded").json()["consent"]
    await sign_in(page, quizzes.admin_key, "/console/quizzes/worded/wording")
    await expect(page.get_by_label("Consent text")).to_have_value(first_text)
    await page.get_by_label("Consent text").fill("Kept for <b>ten</b> years.")
    await press(page, "Save the words")
    await sees(page, "Earlier words")
    assert api.get("quizzes/worded").json()["consent"] == "Kept for <b>ten</b> years."

    await follow(page, "Results")
    await expect(figure(page, "Finished")).to_have_text("1")
    Respondent(quizzes, "worded", participant_id="bob").finish(0, 0, 0)
    await expect(page.locator(".quiz-state")).to_have_text("Closed: the quota is full")
    await page.get_by_text("Attempts, one by one").click()
    await page.get_by_label("Participant id").fill("ALICE")
    await press(page, "Find")
    await sees(page, "Participant alice")
    opened = page.get_by_role("dialog")
    await expect(opened.locator("blockquote p")).to_have_text(first_text)
    await expect(opened.get_by_role("listitem").last).to_contain_text("Level 4")
    await expect(opened.get_by_role("img", name="a2-2.jpg")).to_be_visible()
    await press(page, "Erase this attempt")
    await page.get_by_role("dialog", name="Erase the attempt of alice?").get_by_role("button", name="Erase").click()
    await expect(figure(page, "Finished")).to_have_text("1")
    assert [each["participant_id"] for each in api.get("quizzes/worded/attempts").json()["attempts"]] == ["bob"]


async def test_signing_out_ends_the_session_for_anyone_who_copied_it(page, quizzes, api):
    await sign_in(page, quizzes.admin_key, "/console/keys")
    await sees(page, "Signed in here")
    (cookie,) = await page.context.cookies()
    half = await page.evaluate("localStorage['pictrait.console.session']")
    copied = {"Cookie": f"{cookie['name']}={cookie['value']}", "X-Console-Session": half}
    assert api.get(f"{quizzes.url}/console/v1/keys", headers=copied).status_code == 200
    await press(page, "Sign out")
    await expect(page.get_by_label("API key")).to_be_visible()
    assert api.get(f"{quizzes.url}/console/v1/keys", headers=copied).status_code == 401
