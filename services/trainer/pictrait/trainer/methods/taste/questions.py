"""Questions chosen greedily, each within a concept, for the largest drop in the traits' posterior variance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.forms import NO_CONCEPT, NO_TRAIT, Question
from pictrait.trainer.methods.preparation.shown_pictures import ShownPictures

_SHORTLIST = 48
_SAMPLED_TASTES = 64
# In a comparison only differences count. That is as if every option shared an unknown level with this variance.
_LEVEL_VARIANCE = 20.0


class Chooser:
    """offsets: (n_pictures,). loadings: (n_pictures, k). weights: (k, n_traits), in the traits' SDs."""

    def __init__(
        self, catalog: Catalog, offsets: Floats, loadings: Floats, weights: Floats, question_format: PictureFormat
    ) -> None:
        self._catalog, self._format = catalog, question_format
        self._offsets, self._loadings, self._weights = offsets, loadings, weights
        half = np.random.default_rng(0).standard_normal((_SAMPLED_TASTES // 2, len(weights)))
        self._tastes = np.concatenate([half, -half])
        self._information = question_format.picture_information(offsets, loadings, catalog.options)

    def choose(
        self, candidates: NDArray[np.int64], lengths: Sequence[int], pinned: Sequence[Sequence[int]]
    ) -> tuple[list[list[Question]], list[float]]:
        """Forms of up to these lengths that share no picture, and the trait variance that each should explain.

        The first form starts with the pinned questions. The form that has told least so far chooses next.
        """
        shown = ShownPictures(self._catalog, 1, sum(lengths))
        shortlists = dict(zip(candidates.tolist(), self._shortlists(candidates, sum(lengths)), strict=True))
        forms: list[list[Question]] = [[] for _ in lengths]
        precisions = [np.eye(len(self._weights)) for _ in lengths]
        for pictures in pinned:
            shown.reserve(pictures)
            forms[0].append(Question(NO_CONCEPT, NO_TRAIT, list(pictures)))
            precisions[0] += self._gained(pictures)
        while short := [form for form, length in enumerate(lengths) if len(forms[form]) < length]:
            form = min(short, key=lambda form: (len(forms[form]), self._told(_inverse(precisions[form]))))
            if not (question := self._best(precisions[form], shown, shortlists)):
                break
            forms[form].append(question)
            precisions[form] += self._gained(question.pictures)
        return forms, [float(self._told(_inverse(precision))) for precision in precisions]

    def best_first(self, questions: Sequence[list[int]], pinned: Sequence[Sequence[int]]) -> list[list[int]]:
        """Whole questions, each the one that adds most to the pins and to those before it."""
        precision = sum(map(self._gained, pinned), np.eye(len(self._weights)))
        gained = np.stack([self._gained(pictures) for pictures in questions])
        waiting = list(range(len(questions)))
        order: list[int] = []
        while waiting and len(order) < self._catalog.questions:
            order.append(waiting.pop(int(self._told(_inverse(precision + gained[waiting])).argmax())))
            precision = precision + gained[order[-1]]
        return [questions[place] for place in order + waiting]

    def _best(
        self, precision: Floats, shown: ShownPictures, shortlists: dict[int, NDArray[np.intp]]
    ) -> Question | None:
        """The question that adds most, with its pictures taken."""
        covariance, waiting = _inverse(precision), np.array(list(shortlists), np.int64)
        while (concepts := next(shown.open_concepts(waiting), None)) is not None:
            lists = np.stack([shortlists[concept] for concept in concepts.tolist()])
            available = (lists >= 0) & shown.free[lists]
            if not (full := available.sum(axis=1) >= self._catalog.options).all():
                waiting = np.setdiff1d(waiting, concepts[~full])
                continue
            questions = self._fill(covariance, lists, available)
            best = int(self._told(self._after(covariance, questions)).argmax())
            if shown.take(int(concepts[best]), questions[best]):
                return Question(int(concepts[best]), NO_TRAIT, questions[best].tolist())
        return None

    def _shortlists(self, candidates: NDArray[np.int64], questions: int) -> NDArray[np.intp]:
        """(n_candidates, size), padded with -1: in each concept, the pictures at either end of some trait."""
        concepts = [self._catalog.concepts[index].pictures for index in candidates]
        wanted = max(_SHORTLIST, 6 * questions * self._catalog.options // max(len(concepts), 1))
        lists = np.full((len(concepts), min(wanted, max(map(len, concepts), default=0))), -1)
        leanings = self._loadings @ self._weights * np.sqrt(self._information)[:, None]
        for row, pictures in zip(lists, concepts, strict=True):
            if len(pictures) > len(row):
                ranks = leanings[pictures].argsort(axis=0).argsort(axis=0)
                from_end = np.minimum(ranks, len(pictures) - 1 - ranks).min(axis=1)
                row[:] = pictures[np.argsort(from_end, kind="stable")[: len(row)]]
            else:
                row[: len(pictures)] = pictures
        return lists

    def _fill(self, covariance: Floats, lists: NDArray[np.intp], available: NDArray[np.bool_]) -> NDArray[np.intp]:
        """A question for each shortlist, (n_lists, n_options), an option at a time."""
        loadings, information, rows = self._loadings[lists], self._information[lists], np.arange(len(lists))
        level = _LEVEL_VARIANCE if self._format.is_comparison else 0.0
        # Posterior covariances of each picture's appeal: with the traits, with itself, and with an option taken.
        spread = loadings @ covariance
        with_traits, variances = spread @ self._weights, (spread * loadings).sum(axis=2) + level
        taken: list[NDArray[np.intp]] = []
        updates: list[Floats] = []
        for _ in range(self._catalog.options):
            weight = information / (1 + information * variances)
            best = np.where(available, weight * (with_traits**2).sum(axis=2), -1).argmax(axis=1)
            available[rows, best] = False
            taken.append(lists[rows, best])
            with_best = (spread @ loadings[rows, best, :, None])[:, :, 0] + level
            for earlier in updates:
                with_best -= earlier * earlier[rows, best, None]
            root = np.sqrt(weight[rows, best])[:, None]
            updates.append(with_best * root)
            with_traits = with_traits - updates[-1][:, :, None] * (with_traits[rows, best] * root)[:, None]
            variances = variances - updates[-1] ** 2
        return np.column_stack(taken)

    def _about_appeals(self, questions: NDArray[np.intp]) -> Floats:
        """The expected Fisher information about the options' appeals, (n_questions, n_options, n_options)."""
        return self._format.question_information(self._offsets[questions], self._loadings[questions], self._tastes)

    def _gained(self, pictures: Sequence[int]) -> Floats:
        """What a question adds to the precision of taste."""
        loadings = self._loadings[list(pictures)]
        return np.asarray(loadings.T @ self._about_appeals(np.array([pictures]))[0] @ loadings)

    def _after(self, covariance: Floats, questions: NDArray[np.intp]) -> Floats:
        """The expected covariance of taste after each of the questions, (n_questions, k, k)."""
        loadings, information = self._loadings[questions], self._about_appeals(questions)
        spread = loadings @ covariance
        gain = np.linalg.solve(
            np.eye(questions.shape[1]) + information @ spread @ loadings.transpose(0, 2, 1), information
        )
        return np.asarray(covariance - spread.transpose(0, 2, 1) @ gain @ spread)

    def _told(self, covariance: Floats) -> Floats:
        return np.asarray((self._weights * (self._weights - covariance @ self._weights)).sum(axis=(-2, -1)))


def _inverse(precision: Floats) -> Floats:
    return np.asarray(np.linalg.inv(precision), np.float64)
