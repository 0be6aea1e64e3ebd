"""One browser and one server for all the tests. What uses the browser runs on the session's event loop."""

import shutil

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.browser.samples import publish_pictures
from tests.quiz.samples import publish_sample
from tests.server import running

PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def quizzes(tmp_path_factory):
    with running(tmp_path_factory.mktemp("browser"), "quiz", "gateway") as server:
        connection = server.connect("quiz")
        publish_sample(connection, "picks", formats=("pick-one",) * 4, evidence="simulated", listed=True)
        publish_pictures(server)
        yield server


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("install chromium to run the browser tests")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="session")
async def page(quizzes, browser):
    """A small phone. A script error, a breach of the page's policy or a request to another host fails the test."""
    context = await browser.new_context(base_url=quizzes.url, **PHONE)
    page = await context.new_page()
    faults, own = [], ("http://127.0.0.1:", "blob:", "data:")
    context.on("weberror", lambda error: faults.append(error.error.message))
    context.on("console", lambda line: _is_breach(line.text) and faults.append(line.text))
    context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    await context.close()
    assert faults == []


def _is_breach(line):
    # A refused frame is the policy at work, and has a test of its own.
    return "Content Security Policy" in line and "frame-ancestors" not in line
