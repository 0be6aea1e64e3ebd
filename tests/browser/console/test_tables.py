"""Choosing a table's columns."""

from zipfile import ZipFile

import pytest
from playwright.async_api import expect

from tests.browser.console.researcher import JOB_MILLISECONDS, press, sees, sign_in
from tests.trainer.service.calls import CAT, ESPRESSO, add

pytestmark = pytest.mark.asyncio(loop_scope="session")

PEOPLE = "who,grit,shoe size,age,pets\na,1,40,31,1\nb,2,41,45,0\nc,4,small,28,1\nd,999,44,52,0\n"


def table(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


async def test_she_sets_each_columns_role_and_words(page, quizzes, api):
    add(api, "columns", {"cat.png": CAT, "cup.png": ESPRESSO})
    await sign_in(page, quizzes.admin_key, "/console/studies/columns/tables")
    people = page.get_by_label("People", exact=True)
    await people.set_input_files(table("wrong.csv", "person,calm\na,1\n"))
    await page.get_by_label("Role of calm").wait_for()
    await people.set_input_files(table("people.csv", PEOPLE))
    await sees(page, "Choose the column that holds")
    await expect(page.get_by_label("Role of calm")).to_have_count(0)
    await expect(page.get_by_label("Role of age")).to_have_value("covariate")
    await expect(page.get_by_role("row", name="grit")).to_contain_text("1 to 999")

    await page.get_by_role("row", name="grit").get_by_text("Description and poles").click()
    await page.get_by_label("Description of grit").fill("Sticking with things")
    await page.get_by_label("Low end of grit").fill("Flexible")
    await page.get_by_label("High end of grit").fill("Dogged")
    await page.get_by_label("Role of shoe size").select_option("ignored")
    await page.get_by_label("Role of pets").select_option("covariate")
    await page.get_by_label("Role of who").select_option("id")
    await expect(page.get_by_text("Choose the column that holds")).to_have_count(0)
    await page.get_by_label("Preferences").set_input_files(table("likes.csv", "who,image\na,cat\nb,cup\nd,cat\n"))
    await press(page, "Import")
    await sees(page, "999 is cut off", JOB_MILLISECONDS)

    await page.get_by_text("Missing answers and extreme values").click()
    await page.get_by_label("Codes for a missing answer").fill("999")
    await press(page, "Import")
    await sees(page, "Imported people", JOB_MILLISECONDS)
    study = api.get("studies/columns").json()
    (grit,) = study["traits"]
    assert (grit["name"], grit["greatest"], sorted(study["covariates"])) == ("grit", 4, ["age", "pets"])
    assert (grit["description"], grit["low_pole"], grit["high_pole"]) == ("Sticking with things", "Flexible", "Dogged")

    await page.reload()
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download the tables").click()
    with ZipFile(await (await download.value).path()) as tables:
        assert tables.read("favorites.csv").decode("utf-8-sig").split()[1:] == ["a,cat.png", "b,cup.png", "d,cat.png"]
