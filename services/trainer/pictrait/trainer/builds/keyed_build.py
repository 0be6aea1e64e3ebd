"""What a study's key changes in a build: its questions are asked, in its words, and its directions are the prior."""

from dataclasses import replace

import numpy as np

from pictrait.api.quiz.v1.content_pb2 import QuizContent, Trait
from pictrait.scoring.items import Floats
from pictrait.trainer.builds.algorithms.against_key import against_key
from pictrait.trainer.builds.algorithms.authored_questions import confined_to
from pictrait.trainer.collecting.loaded_study import LoadedStudy
from pictrait.trainer.methods.preparation.imported_answers import favorites_as_answers
from pictrait.trainer.methods.preparation.settings import TASTE, BuildSettings
from pictrait.trainer.studies.pictures.keyed_questions import KeyedQuestions
from pictrait.trainer.studies.pictures.rate_questions import RateWords, pictures_named
from pictrait.trainer.studies.questionnaires.trait_names import trait_key
from pictrait.trainer.study import plain


class KeyedBuild:
    """loaded, settings: what to build with. rate_words: the key's, if the build asks its `rate` questions."""

    def __init__(self, loaded: LoadedStudy, settings: BuildSettings, ignore_key: bool) -> None:
        key, images = loaded.stored.summary.key, loaded.stored.images
        # People's answers about an excluded picture still count.
        self._whole = KeyedQuestions(key, [replace(image, excluded=False) for image in images])
        study = favorites_as_answers(self._whole.pictures(), self._whole.format, loaded.study)
        self._notes = [] if study is loaded.study else ["The favorites were read as answers to the key's questions."]
        self._directions = _directions(self._whole, study.trait_names, len(images))
        self._asks_key = settings.method == TASTE and settings.format in (None, key.format)
        shown = self._whole
        if self._asks_key:
            excluded = set(settings.excluded_pictures)
            shown = KeyedQuestions(key, [replace(one, excluded=at in excluded) for at, one in enumerate(images)])
            study, settings = confined_to(shown.pictures(), shown.format, study, settings)
        else:
            self._notes.append(f"Only the method {TASTE}, in the format {key.format}, asks the key's own questions.")
        if ignore_key or settings.method != TASTE:
            self._notes.append("The key's directions had no part in the scores.")
        elif self._directions.any():
            study = replace(study, key=self._directions)
            self._notes.append("The key was the prior of the scores: it counts as far as people's answers bear it out.")
        self._notes += shown.notes(study.trait_names)
        self.loaded = replace(loaded, study=study)
        self.settings = settings
        self.rate_words = RateWords(list(key.answers)) if key.answers and self._asks_key else None

    def finish(self, content: QuizContent) -> None:
        """Adds the key's words, and what the build found out about it."""
        for question in (one for form in content.forms for one in form.questions):
            if self._asks_key and self._whole.has_question(pictures_named(question)):
                self._whole.reword(question)
        authored = {trait_key(trait.name): trait for trait in self._whole.key.traits}
        for trait in content.traits:
            words = authored.get(trait_key(trait.name), Trait())
            trait.low_pole = trait.low_pole or words.low_pole
            trait.high_pole = trait.high_pole or words.high_pole
        content.report.notes.extend([*self._notes, *self._contrary_notes()])

    def _contrary_notes(self) -> list[str]:
        study, images = self.loaded.study, self.loaded.stored.images
        notes = []
        for one in against_key(study, self._directions):
            end = "high" if self._directions[one.picture, one.trait] > 0 else "low"
            notes.append(
                f"{images[one.picture].name} runs against its key, which is {end} "
                f"{plain(study.trait_names[one.trait])}: choosing it correlates {one.found.r:.2f} with that trait "
                f"(95% interval {one.found.low:.2f} to {one.found.high:.2f})."
            )
        return notes or ["No picture clearly runs against its key."] * bool(self._directions.any())


def _directions(keyed: KeyedQuestions, trait_names: tuple[str, ...], n_pictures: int) -> Floats:
    """(n_pictures, n_traits), 1 or -1 where a picture is keyed for one of these traits."""
    directions = np.zeros((n_pictures, len(trait_names)))
    names = np.array([trait_key(name) for name in trait_names])
    for question in keyed.questions:
        for position, picture in question.pictures.items():
            directions[position] = picture.direction * (names == trait_key(picture.trait))
        if keyed.format.is_comparison:
            # The key says nothing about a pick among pictures that it keys alike.
            pictures = list(question.pictures)
            directions[pictures] *= np.ptp(directions[pictures], axis=0) > 0
    return directions
