"""The console's other pages, on a small phone."""

import asyncio
import shutil

import pytest
from playwright.async_api import expect

from tests.browser.console.researcher import JOB_MILLISECONDS, figure, follow, press, save_photos, sees, sign_in
from tests.browser.console.respondents import answer_as_crowd
from tests.gateway.calls import bearer
from tests.quiz.samples import publish_sample

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x onerror=alert(1)>"


def table(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


async def curate_in_bulk(page, api):
    """The study has one excluded picture, and five others in set-0. It ends as it began."""

    def excluded():
        return api.get("studies/zipped").json()["excluded_images"]

    await page.get_by_label("Search").fill("SET-0")
    await press(page, "Tick all 5")
    await sees(page, "5 pictures ticked")
    await press(page, "Exclude them")
    await expect(page.locator(".gallery .excluded")).to_have_count(5)
    assert excluded() == 6

    await page.get_by_role("button", name="Enlarge").first.click()
    await page.keyboard.press("ArrowRight")
    await expect(page.get_by_role("dialog")).to_contain_text("02.jpg")
    await page.get_by_role("dialog").get_by_role("button", name="Include").click()
    await expect(page.locator(".gallery .excluded")).to_have_count(4)
    await sees(page, "Previous")
    await press(page, "Close")

    await page.get_by_label("Excluded or not").select_option("Only excluded")
    await press(page, "Tick all 4")
    await press(page, "Include them")
    await expect(page.locator(".gallery .excluded")).to_have_count(0)
    assert excluded() == 1
    await page.get_by_label("Excluded or not").select_option("Both")
    await expect(page.locator(".gallery li")).to_have_count(5)


async def test_a_study_takes_a_zip_captions_own_questions_and_tables_and_markup_stays_text(
    page, quizzes, api, tmp_path
):
    folder = save_photos(tmp_path / "photos", 1, 6)
    next(folder.glob("*/00.jpg")).rename(folder / f"{MARKUP}.jpg")
    api.post("studies", json={"study": "zipped"})
    await sign_in(page, quizzes.admin_key, "/console/studies/zipped/gallery")
    await sees(page, "Photos come first")
    await follow(page, "Add photos")
    await page.get_by_label("Choose files").set_input_files(shutil.make_archive(folder, "zip", folder))
    await press(page, "Upload photos")
    await expect(page.get_by_text("Added 6 photos.")).to_be_visible(timeout=JOB_MILLISECONDS)
    await follow(page, "Review the pictures")

    tile = page.locator(".gallery li", has_text=MARKUP)
    await tile.get_by_role("button", name="Describe").click()
    await page.get_by_label("Alt text").fill(MARKUP)
    await page.get_by_label("Credit").fill("=<b>me</b>")
    await sees(page, "For people who cannot see")
    await press(page, "Save")
    await tile.get_by_role("button", name="Exclude").click()
    await tile.get_by_text("Live versions still show it").wait_for()
    await expect(tile).to_contain_text("Include")
    await expect(tile).to_contain_text(f"{MARKUP} · =<b>me</b>")
    await expect(tile.locator("img, b")).to_have_count(1)
    (stored,) = (one for one in api.get("studies/zipped/pictures").json()["pictures"] if one["excluded"])
    assert (stored["alt"], stored["credit"]) == (MARKUP, "=<b>me</b>")

    await curate_in_bulk(page, api)

    for name in ("01.jpg", "05.jpg"):
        await page.locator(".gallery li", has_text=name).get_by_role("checkbox").check()
    await sees(page, "2 pictures ticked")
    await press(page, "Make a question")
    await page.get_by_label("What to ask").fill(MARKUP)
    await press(page, "Keep the question")
    await expect(page.locator(".composed li")).to_contain_text(MARKUP)
    await follow(page, "Invite people")

    await follow(page, "Import tables")
    await page.get_by_label("People", exact=True).set_input_files(
        table("people.csv", f"person,{MARKUP}\na,1\nb,2\nc,4\n")
    )
    await page.get_by_label("Preferences").set_input_files(table("likes.csv", "person,image\na,01\nb,02\nc,03\n"))
    await page.get_by_label(f"Role of {MARKUP}").wait_for()
    await sees(page, "Bring people")
    await press(page, "Import")
    await sees(page, "Imported people", JOB_MILLISECONDS)
    await expect(page.get_by_role("rowheader")).to_have_text(MARKUP)
    (question,) = api.get("studies/zipped/questions").json()["questions"]
    assert (question["prompt"], len(question["pictures"])) == (MARKUP, 2)
    await page.get_by_role("link", name="Jobs").click()
    await sees(page, "Import study")


async def test_a_quiz_is_rolled_back_fielded_exported_and_imported(page, quizzes, api):
    for _ in range(2):
        publish_sample(quizzes.connect("quiz"), "twice")
    await sign_in(page, quizzes.admin_key, "/console/quizzes/twice/publish")
    await press(page, "Roll back")
    await page.get_by_role("dialog").get_by_role("button", name="Roll back").click()
    await sees(page, "Version 1 is live")
    async with page.expect_download() as download:
        await follow(page, "Export")

    await follow(page, "Fieldwork")
    await page.get_by_label("Participant ids").select_option("required")
    await page.get_by_label("Close after").fill("40")
    await page.get_by_label("Close at").fill("2099-01-02T03:04")
    await press(page, "Save the settings")
    await sees(page, "Saved.")
    assert api.get("quizzes/twice/fieldwork").json().items() >= {"quota": 40, "unfinished_days": 30}.items()

    api.post("quizzes/twice/attempts", json={"consent": True, "participant_id": f"p{MARKUP}"}).raise_for_status()
    await follow(page, "Results")
    await page.get_by_text("Attempts, one by one").click()
    await sees(page, MARKUP)
    await press(page, "Erase")
    await page.get_by_role("dialog").get_by_role("button", name="Erase").click()
    await expect(figure(page, "Started")).to_have_text("0")

    await page.get_by_role("link", name="Quizzes").click()
    await sees(page, "Import a version")
    await press(page, "Import a version")
    await page.get_by_label("Exported file").set_input_files(await (await download.value).path())
    await page.get_by_label("Quiz name").fill("copy")
    await press(page, "Import")
    await expect(page.get_by_role("heading", level=1)).to_have_text("copy")


async def test_drop_off_is_added_up_over_the_forms(page, quizzes, api):
    publish_sample(quizzes.connect("quiz"), "left", forms="AB")
    for form, answers in (("A", 1), ("B", 1), ("B", 2), ("A", 3)):
        attempt = api.post("quizzes/left/attempts", json={"consent": True, "form": form}).json()
        for question in (attempt["question"], *attempt["upcoming"])[:answers]:
            path, body = f"attempts/{attempt['id']}/answers/{question['id']}", {"options": [f"{question['id']}-0"]}
            api.put(path, json=body, headers=bearer(attempt["token"])).raise_for_status()
    await sign_in(page, quizzes.admin_key, "/console/quizzes/left/results")
    await page.get_by_text("Drop-off and choices").click()
    await sees(page, "Drop-off over all forms")
    cells = page.get_by_role("table", name="Drop-off").locator("tbody :is(th, td)")
    await expect(cells).to_have_text(["Question 2", "4", "2 (50%)", "Question 3", "2", "1 (50%)"])


async def test_an_evaluation_is_launched_and_analyzed_into_a_new_version(page, quizzes, api):
    publish_sample(quizzes.connect("quiz"), "judged", formats=("like-any",) * 5)
    await sign_in(page, quizzes.admin_key, "/console/quizzes/judged/evaluation")
    await page.get_by_label("Questionnaire").first.select_option("tipi")
    await page.get_by_text("More options").click()
    for end, value in ((": lowest", "1"), (": highest", "5")):
        for box in await page.get_by_label(end).all():
            await box.fill(value)
    await press(page, "Launch and get the link")
    link = await page.get_by_label("Evaluation link").input_value(timeout=JOB_MILLISECONDS)
    await asyncio.to_thread(answer_as_crowd, api, link.rpartition("/")[2], 32, 5)
    await page.get_by_label("Use answers flagged as careless").check()
    await press(page, "Analyze the answers")
    await sees(page, "Everyone: 32 people", JOB_MILLISECONDS)
    await sees(page, "This quiz has not been shown to measure anything")
    await press(page, "Delete the evaluation")
    await sees(page, "Also erase its 32 attempts")
    await press(page, "Cancel")
    await follow(page, "See version 2")
    await sees(page, "The full report")
    api.delete("quizzes/judged-evaluation-1", params={"force": True}).raise_for_status()
    await follow(page, "Evaluation")
    await sees(page, "Evaluate version 2")
    await expect(page.get_by_label("Evaluation link")).to_have_count(0)


async def test_a_viewer_only_looks_and_a_revoked_key_is_signed_out(page, quizzes, api):
    await page.goto("/console/keys")
    await page.get_by_label("API key").fill("wrong")
    await press(page, "Sign in")
    await expect(page.get_by_role("alert")).to_be_visible()
    await sees(page, "Sign in")
    await sign_in(page, quizzes.admin_key, "/console/keys")
    await page.get_by_label("Who or what").fill(MARKUP)
    await page.get_by_label("Role").select_option("viewer")
    await press(page, "Make the key")
    await sees(page, "Copy this key now")
    key = await page.get_by_label("Key for").input_value()
    await press(page, "Sign out")
    await expect(page.get_by_label("API key")).to_be_visible()

    await sign_in(page, key, "/console/keys")
    await sees(page, "Your key cannot open this page")
    await follow(page, "See the studies")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Studies")
    await expect(page.locator("main form, a[href='/console/keys']")).to_have_count(0)
    assert key not in await page.evaluate("JSON.stringify([document.cookie, localStorage, sessionStorage, location])")

    (made,) = (one for one in api.get("keys").json()["keys"] if one["label"] == MARKUP)
    api.delete(f"keys/{made['id']}")
    await page.get_by_role("link", name="Jobs").click()
    await expect(page.get_by_label("API key")).to_be_visible()


async def test_face_models_say_that_their_service_is_away_and_then_show_the_starter(page, quizzes):
    await sign_in(page, quizzes.admin_key, "/console/faces")
    await sees(page, "This page did not load")
    quizzes.start("faces")
    await follow(page, "Try again")
    await sees(page, "Train a model on your own ratings")
    await page.get_by_label("Model name").fill("starter")
    await page.get_by_label("Ratings").set_input_files(table("ratings.csv", "image,happy\n"))
    await press(page, "Train")
    await sees(page, "There is already a face model")
    await follow(page, "starter")
    await sees(page, "Trustworthy")
    await expect(page.get_by_role("button", name="Delete model")).to_have_count(0)
