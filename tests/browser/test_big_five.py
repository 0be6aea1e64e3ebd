"""The Big Five deck, as a stranger takes it on a phone."""

import pytest
from PIL import Image
from playwright.async_api import expect

from pictrait.api.quiz.v1.results_pb2 import ListResultsRequest
from pictrait.api.quiz.v1.results_pb2_grpc import ResultsServiceStub
from pictrait.runtime.files.transfer import upload
from pictrait.trainer.deck.content import deck_content
from tests.browser.accessibility import serious_violations
from tests.browser.samples import at_question, button, publish, tap
from tests.browser.test_rate import SMALL_PHONE, is_all_in_view

pytestmark = pytest.mark.asyncio(loop_scope="session")

_SOCIABLE = ("I make myself", "attract attention", "time with people", "going out", "social", "laugh", "express myself")
_SHY = ("being the center", "avoid company", "left alone", "crowded", "approach others")


def as_an_extravert(statement):
    if any(words in statement for words in _SOCIABLE):
        return "Very accurate"
    return "Very inaccurate" if any(words in statement for words in _SHY) else "Slightly accurate"


async def test_a_stranger_takes_the_deck_on_a_small_phone_and_shares_the_result(page, quizzes, tmp_path):
    async def is_sound_in_light_and_dark():
        for scheme in ("dark", "light"):
            await page.emulate_media(color_scheme=scheme)
            assert await serious_violations(page) == []
        assert await page.evaluate("document.documentElement.scrollWidth") == 360

    content, files = deck_content()
    upload(quizzes.connect("quiz"), [("card.webp", data) for data in files])
    publish(quizzes, "big-five", content)
    await page.set_viewport_size(SMALL_PHONE)
    await page.goto("/q/big-five")
    await expect(button(page, "I agree")).to_be_in_viewport(ratio=1)
    await expect(page.get_by_text("median age of 23")).to_be_visible()
    await tap(page, "I agree")
    for number in range(1, 21):
        await at_question(page, number)
        await expect(button(page, "Very accurate")).to_be_enabled()
        await is_all_in_view(page)
        if number == 1:
            await is_sound_in_light_and_dark()
        await tap(page, as_an_extravert(await page.get_by_role("heading").inner_text()))

    await expect(page.locator(".trait")).to_have_count(5)
    [stored] = quizzes.connect("quiz").stub(ResultsServiceStub).ListResults(ListResultsRequest(quiz="big-five")).results
    assert "outgoing" in stored.result.headline.lower()
    await expect(page.get_by_role("heading", level=1)).to_have_text(stored.result.headline)
    assert stored.result.headline_traits[0] == "extraversion"
    assert as_an_extravert(await page.locator(".hand img").first.get_attribute("title")) == "Very accurate"
    for words in ("Breaking the ice", "median age of 23", "SAPA Personality Inventory, 1 to 6"):
        await expect(page.get_by_text(words)).to_be_visible()
    await is_sound_in_light_and_dark()

    await tap(page, "Share your result")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Save picture").tap()
    await (await download.value).save_as(tmp_path / "card.jpg")
    with Image.open(tmp_path / "card.jpg") as card:
        assert card.width == 1080 < card.height < 1600
