"""The paper's method: each tree of a trait's vGBDT becomes a question, and each of its leaves an option."""

from collections import Counter
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from pictrait.runtime.progress import Progress
from pictrait.scoring.additive import AdditiveScorer
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.forms import Form, Question
from pictrait.trainer.methods.preparation.shown_pictures import ShownPictures
from pictrait.trainer.methods.vgbdt.boosting import Booster, TreeShape
from pictrait.trainer.methods.vgbdt.candidates import candidates_in
from pictrait.trainer.methods.vgbdt.options import LeafOptions
from pictrait.trainer.methods.vgbdt.shares import concept_views

SHRINKAGE = 0.5
# A rare leaf has an extreme value, yet as an option it is chosen as readily as any other. So a leaf
# holds at least this part of an even share of the people.
MIN_PART_OF_EVEN_LEAF = 0.5

Weighted = tuple[Question, NDArray[np.float64]]


class BoostedMethod:
    """Designs forms as section 3.2 does: a model for each trait, and a question for each round of boosting."""

    def __init__(self, catalog: Catalog, seed: int) -> None:
        self._catalog = catalog
        self._seed = seed
        self._options = LeafOptions(catalog)
        self._views = concept_views(catalog)
        self._shape = TreeShape(catalog.options, SHRINKAGE, 1, MIN_PART_OF_EVEN_LEAF / catalog.options)

    def allows_two_forms(self) -> bool:
        return True

    def design(self, people: NDArray[np.bool_], n_forms: int, progress: Progress) -> list[Form]:
        catalog = self._catalog
        candidates = candidates_in(catalog, people)
        shown = ShownPictures(catalog, n_forms, catalog.questions)
        targets = np.where(people, catalog.study.traits.T, np.nan)
        boosters = [Booster(self._views, target, self._shape) for target in targets]
        rng = np.random.default_rng(self._seed)
        asked: list[list[Weighted]] = []
        # Traits take turns, so that they share the pool fairly.
        turns = list(range(len(boosters)))
        while turns and len(asked) < catalog.questions:
            progress(len(asked) / catalog.questions, "Choosing questions")
            trait = turns.pop(0)
            if question := self._next_question(trait, boosters[trait], candidates, shown, rng):
                asked.append(question)
                turns.append(trait)
        asked = [asked[index] for index in varied_order([forms[0][0] for forms in asked])]
        intercepts = np.array([booster.intercept for booster in boosters])
        return [self._form([question[form] for question in asked], intercepts) for form in range(n_forms)]

    def _next_question(
        self,
        trait: int,
        booster: Booster,
        candidates: NDArray[np.int64],
        shown: ShownPictures,
        rng: np.random.Generator,
    ) -> list[Weighted] | None:
        """The best tree whose options can be filled, as a question for each form."""
        for tree in chain.from_iterable(map(booster.best_trees, shown.open_concepts(candidates))):
            leaves = tree.leaves(self._views.features_of(tree.view))
            if forms := self._options.pick(tree.view, leaves, shown):
                booster.add(tree)
                pictures = self._catalog.concepts[tree.view].pictures
                # Options come in the order of their leaves, which would give away their weights.
                shuffled = [rng.permutation(options) for options in forms]
                return [(Question(tree.view, trait, pictures[at].tolist()), tree.values[leaves[at]]) for at in shuffled]
        return None

    def _form(self, asked: list[Weighted], intercepts: NDArray[np.float64]) -> Form:
        weights = np.zeros((len(asked), self._catalog.options, len(intercepts)))
        for block, (question, values) in zip(weights, asked, strict=True):
            block[:, question.trait] = values
        starts = tuple(range(0, len(asked) * self._catalog.options + 1, self._catalog.options))
        scorer = AdditiveScorer(intercepts, weights.reshape(-1, len(intercepts)), starts)
        return Form([question for question, _ in asked], scorer)


def varied_order(questions: list[Question]) -> list[int]:
    """An order in which neighbors differ in trait, and close ones in concept, as far as a greedy choice manages."""
    waiting, order = list(range(len(questions))), list[int]()
    traits, concepts = Counter(one.trait for one in questions), Counter(one.concept for one in questions)

    def cost(index: int) -> tuple[bool, list[bool], int]:
        question, recent = questions[index], [questions[earlier] for earlier in order[:-4:-1]]
        return (
            any(other.trait == question.trait for other in recent[:1]),
            [other.concept == question.concept for other in recent],
            # The commonest go first, or they would be left to bunch up at the end.
            -traits[question.trait] - concepts[question.concept],
        )

    while waiting:
        order.append(min(waiting, key=cost))
        waiting.remove(order[-1])
        traits[questions[order[-1]].trait] -= 1
        concepts[questions[order[-1]].concept] -= 1
    return order
