"""The wide file's columns for the scales of text questionnaires."""

from collections.abc import Sequence

import numpy as np

from pictrait.api.quiz.v1.content_pb2 import Questionnaire
from pictrait.quiz.data.batch import Batch
from pictrait.quiz.data.questions import Numbers
from pictrait.quiz.quizzes.served import ServedForm, ServedVersion
from pictrait.scoring.formats import TEXT
from pictrait.scoring.items import Floats
from pictrait.scoring.scales import ScaleKey


class ScaleColumns:
    """meanings: by column name. Versions share a column only if the scale's items and key are the same."""

    def __init__(self, versions: Sequence[ServedVersion]) -> None:
        self.meanings: dict[str, str] = {}
        self._known: dict[object, str] = {}
        self._keys: dict[str, ScaleKey] = {}
        # By version and column, (n_forms, n_items): the items' positions in each form, or -1 if it lacks the scale.
        self._positions: dict[str, dict[str, Numbers]] = {version.id: {} for version in versions}
        for version in versions:
            for number, form in enumerate(version.forms.values()):
                for questionnaire in version.content.questionnaires:
                    for name in dict.fromkeys(item.scale for item in questionnaire.items):
                        if scale := self._scale(questionnaire, name, form, version.number):
                            self._place(version, number, *scale)

    def means(self, batch: Batch) -> Floats:
        """(n_attempts, n_columns), with NaN where an item is not answered."""
        means, columns = np.full((len(batch), len(self.meanings)), np.nan), list(self.meanings)
        for column, by_form in self._positions[batch.version.id].items():
            positions, key = by_form[batch.form], self._keys[column]
            answers = np.take_along_axis(batch.answer_at, positions, axis=1)
            complete = ((positions >= 0) & (answers >= 0)).all(axis=1)
            # A text item's answer has one bit.
            means[complete, columns.index(column)] = key.score(key.lowest + np.log2(batch.bits[answers[complete]]))
        return means

    def _place(self, version: ServedVersion, form: int, column: str, positions: list[int]) -> None:
        of_version = self._positions[version.id]
        if column not in of_version:
            of_version[column] = np.full((len(version.forms), len(positions)), -1)
        of_version[column][form] = positions

    def _scale(
        self, questionnaire: Questionnaire, name: str, form: ServedForm, version: int
    ) -> tuple[str, list[int]] | None:
        """Its column and its items' positions. None if the form lacks one of them."""
        items = [item for item in questionnaire.items if item.scale == name]
        places = {each.id: position for position, each in enumerate(form.questions) if each.format == TEXT.name}
        if any(item.question_id not in places for item in items):
            return None
        positions, lowest = [places[item.question_id] for item in items], questionnaire.lowest
        highest = tuple(lowest + len(form.questions[position].options) - 1 for position in positions)
        key = ScaleKey(tuple(item.reversed for item in items), lowest, highest)
        identity = questionnaire.name, name, key, tuple(form.questions[position].text for position in positions)
        if identity not in self._known:
            stem = f"{questionnaire.name}_{name}"
            while (column := f"{stem}_mean") in self.meanings:
                stem += f"_v{version}"
            self._known[identity], self._keys[column] = column, key
            self.meanings[column] = (
                f"{name} on {questionnaire.name}: the mean of its items, with reversed ones turned around, from "
                f"{lowest} to {max(highest)}. Empty unless all are answered."
            )
        return self._known[identity], positions
