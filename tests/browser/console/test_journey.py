"""From a folder of photos to a quiz in the field, in the browser alone. The respondents are simulated."""

import asyncio
import csv
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.async_api import expect

from tests.browser.console.researcher import JOB_MILLISECONDS, figure, follow, press, save_photos, sees, sign_in
from tests.browser.console.respondents import answer_as_crowd

pytestmark = pytest.mark.asyncio(loop_scope="session")

PEOPLE, STYLES, QUESTIONS = 50, 7, 3
SCALE = "text,scale,reversed\nI seek out company.,extraversion,no\nI keep to myself.,extraversion,yes\n"


@pytest.fixture
def other_site(tmp_path):
    """The origin of a second server, which serves `tmp_path`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


async def test_a_researcher_goes_from_photos_to_an_embedded_quiz_and_its_results(
    page, quizzes, api, other_site, tmp_path
):
    await sign_in(page, quizzes.admin_key)
    await sees(page, "Start a study")
    await page.get_by_label("Study name").fill("colors")
    await press(page, "Start the study")
    await upload_photos(page, save_photos(tmp_path / "photos", 6, STYLES))

    link = await launch_calibration(page)
    assert link == f"{quizzes.url}/q/colors-rehearsal"
    await expect(figure(page, "Finished")).to_have_text("0")
    await asyncio.to_thread(answer_as_crowd, api, link.rpartition("/")[2], PEOPLE, STYLES)
    await expect(figure(page, "Finished")).to_have_text(str(PEOPLE))
    await expect(figure(page, "Simulated, not counted")).to_have_text(str(PEOPLE), timeout=JOB_MILLISECONDS)
    await expect(figure(page, "Usable people")).to_have_text("0")
    await page.get_by_text("Drop-off and choices").click()
    await sees(page, "0 stopped here")

    await build_and_read_report(page)
    await follow(page, "Try the quiz")
    await sees(page, "Preview: these answers count nowhere.")
    await follow(page, "Go on to publish")
    await sees(page, "Publish version 1")
    await expect(page.locator("ul.notice")).to_contain_text("simulated")
    await press(page, "Publish anyway")

    await page.get_by_label("Sites that may embed it").fill(other_site)
    await press(page, "Save the sites")
    await sees(page, f"It may be embedded in: {other_site}")
    snippet = await page.get_by_label("Code to paste").input_value()
    (tmp_path / "index.html").write_text(f"<!doctype html><meta name=viewport content='width=device-width'>{snippet}")
    await take_embedded_quiz(page, other_site)

    await page.goto("/console/quizzes/colors/results")
    await expect(figure(page, "Finished")).to_have_text("1")
    await sees(page, "Wide CSV")
    async with page.expect_download() as download:
        await follow(page, "Wide CSV")
    (row,) = csv.DictReader((await (await download.value).path()).read_text("utf-8-sig").splitlines())
    assert row["evidence"] == "simulated"
    assert any("extraversion" in column and value for column, value in row.items())


async def upload_photos(page, folder):
    await page.get_by_label("Choose a folder").set_input_files(folder)
    await sees(page, "42 files chosen")
    await press(page, "Upload photos")
    await expect(page.get_by_role("progressbar")).to_be_visible()
    await sees(page, "Added 42 photos.", JOB_MILLISECONDS)
    await follow(page, "Review the pictures")
    await expect(page.locator(".gallery img")).to_have_count(42)
    await page.get_by_label("A question\N{RIGHT SINGLE QUOTATION MARK}s pictures share").select_option("folder")
    await expect(page.get_by_label("Show").locator("option[value^='folder:']")).to_have_count(6)


async def launch_calibration(page):
    await follow(page, "Invite people")
    await sees(page, "6 usable concepts")
    await page.get_by_role("combobox", name="Questionnaire").select_option("own")
    scale = {"name": "scale.csv", "mimeType": "text/csv", "buffer": SCALE.encode()}
    await page.get_by_label("Table of items").set_input_files(scale)
    await expect(page.get_by_text("2 questionnaire items")).to_be_visible()
    await page.get_by_text("Questions about the person").click()
    await page.get_by_label("Ask their gender").check()
    await expect(page.get_by_text("3 questionnaire items")).to_be_visible()
    await page.get_by_label("This is a rehearsal").check()
    await press(page, "Launch and get the link")
    await sees(page, "Waiting for the first person", JOB_MILLISECONDS)
    return await page.get_by_label("Calibration link").input_value()


async def build_and_read_report(page):
    await follow(page, "Build the quiz")
    await sees(page, "What happens")
    await page.get_by_label("Questions", exact=True).fill(str(QUESTIONS))
    await press(page, "Build the quiz")
    await sees(page, "In simulated people, this quiz predicts extraversion", JOB_MILLISECONDS)
    await expect(figure(page, "Evidence")).to_have_text("Simulated")
    await page.locator("iframe").scroll_into_view_if_needed()
    await expect(page.frame_locator("iframe").locator("body")).to_contain_text("extraversion", ignore_case=True)
    async with page.expect_download() as saving:
        await follow(page, "Save each person")
    assert b"extraversion_true" in (await (await saving.value).path()).read_bytes()


async def take_embedded_quiz(page, site):
    await page.goto(site)
    await press(page, "I agree, start")
    for number in range(1, QUESTIONS + 1):
        await expect(page.get_by_text(f"Question {number} of {QUESTIONS}").first).to_be_attached()
        await page.locator("[part~=option]").first.click()
        await page.keyboard.press("Enter")
    await expect(page.locator("[part~=trait]")).to_have_count(1)
