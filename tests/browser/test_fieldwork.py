"""A quiz in the field: panels, quotas, previews and other sites."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.async_api import expect

from pictrait.api.quiz.v1 import fieldwork_pb2, quizzes_pb2
from pictrait.api.quiz.v1.fieldwork_pb2_grpc import FieldworkServiceStub
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from tests.browser.accessibility import serious_violations
from tests.browser.samples import adaptive_content, attempts, button, publish, set_fieldwork, tap
from tests.quiz.samples import publish_sample, sample_content

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture(scope="module")
def other():
    """Another site. Every path shows its `body`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            head = (
                '<!doctype html><html lang="en"><title>Lab</title><meta name="viewport" content="width=device-width">'
            )
            self.wfile.write((head + site.body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.url, site.body = f"http://127.0.0.1:{site.server_port}", ""
        Thread(target=site.serve_forever).start()
        yield site
        site.shutdown()


def embedded(server, attributes, inside=""):
    script = f'<script type="module" src="{server.url}/static/quiz/pictrait-quiz.js"></script>'
    return f"{script}<pictrait-quiz {attributes}>{inside}</pictrait-quiz>"


async def test_an_allowed_site_embeds_themes_and_rewords_the_quiz_and_hears_once_of_its_end(page, quizzes, other):
    publish_sample(quizzes.connect("quiz"), "embedded", formats=("pick-one",) * 2)
    set_fieldwork(quizzes, "embedded", allowed_origins=[other.url])
    words = f'<script type="application/json">{json.dumps({"I agree, start": "Go"})}</script>'
    other.body = embedded(quizzes, 'quiz="embedded"', words) + (
        "<style>pictrait-quiz { --pictrait-ink: rgb(0, 0, 90) } ::part(button) { border-radius: 3px }</style>"
        "<script>heard = []; addEventListener('pictrait-complete', (event) => heard.push(event.detail))</script>"
    )
    await page.goto(other.url)
    await expect(button(page, "Go")).to_have_css("background-color", "rgb(0, 0, 90)")
    await expect(button(page, "Go")).to_have_css("border-radius", "3px")
    assert await serious_violations(page) == []
    entries = await page.evaluate("history.length")
    await tap(page, "Go", "a1-1")
    await page.evaluate("document.activeElement.blur()")
    await page.keyboard.press("1")
    await tap(page, "a2-2", "Share your result")
    await expect(page.get_by_role("dialog").get_by_role("img")).to_have_js_property("naturalWidth", 1080)
    [heard] = await page.evaluate("heard")
    assert (heard["attempt"], len(heard["result"]["traits"])) == (attempts(quizzes, "embedded")[0].id, 5)
    assert await page.evaluate("history.length") == entries

    await page.reload()
    await tap(page, "My answers", "Erase my answers")
    await button(page, "Yes, erase").press("Enter")
    await expect(button(page, "Go")).to_be_visible()
    assert (await page.evaluate("heard"), len(attempts(quizzes, "embedded"))) == ([], 0)


async def test_a_site_can_neither_embed_nor_frame_a_quiz_until_it_is_allowed(page, quizzes, other):
    publish_sample(quizzes.connect("quiz"), "framed", formats=("pick-one",))
    other.body = embedded(quizzes, 'quiz="framed"')
    await page.goto(other.url)
    await expect(page.get_by_role("heading")).to_have_text("This quiz may not be shown on this site.")
    assert await serious_violations(page) == []
    other.body = f'<iframe src="{quizzes.url}/q/framed" height="500"></iframe>'
    other.body += "<script>onmessage = (event) => document.title = event.data.type</script>"
    await page.goto(other.url)
    assert page.frames[1].url.startswith("chrome-error:")

    set_fieldwork(quizzes, "framed", allowed_origins=[other.url])
    await page.reload()
    await tap(page.frames[1], "I agree", "a1-0")
    await expect(page).to_have_title("pictrait-complete")


@pytest.mark.parametrize("lang", ["", "x"])
async def test_a_reworded_quiz_reaches_its_result_on_a_page_with_no_proper_language(page, quizzes, other, lang):
    traits = ["o"]
    content = sample_content(quizzes.connect("quiz"), formats=("like-any",), traits=traits, validated=traits)
    content.forms[0].scorer.traits[0].intercept = 7.5
    publish(quizzes, "reworded", content)
    set_fieldwork(quizzes, "reworded", allowed_origins=[other.url])
    words = f'<script type="application/json">{json.dumps({"Next": "Onward"})}</script>'
    other.body = embedded(quizzes, f'quiz="reworded" lang="{lang}"', words)
    await page.goto(other.url)
    await tap(page, "I agree", "a1-0", "Onward")
    await expect(page.get_by_role("heading", level=1)).to_have_text("High on O")


async def test_the_way_out_is_always_in_view_and_a_participant_is_not_led_away_from_it(page, quizzes, other):
    publish_sample(quizzes.connect("quiz"), "paid", formats=("pick-one",))
    set_fieldwork(quizzes, "paid", redirect_urls=[f"{other.url}/done"])
    await page.goto("/q/paid")
    await tap(page, "I agree", "a1-0")
    link = page.get_by_role("link", name="Finish the study")
    await expect(link).to_be_in_viewport(ratio=1)
    await page.locator(".ratings").get_by_text("6").tap()
    await expect(link).to_be_in_viewport(ratio=1)
    await expect(button(page, "Take it again")).to_have_count(0)
    assert await serious_violations(page) == []


async def test_panel_members_on_one_browser_each_get_one_attempt_and_are_sent_back(page, quizzes, other):
    publish_sample(quizzes.connect("quiz"), "panel", formats=("pick-one",), scored=False)
    back = f"{other.url}/done?id={{participant_id}}"
    set_fieldwork(quizzes, "panel", participant_ids="required", redirect_urls=[back], quota=2)
    other.body = ""

    async def take(participant):
        await page.goto(f"/q/panel?PROLIFIC_PID={participant}")
        await expect(button(page, "I agree")).to_be_visible()
        await expect(button(page, "My answers")).to_have_count(0)
        await tap(page, "I agree", "a1-0")
        await expect(page).to_have_url(f"{other.url}/done?id={participant}")

    await take("first")
    await page.goto("/q/panel?PROLIFIC_PID=FIRST")
    await expect(page.get_by_role("link", name="Finish the study")).to_be_visible()
    await page.evaluate("localStorage.clear()")
    await page.goto("/q/panel")
    await page.get_by_label("Your participant id").fill("first")
    await tap(page, "I agree")
    await expect(page.get_by_role("alert")).to_contain_text("already")
    assert await serious_violations(page) == []
    await take("second")
    assert [attempt.participant_id for attempt in attempts(quizzes, "panel")] == ["first", "second"]

    set_fieldwork(quizzes, "panel", closed_message="We have enough people.")
    await page.goto("/q/panel?PROLIFIC_PID=third")
    await expect(page.get_by_text("We have enough people.")).to_be_visible()
    await expect(button(page, "I agree")).to_have_count(0)
    assert await serious_violations(page) == []


async def test_a_respondent_chooses_the_group_to_be_compared_with(page, quizzes):
    content = adaptive_content(quizzes)
    scorer = content.forms[0].scorer
    scorer.adaptive.length, scorer.norms_by = 1, "country"
    for trait in scorer.traits:
        trait.group_norms.add(group="Peru", norms=trait.calibration.norms)
    publish(quizzes, "grouped", content)
    await page.goto("/q/grouped")
    await page.get_by_label("Compare me with").select_option("Peru")
    assert await serious_violations(page) == []
    await tap(page, "I agree")
    await button(page, "None of these").click()
    await expect(page.get_by_text("You are compared with: Peru.")).to_be_visible()


async def test_a_preview_shows_an_unpublished_version_and_leaves_nothing_behind(page, quizzes):
    connection = quizzes.connect("quiz")
    content = sample_content(connection, formats=("pick-one",), forms="B")
    connection.stub(QuizzesServiceStub).CreateVersion(quizzes_pb2.CreateVersionRequest(quiz="draft", content=content))
    preview = connection.stub(FieldworkServiceStub).StartPreview(fieldwork_pb2.StartPreviewRequest(quiz="draft"))
    await page.goto("/q/picks")
    element = f'<pictrait-quiz quiz="draft" preview="{preview.id}" token="{preview.token}"></pictrait-quiz>'
    await page.locator("main").evaluate("(main, html) => (main.innerHTML = html)", element)
    await expect(page.get_by_role("note")).to_contain_text("Preview")
    await expect(page.locator(".option img").first).to_have_js_property("naturalWidth", 64)
    await tap(page, "b1-0")
    await expect(page.locator(".trait")).to_have_count(5)
    assert (await page.evaluate("localStorage.length"), len(attempts(quizzes, "draft"))) == (0, 0)


async def test_a_quiz_that_closes_while_its_consent_is_read_says_so_in_the_respondents_language(page, quizzes):
    publish_sample(quizzes.connect("quiz"), "closing", formats=("pick-one",))
    await page.goto("/q/closing?lang=es")
    await expect(button(page, "Acepto")).to_be_visible()
    set_fieldwork(quizzes, "closing", closed=True)
    await tap(page, "Acepto")
    await expect(page.get_by_role("alert")).to_contain_text("Este test")
