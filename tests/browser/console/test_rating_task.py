"""A researcher makes a rating task, and a rater takes it."""

import pytest
from playwright.async_api import expect

from tests.browser.console.researcher import JOB_MILLISECONDS, press, sees, sign_in
from tests.faces.service import simulated_files
from tests.server import running

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture(scope="module")
def quizzes(tmp_path_factory):
    with running(tmp_path_factory.mktemp("rating"), "quiz", "gateway", "trainer", "faces") as server:
        yield server


def as_uploads(files):
    return [{"name": name, "mimeType": "image/png", "buffer": data} for name, data in files]


async def test_a_task_is_made_and_rated_and_its_last_page_shows_no_face(page, quizzes, api):
    photos, _ = simulated_files()
    await sign_in(page, quizzes.admin_key, "/console/faces")
    form = page.locator("section", has_text="Collect ratings of your faces")
    await form.get_by_label("Choose files").set_input_files(as_uploads(list(photos.items())[-10:]))
    await form.get_by_label("Task name").fill("trust")
    await form.get_by_label("Adjectives to rate").fill("trustworthy")
    await form.get_by_label("Everyone pictured agreed").check()
    await form.get_by_label("None of these attributes").check()
    await press(page, "Make the task")
    await sees(page, "How many more raters you need shows once", JOB_MILLISECONDS)
    api.post("quizzes/trust:publish").raise_for_status()

    statuses = []
    page.on("response", lambda response: "/pictures/" in response.url and statuses.append(response.status))
    await page.goto("/q/trust")
    await page.get_by_role("button", name="start").click()
    for turn in range(10):
        await expect(page.get_by_text("How trustworthy does this person look?")).to_be_visible()
        await expect(page.get_by_alt_text("A face")).to_have_js_property("naturalWidth", 210)
        await page.wait_for_timeout(700)  # A new screen ignores taps for half a second.
        await page.get_by_role("button", name=str(turn % 7 + 1), exact=True).click()
    await expect(page.get_by_text("Thank you for taking part")).to_be_visible()
    await expect(page.get_by_alt_text("A face")).to_have_count(0)
    assert statuses == [200] * 10

    await page.goto("/console/quizzes/trust")
    await sees(page, "10 of 10")
    async with page.expect_download() as saving:
        await page.get_by_role("link", name="Download the ratings").click()
    assert len((await (await saving.value).path()).read_text().splitlines()) == 11


async def test_training_starts_only_once_a_person_has_confirmed_the_attributes(page, quizzes, api):
    photos, table = simulated_files()
    await sign_in(page, quizzes.admin_key, "/console/faces")
    form = page.locator("section", has_text="Train a model on your own ratings")
    await form.get_by_label("Choose files").set_input_files(as_uploads(photos.items()))
    await form.get_by_label("Model name").fill("mine")
    ratings = {"name": "ratings.csv", "mimeType": "text/csv", "buffer": table.replace(b"gloomy", b"raza")}
    await form.get_by_label("Ratings", exact=True).set_input_files(ratings)
    dialog = page.get_by_role("dialog")
    await press(page, "Train")
    await expect(dialog.get_by_role("listitem")).to_have_text(["bright", "raza"])
    await press(page, "Cancel")
    assert api.get("faces/jobs").json()["jobs"] == []
    await press(page, "Train")
    await dialog.get_by_label("None of these attributes").check()
    async with page.expect_response("**/mine:train") as training:
        await press(page, "Confirm and train")
    job = await (await training.value).json()
    api.post(f"jobs/{job['id']}:cancel").raise_for_status()
