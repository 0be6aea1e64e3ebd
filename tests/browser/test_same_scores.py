"""A result in which two traits are one score."""

import pytest
from playwright.async_api import expect

from tests.browser.samples import at_question, publish, settled, tap
from tests.quiz.samples import sample_content

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_traits_that_are_one_score_share_a_heading(page, quizzes):
    traits = ("zest", "grit", "mood")
    content = sample_content(quizzes.connect("quiz"), formats=("pick-one",), traits=traits, validated=traits)
    content.report.discriminant.same_scores.add(traits=["mood", "zest"])
    publish(quizzes, "alike", content)
    await page.goto("/q/alike")
    await tap(page, "I agree")
    await at_question(page, 1)
    await settled(page)
    await tap(page, "a1-4")
    await expect(page.locator(".trait h2")).to_have_text(["Grit", "Mood and Zest"])
    await expect(page.locator(".trait").last).to_contain_text("cannot tell these apart")
