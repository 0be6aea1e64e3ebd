"""The quiz for everyone: on a small phone, a slow connection, a screen reader, and in other languages."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.samples import SHAPES, at_question, button, publish, tap
from tests.quiz.samples import sample_content

pytestmark = pytest.mark.asyncio(loop_scope="session")

_TILES = """all => all.map((image) => ({
  width: image.width, height: image.height, natural: image.naturalWidth, fit: getComputedStyle(image).objectFit,
}))"""


async def is_sound(page):
    assert await serious_violations(page) == []
    assert await page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize("scheme", ["light", "dark"])
async def test_every_page_passes_axe_and_fits_320_pixels(page, quizzes, scheme):
    content = sample_content(quizzes.connect("quiz"))
    figures = {"r": 0.3, "r_low": 0.2, "r_high": 0.4, "rmse": 0.9, "rmse_high": 1, "baseline_rmse": 1}
    content.report.forms.add(form="A").traits.add(trait="openness", validated=True, **figures)
    content.report.details.add(trait="openness", taps=figures)
    publish(quizzes, "reported", content, listed=True)
    await page.emulate_media(color_scheme=scheme)
    for path in ("/", "/q/reported/about", "/q/nothing", "/nothing"):
        await page.goto(path)
        await is_sound(page)


@pytest.mark.parametrize("scheme", ["light", "dark"])
async def test_every_screen_of_a_scored_quiz_passes_axe_and_fits_320_pixels(page, scheme):
    await page.emulate_media(color_scheme=scheme)
    await page.goto("/q/picks")
    for taps, shown in [
        ((), "I agree"),
        (("I agree", "a1-0", "Back"), "a1-0"),
        (("Picture credits",), "Close"),
        (("Close", "a1-0", "a2-0", "a3-0", "a4-0"), "Share your result"),
        (("Share your result",), "Close"),
        (("Close", "My answers"), "Download my answers"),
    ]:
        await tap(page, *taps)
        await expect(button(page, shown)).to_be_visible()
        await is_sound(page)


async def test_axe_finds_a_fault_inside_the_component(page):
    await page.goto("/q/picks")
    await button(page, "I agree").evaluate("(button) => button.replaceChildren()")
    assert [fault.split(":")[0] for fault in await serious_violations(page)] == ["button-name"]


async def test_arabic_runs_right_to_left_in_every_format_and_leaves_items_as_published(page):
    fetched = []
    page.on("request", lambda request: "/words/" in request.url and fetched.append(request.url[-7:]))
    await page.goto("/q/mixed")
    await page.get_by_role("link", name="العربية").tap()
    await expect(page.get_by_text("ترجمة نموذج")).to_be_visible()
    await is_sound(page)
    await tap(page, "أوافق", "a1-0")
    first, second = [await page.locator(".option").nth(index).bounding_box() for index in (0, 1)]
    assert first["x"] > second["x"]
    await page.route("**/answers/*", lambda route: route.abort())
    await is_sound(page)
    await tap(page, "التالي", "a2-0")
    await expect(page.get_by_role("heading")).to_have_text("Like tests.")
    await expect(page.get_by_role("status")).to_contain_text("لا يوجد اتصال")
    await is_sound(page)
    await page.unroute("**/answers/*")
    await tap(page, "Level 2")
    await expect(page.get_by_role("note")).to_contain_text("لا توجد درجة")
    await is_sound(page)
    assert fetched == ["ar.json"]


async def test_a_chinese_browser_gets_a_result_with_no_english_left(page):
    await page.set_extra_http_headers({"Accept-Language": "zh-CN,en;q=0.5"})
    await page.goto("/q/picks")
    await tap(page, "我同意", "a1-0", "a2-4", "a3-0", "a4-4")
    await expect(page.locator(".trait")).to_have_count(5)
    await expect(page.locator(".result")).not_to_contain_text(re.compile("[a-z]"))


async def test_the_first_screen_needs_under_30_kb_of_script_and_style(page):
    # The questions' own code is fetched while the consent is read. Holding it back shows that it is not needed.
    await page.route(re.compile(r"/(player\.js|question\.css)$"), lambda route: route.abort())
    await page.goto("/q/picks")
    await expect(button(page, "I agree")).to_be_visible()
    await page.wait_for_load_state("networkidle")
    files = await page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.toJSON())")
    code = {each["name"]: each for each in files[::-1] if each["name"].endswith((".js", ".css"))}
    sent = sum(each["transferSize"] for each in files if each["name"] in code)
    unpacked = sum(each["decodedBodySize"] for each in code.values())
    print(f"first screen: {sent} bytes sent, {unpacked} unpacked")
    assert 10_000 < sent < unpacked < 30_000


async def test_pictures_are_whole_in_equal_tiles_of_their_own_shape_with_no_scrolling(page):
    await page.goto("/q/shapes")
    await tap(page, "I agree")
    for number, (aspects, shape) in enumerate(zip(SHAPES, [1.5, 0.75, 1, 4 / 3], strict=True), 1):
        await at_question(page, number)
        images = page.locator(".option img")
        await images.evaluate_all("all => Promise.all(all.map((image) => image.decode()))")
        tiles = await images.evaluate_all(_TILES)
        [(width, height, fit)] = {(tile["width"], tile["height"], tile["fit"]) for tile in tiles}
        assert (len(tiles), fit, width / height) == (len(aspects), "contain", pytest.approx(shape, rel=0.02))
        assert min(width, height) >= (68 if len(tiles) > 9 else 90)
        assert await page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [320, 568]
        # The screen has two device pixels to one of CSS, and the sizes double.
        assert 0.9 * 2 * width <= max(tile["natural"] for tile in tiles) <= 2 * 2 * width
        await tap(page, f"a{number}-0")
    await expect(page.get_by_role("note")).to_contain_text("only collects answers")


async def test_on_a_slow_connection_the_next_question_appears_with_its_pictures(page):
    await page.goto("/q/shapes")
    await expect(button(page, "I agree")).to_be_visible()
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Network.enable")
    slow = {"offline": False, "latency": 400, "downloadThroughput": 200_000, "uploadThroughput": 90_000}
    await devtools.send("Network.emulateNetworkConditions", slow)
    # Answers, and looks at the next question before anything more can arrive.
    answer = """(quiz) => {
      quiz.shadowRoot.querySelector(".option").click();
      const images = [...quiz.shadowRoot.querySelectorAll(".option img")];
      return images.map((image) => image.complete && image.naturalWidth > 0);
    }"""
    await tap(page, "I agree")
    await at_question(page, 1)
    for aspects in SHAPES[1:]:
        await page.locator(".option img").evaluate_all("all => Promise.all(all.map((image) => image.decode()))")
        await page.wait_for_timeout(1500)
        assert await page.locator("pictrait-quiz").evaluate(answer) == [True] * len(aspects)
