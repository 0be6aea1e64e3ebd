"""From the console's first screen to a live Big Five quiz."""

import pytest

from tests.browser.console.researcher import press, sees, sign_in

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_first_screen_leads_to_a_published_deck(page, quizzes, api):
    await sign_in(page, quizzes.admin_key, "/console")
    await sees(page, "Start from the Big Five deck")
    await page.get_by_label("Name of the deck").fill("from-the-deck")
    await press(page, "Use the deck")
    await page.wait_for_url("**/quizzes/from-the-deck/publish*", timeout=120_000)
    await press(page, "Publish")
    await page.wait_for_url("**/share")
    assert api.get("quizzes/from-the-deck").json()["adaptive"]
