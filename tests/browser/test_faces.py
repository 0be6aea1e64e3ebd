from contextlib import closing
from dataclasses import replace

import pytest
from playwright.async_api import expect

from pictrait.faces.model import starter_model
from pictrait.faces.storage.models import ModelStore
from pictrait.runtime.blobs import open_blobs
from pictrait.runtime.database.connecting import Database
from tests.browser.accessibility import serious_violations
from tests.browser.console.researcher import sign_in
from tests.faces.photos import BLANK, as_file, pair, portrait_pixels
from tests.faces.service import visitor_token

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture(scope="module")
def server(quizzes):
    quizzes.start("faces")
    yield quizzes
    quizzes.kill("faces")


async def send(page, data):
    await page.locator("#file").set_input_files({"name": "me.png", "mimeType": "image/png", "buffer": data})


async def test_a_photo_gets_its_profile_and_each_face_attribute_and_map_can_be_chosen(server, page):
    await page.goto(f"/faces#token={visitor_token(server)}")
    await expect(page.get_by_role("note")).to_contain_text("nothing about the person")
    assert "token" not in page.url
    await page.evaluate("localStorage['pictrait.console.session'] = '00'")  # as after a session has ended
    await page.reload()
    await send(page, as_file(pair()))
    rows, picture = page.locator("#profile label"), page.locator("#map")
    await expect(rows).to_have_count(16, timeout=300_000)
    await expect(rows.first).to_contain_text(" to ")
    await expect(rows.filter(has_text="gender")).to_contain_text("feminine")
    await expect(page.locator("#regions li")).to_have_count(7)
    await expect(page.locator("#photo .frame")).to_have_count(2)
    await expect(page.get_by_label("Model", exact=True)).to_be_hidden()
    await expect(page.locator("#terms")).to_contain_text("not for commercial use")
    assert await serious_violations(page) == []
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    seen = {await picture.get_attribute("src")}
    for choice in ("happy", "The paper's maps", "Positive", "Negative", "Raw colors"):
        before = await picture.get_attribute("src")
        await page.locator("label, summary", has_text=choice).click()
        await expect(picture).not_to_have_attribute("src", before)
        seen.add(await picture.get_attribute("src"))
    await page.get_by_text("Face 2", exact=True).click()
    await expect(page.get_by_role("status")).to_have_text("Showing face 2 of 2.")
    await expect(picture).to_have_attribute("alt", "The paper's map for happy: negative features")
    assert len(seen | {await picture.get_attribute("src")}) == 7


async def test_an_attribute_that_was_not_learned_is_marked_and_has_no_percentile(server, page):
    starter = starter_model()
    attributes = [
        replace(each, rmse=each.baseline_rmse, agreement=0.1) if each.name == "trustworthy" else each
        for each in starter.attributes
    ]
    with closing(Database(server.settings, "faces")) as database:
        ModelStore(database, open_blobs(server.settings)).add(
            "weak", "job", replace(starter, attributes=attributes), []
        )
    await page.goto(f"/faces?model=weak#token={visitor_token(server)}")
    await send(page, as_file(portrait_pixels()))
    await expect(page.locator("#profile label", has_text="percentile")).to_have_count(15, timeout=300_000)
    await expect(page.locator("#profile label", has_text="trustworthy")).to_contain_text("not learned")
    await expect(page.locator("#caution")).to_contain_text("Do not rely")
    await expect(page.locator("#explains")).to_contain_text("agreement is weak")


async def test_the_console_tries_a_photo_that_the_browser_cannot_read_with_its_session_and_the_chosen_model(
    server, page
):
    with closing(Database(server.settings, "faces")) as database:
        for job in ("first", "second"):
            ModelStore(database, open_blobs(server.settings)).add("mine", job, starter_model(), [])
    await sign_in(page, server.admin_key, "/console/faces/mine")
    await page.get_by_role("link", name="Try a photo", exact=True).click()
    await expect(page.get_by_label("Model", exact=True)).to_have_value("model=mine")
    await send(page, as_file(portrait_pixels(), "TIFF"))
    await expect(page.locator("#origin")).to_contain_text("mine, version 2", timeout=300_000)
    await expect(page.locator("#photo img")).to_have_js_property("naturalWidth", 256)
    await expect(page.locator("#profile label", has_text="gender")).to_contain_text("rated high")
    await page.get_by_label("Model", exact=True).select_option(label="mine, version 1")
    await expect(page.locator("#origin")).to_contain_text("mine, version 1", timeout=300_000)
    assert page.url.endswith("/faces?model=mine&version=1")


async def test_a_wrong_key_is_asked_for_again_and_the_photo_is_not_lost(server, page):
    await page.goto("/faces")
    assert await serious_violations(page) == []
    await page.get_by_label("Paste an API key").fill("wrong")
    await page.keyboard.press("Enter")
    await send(page, as_file(portrait_pixels()))
    await expect(page.get_by_role("alert")).to_contain_text("unknown, revoked or expired")
    await page.get_by_label("Paste an API key").fill(server.admin_key)
    await page.keyboard.press("Enter")
    await expect(page.locator("#profile label")).to_have_count(16, timeout=300_000)
    assert await page.evaluate("sessionStorage.length + localStorage.length") == 0


@pytest.mark.parametrize(
    ("data", "words"), [(as_file(BLANK), "No face was found"), (b"text", "The photo: ")], ids=["blank", "text"]
)
async def test_a_photo_that_gives_no_scores_says_why(server, page, data, words):
    await page.goto(f"/faces#token={visitor_token(server)}")
    await send(page, data)
    await expect(page.get_by_role("alert")).to_contain_text(words)
    await expect(page.locator("#result")).to_be_hidden()
    assert await serious_violations(page) == []
