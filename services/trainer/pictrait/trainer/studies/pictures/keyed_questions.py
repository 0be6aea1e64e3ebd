"""A study's key, with its pictures found among those that the study has now."""

from collections.abc import Sequence
from dataclasses import dataclass

from pictrait.api.quiz.v1.content_pb2 import FormQuestion
from pictrait.api.trainer.v1.authoring_pb2 import AuthoredKey, AuthoredPicture
from pictrait.runtime.errors import PreconditionError
from pictrait.scoring.formats import picture_format_named
from pictrait.tables.table import listed
from pictrait.trainer.studies.pictures.rate_questions import pictures_named
from pictrait.trainer.studies.questionnaires.trait_names import trait_key
from pictrait.trainer.studies.storage.pictures import StudyImage


@dataclass(frozen=True)
class KeyedQuestion:
    """pictures: by their positions in the study."""

    label: str
    prompt: str
    pictures: dict[int, AuthoredPicture]


class KeyedQuestions:
    """A picture is the same file under any name, or else a new file of its name.

    questions: without the pictures that have gone or are excluded, where enough are left.
    """

    def __init__(self, key: AuthoredKey, images: Sequence[StudyImage]) -> None:
        self.key = key
        self.format = picture_format_named(key.format)
        self.questions: list[KeyedQuestion] = []
        self._left_out: list[str] = []
        by_id = {image.sha256: position for position, image in enumerate(images)}
        by_name = {image.name: position for position, image in enumerate(images)}
        for question in key.questions:
            # In the order of their hashes, so that an option's id does not give its direction away.
            pictures = sorted(question.pictures, key=lambda picture: picture.id)
            found = {by_id.get(one.id, by_name.get(one.name)): one for one in pictures}
            kept = {at: one for at, one in found.items() if at is not None and not images[at].excluded}
            if len(kept) < (1 if self.format.has_one_picture else 2):
                kept = {}
            else:
                self.questions.append(KeyedQuestion(question.label, question.prompt, kept))
            self._left_out += [one.name for one in pictures if one not in kept.values()]
        if not self.questions:
            raise PreconditionError(
                "None of the key's questions can be asked: their pictures are excluded or have left the study. "
                "Include them again, or give a new key."
            )
        self._by_name = {images[at].name: (one, at) for one in self.questions for at in one.pictures}

    def pictures(self) -> list[list[int]]:
        """Each question's, as positions in the study."""
        return [list(question.pictures) for question in self.questions]

    def has_question(self, names: Sequence[str]) -> bool:
        """Whether these pictures all belong to one of the questions."""
        found = [self._by_name[name][0] for name in names if name in self._by_name]
        return len(found) == len(names) and all(question is found[0] for question in found)

    def picture_named(self, name: str) -> AuthoredPicture:
        question, position = self._by_name[name]
        return question.pictures[position]

    def reword(self, question: FormQuestion) -> None:
        """Gives one of the key's questions its label and its captions, and its prompt unless it has one."""
        keyed, _ = self._by_name[pictures_named(question)[0]]
        question.concept = keyed.label
        question.prompt = question.prompt or keyed.prompt
        if self.format.has_one_picture:
            question.text = question.text or self.picture_named(question.picture.image).caption
        else:
            for option in question.options:
                option.text = self.picture_named(option.image).caption

    def notes(self, measured: Sequence[str] | None = None) -> list[str]:
        """measured: the traits that the study's people have, or will have, scores on."""
        notes = []
        if self._left_out:
            notes.append(
                "These pictures of the key are not shown, as they or the rest of their question are excluded or have "
                f"left the study: {listed(self._left_out)}."
            )
        known = set(map(trait_key, measured or ()))
        unmeasured = [trait.name for trait in self.key.traits if trait_key(trait.name) not in known]
        if measured and unmeasured:
            notes.append(
                f"People have no score on the key's {listed(unmeasured)}, so that part of the key cannot be tested. "
                f"They have {listed(measured)}. Use a questionnaire whose scales have the key's names."
            )
        return notes
