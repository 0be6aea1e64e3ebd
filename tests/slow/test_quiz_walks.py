"""The quiz page against its model, on more seeds than `make test` can afford."""

import pytest

from tests.browser.conftest import browser, page, quizzes  # noqa: F401
from tests.browser.quiz_model import Walk

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("kind", ["fixed", "adaptive", "cards"])
@pytest.mark.parametrize("seed", range(2, 10))
async def test_screen_and_export_agree(page, quizzes, kind, seed):  # noqa: F811
    await Walk(page, quizzes, kind, seed).run(steps=60)
