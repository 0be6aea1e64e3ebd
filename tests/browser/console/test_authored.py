"""From a table of keyed pictures, in the console, to a respondent's result."""

import pytest
from playwright.async_api import expect

from tests.browser.console.researcher import JOB_MILLISECONDS, follow, press, save_photos, sees, sign_in

pytestmark = pytest.mark.asyncio(loop_scope="session")

KEY = """image,question,caption,trait,direction
00.jpg,1,Out with a <b>crowd</b> until the small hours of the morning,extraversion,high
01.jpg,1,A quiet night in,extraversion,low
02.jpg,2,One more try,grit,high
03.jpg,2,On to something new,grit,low
"""


async def test_a_key_becomes_a_quiz_whose_result_shows_choices_and_no_score(page, quizzes, tmp_path):
    (tmp_path / "key.csv").write_text(KEY)
    await sign_in(page, quizzes.admin_key)
    await page.get_by_text("Choose the pictures and their key").click()
    await page.get_by_label("Choose files").set_input_files(list(save_photos(tmp_path, 1, 4).rglob("*.jpg")))
    await page.get_by_label("Key", exact=True).set_input_files(tmp_path / "key.csv")
    await page.get_by_label("Name of the quiz").fill("keyed")
    await press(page, "Make the quiz")
    await sees(page, "This quiz is untested", JOB_MILLISECONDS)
    await follow(page, "Invite people")
    await sees(page, "Everyone is asked the key's questions")
    await page.go_back()
    await follow(page, "Publish it")
    await press(page, "Publish anyway")
    await page.wait_for_url("**/share")

    await page.goto("/q/keyed")
    await press(page, "I agree, start")
    for caption in ("Out with a <b>crowd</b>", "On to something new"):
        option = page.get_by_role("button", name=caption)
        await expect(option).to_be_in_viewport(ratio=1)
        await option.click()
    await sees(page, "Outgoing and low on grit")
    result = page.locator(".result")
    await expect(result.get_by_role("note")).to_contain_text("untested")
    await expect(result.locator(".leaned figcaption")).to_contain_text(["Out with a <b>crowd</b>", "On to something"])
    await expect(result).not_to_contain_text("%")
    await expect(result.locator(".scale")).to_have_count(0)
    await press(page, "Share your result")
    await expect(page.get_by_role("link", name="Save picture")).to_be_visible()
