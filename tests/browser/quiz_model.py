"""A model of the quiz page, and a seeded random walk that compares it with the screen and the export."""

import csv
import io
import random
from dataclasses import dataclass, field

from playwright.async_api import expect

from pictrait.api.quiz.v1.quizzes_pb2 import ExportAttemptsRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from tests.browser.samples import adaptive_content, at_question, button, publish
from tests.quiz.samples import sample_content, sample_deck

OPTIONS = 3
# Each option's id, such as a1-0, or its words, such as Level 1.
_MARKED = """all => all.map((option) =>
  option.querySelector("img")?.alt.split(", ")[1] ?? option.lastChild.textContent)"""


@dataclass
class Model:
    """What a respondent may expect. An answer is the set of its options' numbers.

    adaptive: how many of the first questions are chosen by the answers.
    draft: the position and the ticks of a like-any question on which Next has yet to be pressed.
    """

    formats: tuple[str, ...]
    adaptive: int
    answers: list[set[int]] = field(default_factory=list)
    draft: tuple[int, set[int]] | None = None
    position: int = 0

    @property
    def frontier(self):
        return self.draft[0] if self.draft else len(self.answers)

    @property
    def marked(self):
        if self.position < self.frontier:
            return self.answers[self.position]
        return self.draft[1] if self.draft else set()

    @property
    def is_finished(self):
        return len(self.answers) == len(self.formats)

    def would_discard(self, choice):
        return self.position < self.adaptive and self.position + 1 < self.frontier and choice != self.marked

    def tick(self, choice):
        if self.adaptive <= self.position < self.frontier:
            self.answers[self.position] = choice
        else:
            self.draft = self.position, choice

    def submit(self, choice):
        at = self.position
        if at == self.frontier or (at < self.adaptive and choice != self.marked):
            self.draft = None
        if at < self.adaptive and self.answers[at : at + 1] != [choice]:
            del self.answers[at:]
        self.answers[at : at + 1] = [choice]
        self.position += 1


class Walk:
    """Taps, goes back, reloads and cuts the network at random, to the end of a quiz of its own."""

    def __init__(self, page, server, kind, seed):
        self.page, self.server, self.quiz = page, server, f"walk-{kind}-{seed}"
        self.random = random.Random(seed)
        self.network = "up"
        self.log = []
        if kind == "fixed":
            self.model = Model(("like-any", "pick-one", "text", "like-any", "rate"), adaptive=0)
            content = sample_content(server.connect("quiz"), formats=self.model.formats, options=OPTIONS)
        elif kind == "cards":
            self.model = Model(("rate",) * 5 + ("text",) * 2, adaptive=5)
            content = sample_deck(server.connect("quiz"), length=5, answers=OPTIONS)
        else:
            self.model = Model(("like-any",) * 3 + ("text",) * 2, adaptive=3)
            content = adaptive_content(server)
        if self.model.adaptive:
            for name in ("t1", "t2"):
                item = content.forms[0].follow_up.add(id=name, format="text", text=name)
                for number in range(OPTIONS):
                    item.options.add(id=f"{name}-{number}", text=f"Level {number + 1}")
        publish(server, self.quiz, content)

    async def run(self, steps):
        """After `steps` random steps, it only goes forward."""
        await self.page.clock.install()
        await self.page.route("**/v1/**", self._carry)
        await self.page.goto(f"/q/{self.quiz}")
        await button(self.page, "I agree").tap()
        actions = {self._tap: 5, self._next: 3, self._back: 4, self._reload: 1, self._change_network: 3}
        while not self.model.is_finished:
            await self._check_screen()
            if len(self.log) < steps:
                [action] = self.random.choices(list(actions), actions.values())
            else:
                action = self._next if self._is_like_any else self._tap
            self.log.append(action.__name__)
            await action()
            if self.network == "up":
                await self._check_export()
        await expect(self.page.locator(".trait")).to_have_count(5)
        await self._check_export()

    @property
    def _is_like_any(self):
        return self.model.formats[self.model.position] == "like-any"

    async def _carry(self, route):
        if self.network == "up":
            return await route.continue_()
        if self.network == "losing replies":
            await route.fetch()
        return await route.abort()

    async def _tap(self):
        number = self.random.randrange(OPTIONS)
        choice = self.model.marked ^ {number} if self._is_like_any else {number}
        option = self.page.locator(f".option:has(img[alt$='-{number}']), .option:has-text('Level {number + 1}')")
        await option.tap()
        if self.model.would_discard(choice):
            await self._skip_pauses()
            await button(self.page, "Yes, change it").tap()
        if self._is_like_any:
            self.model.tick(choice)
        else:
            await self._submitted(choice)

    async def _next(self):
        if self._is_like_any:
            await self.page.locator(".question > .button").tap()
            await self._submitted(self.model.marked)
        elif self.model.position < self.model.frontier:
            await button(self.page, "Next").tap()
            self.model.position += 1

    async def _submitted(self, choice):
        self.model.submit(choice)
        if self.network != "up" and await self.page.locator(".question[inert]").count():
            # The page is waiting for the server. Nothing done meanwhile may change an answer.
            await self.page.go_back()
            await self._skip_pauses()
            await self.page.keyboard.press("1")
            await self._reconnect()

    async def _back(self):
        if self.model.position == 0:
            return
        if self.random.random() < 0.5 and await self.page.evaluate("history.state?.depth"):
            await self.page.go_back()
        else:
            await button(self.page, "Back").tap()
        self.model.position -= 1

    async def _reload(self):
        await self.page.reload()
        if self.network != "up":
            await expect(self.page.get_by_role("status")).to_contain_text("cannot be reached")
            await self._reconnect()
        self.model.position = self.model.frontier

    async def _change_network(self):
        if self.network == "up":
            self.network = self.random.choice(["down", "losing replies"])
        else:
            await self._reconnect()

    async def _reconnect(self):
        self.network = "up"
        await self._skip_pauses()

    async def _skip_pauses(self):
        """Those between retries, and the one in which a new screen takes no answer."""
        await self.page.clock.fast_forward(6000)

    async def _check_screen(self):
        await at_question(self.page, self.model.position + 1)
        await expect(self.page.locator(".question[inert]")).to_have_count(0)
        await self.page.clock.fast_forward(500)
        labels = await self.page.locator(".option[aria-pressed=true]").evaluate_all(_MARKED)
        marked = {int(label[-1]) - label.startswith("Level") for label in labels}
        assert marked == self.model.marked, self.log

    async def _check_export(self):
        for _ in range(400):
            if self._exported() == self.model.answers:
                break
            await self.page.wait_for_timeout(50)
        assert self._exported() == self.model.answers, self.log

    def _exported(self):
        stub = self.server.connect("quiz").stub(QuizzesServiceStub)
        parts = stub.ExportAttempts(ExportAttemptsRequest(quiz=self.quiz, layout="long"))
        turns = {}
        for row in csv.DictReader(io.StringIO(b"".join(part.chunk for part in parts).decode("utf-8-sig"))):
            chosen = turns.setdefault(int(row["turn"]), set())
            if row["chosen"] == "1":
                chosen.add(int(row["value"]) - 1)
        return [turns[turn] for turn in sorted(turns)]
